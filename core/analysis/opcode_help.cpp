#include "analysis/opcode_help.hpp"

#include "support/text.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

class Descriptions {
public:
    explicit Descriptions(std::string_view text) : file_(toml::parse(text)) {
        for (const auto& [name, node] : *file_["opcodes"].as_table()) {
            const toml::table* entry = node.as_table();
            entries_[std::string(name.str())] = entry;
            if (const auto* others = (*entry)["also"].as_array()) {
                for (const auto& other : *others) entries_[other.value_or(std::string())] = entry;
            }
        }
    }

    std::optional<OpcodeHelp> help(const Statement& statement) const {
        const auto found = entries_.find(statement.opcode);
        if (found == entries_.end()) return std::nullopt;
        const toml::table& entry = *found->second;
        OpcodeHelp help{entry["title"].value_or(std::string()), entry["text"].value_or(std::string())};
        auto modifiers = statement.modifier_list();
        if (std::ranges::any_of(statement.operands, [](auto operand) { return contains(operand, ".reuse"); }))
            modifiers.emplace_back("reuse");
        for (const auto modifier : modifiers) {
            const auto text =
                entry["modifiers"][modifier].value_or(file_["modifiers"][modifier].value_or(std::string()));
            const std::pair described(std::string(modifier), text);
            if (!text.empty() && std::ranges::count(help.modifiers, described) == 0)
                help.modifiers.push_back(described);
        }
        return help;
    }

private:
    toml::table file_;
    std::map<std::string, const toml::table*, std::less<>> entries_;
};

}  // namespace

std::optional<OpcodeHelp> opcode_help(const Statement& statement, ListingLanguage language) {
    static const Descriptions ptx(
#include "ptx_opcodes.inc"
    );
    static const Descriptions sass(
#include "sass_opcodes.inc"
    );
    return language == ListingLanguage::ptx ? ptx.help(statement) : sass.help(statement);
}

}  // namespace warpbench
