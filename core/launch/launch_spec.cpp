#include "launch/launch_spec.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

constexpr std::uint32_t most_lanes = 4;

void add_expressions(const std::vector<ArgumentSpec>& specs, std::string& all) {
    for (const ArgumentSpec& spec : specs) {
        all += fmt::format(" {} {} {} {} {} {} {}", join(spec.values, " "), spec.repeat, spec.count, spec.constant,
                           join(spec.range, " "), spec.size, spec.offset);
        add_expressions(spec.fields, all);
    }
}

void add_files(const std::vector<ArgumentSpec>& specs, const fs::path& folder, std::vector<fs::path>& files) {
    for (const ArgumentSpec& spec : specs) {
        for (const auto& file : {spec.file, spec.expect}) {
            if (!file.empty()) files.push_back(real_path(folder / file));
        }
        add_files(spec.fields, folder, files);
    }
}

}  // namespace

const std::vector<std::string>& ElementType::names() {
    static const auto all = [] {
        std::vector<std::string> names;
        for (std::uint32_t lanes = 1; lanes <= most_lanes; ++lanes) {
            for (std::size_t scalar = 0; scalar < scalar_type_names.size(); ++scalar)
                names.push_back(ElementType{static_cast<ScalarType>(scalar), lanes}.name());
        }
        return names;
    }();
    return all;
}

std::optional<ElementType> ElementType::parse(std::string_view name) {
    const auto found = std::ranges::find(names(), name);
    if (found == names().end()) return std::nullopt;
    const auto index = static_cast<std::size_t>(found - names().begin());
    return ElementType{static_cast<ScalarType>(index % scalar_type_names.size()),
                       static_cast<std::uint32_t>(index / scalar_type_names.size()) + 1};
}

std::string ElementType::name() const {
    return lanes == 1 ? std::string(to_string(scalar)) : fmt::format("{}x{}", to_string(scalar), lanes);
}

std::vector<fs::path> LaunchSpec::data_files() const {
    std::vector<fs::path> files;
    add_files(arguments, folder, files);
    add_files(symbols, folder, files);
    return files;
}

bool LaunchSpec::mentions(std::string_view parameter) const {
    std::string all = fmt::format("{} {} {} {} {} {} {}", join(grid, " "), join(block, " "), join(cluster, " "),
                                  dynamic_shared, seed, bytes.value_or(""), flops.value_or(""));
    add_expressions(arguments, all);
    add_expressions(symbols, all);
    std::string_view rest = all;
    while (!rest.empty()) {
        if (consume_while(rest, is_word_char) == parameter) return true;
        consume_while(rest, std::not_fn(is_word_char));
    }
    return false;
}

}  // namespace warpbench
