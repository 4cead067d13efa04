#include "findings/double_flow.hpp"

#include <algorithm>

namespace warpbench {
namespace {

struct ConvertedTypes {
    std::string_view to;
    std::string_view from;
};

/// Both types are empty for an instruction that is no conversion.
ConvertedTypes converted_types(const PtxInstruction& instruction) {
    const auto modifiers = instruction.modifier_list();
    if (instruction.opcode != "cvt" || modifiers.size() < 2) return {};
    return {modifiers[modifiers.size() - 2], modifiers.back()};
}

bool is_memory(const PtxInstruction& instruction) {
    const auto op = instruction.opcode;
    return op == "ld" || op == "ldu" || op == "st" || op == "atom" || op == "red";
}

/// Whether an access moves the argument of a library routine, or a coefficient from its table.
bool is_library_access(const PtxInstruction& access, const UserStatement* statement) {
    return statement != nullptr && statement->has_library_internals() && (!access.has("global") || access.has("nc"));
}

/// The registers that hold doubles in an instruction that computes with them or copies them.
std::vector<std::string_view> double_registers(const PtxInstruction& instruction) {
    const bool copies = (instruction.opcode == "mov" || instruction.opcode == "selp") && instruction.has("b64");
    if (is_memory(instruction) || !(copies || instruction.has("f64")) || contains(instruction.row->text, "{"))
        return {};
    const auto [to, from] = converted_types(instruction);
    std::vector<std::string_view> registers;
    if (from.empty() || from == "f64") registers = instruction.sources();
    if (instruction.opcode == "selp" && !registers.empty()) registers.pop_back();
    if (instruction.opcode != "setp" && (to.empty() || to == "f64"))
        std::ranges::copy(instruction.results(), std::back_inserter(registers));
    return registers;
}

/// What a statement does with doubles.
struct Roles {
    bool widens_integer = false;
    bool computes = false;
    bool narrows_to_float = false;
    bool ends = false;  ///< The statement converts a double to another type, or compares it.

    explicit Roles(const UserStatement& statement) {
        for (const PtxInstruction* instruction : statement.ptx) {
            if (!instruction->has("f64") || is_memory(*instruction)) continue;
            const auto [to, from] = converted_types(*instruction);
            const auto op = instruction->opcode;
            // A conversion from 64 bits does not count, because the rare path of sinf starts with one.
            if (to == "f64" && !from.starts_with('f') && !from.ends_with("64")) widens_integer = true;
            if (to == "f32" || to == "f16") narrows_to_float = true;
            if (op == "setp" || (from == "f64" && to != "f64")) ends = true;
            if (to.empty() && op != "mov" && op != "selp") computes = true;
        }
    }
};

/// A web is a set of registers that doubles flow between. This is a union-find structure, in which `find` names a web
/// by one of its registers.
class Webs {
public:
    void join(std::span<const std::string_view> registers) {
        for (const auto name : registers) {
            parents_.try_emplace(name, name);
            const auto root = find(name);
            parents_[root] = find(registers.front());
        }
    }
    bool has(std::string_view name) const { return parents_.contains(name); }
    std::string_view find(std::string_view name) {
        while (parents_[name] != name) {
            const auto grandparent = parents_[parents_[name]];
            parents_[name] = grandparent;
            name = grandparent;
        }
        return name;
    }

private:
    std::unordered_map<std::string_view, std::string_view> parents_;
};

/// Whether a word is a type such as double2, or an intrinsic such as __dmul_rn or __int2double_rn.
bool is_double_word(std::string_view word) {
    if (word.starts_with("__")) return contains(word, "double") || (word.starts_with("__d") && contains(word, "_r"));
    return consume(word, "double") && (word.empty() || is_digit(word.front()));
}

/// Whether a statement says double, itself or through a name that is declared as one.
bool names_double(const ExaminedFunction& subject, const UserStatement& statement) {
    const auto says_double = [](const std::string& code) {
        return std::ranges::any_of(source_words(code), is_double_word);
    };
    if (says_double(subject.expanded_code_at(statement.place))) return true;
    const auto is_double_type = [&](std::string_view word) {
        return is_double_word(word) || says_double(subject.source.expansion_of(word));
    };
    const auto is_type = [&](std::string_view word) {
        return word.starts_with("float") || word == "int" || word == "auto" || is_double_type(word);
    };
    const std::string code = subject.code_at(statement.place);
    const SourceText& text = subject.source.text_of(statement.place.file);
    return std::ranges::any_of(source_words(code), [&](std::string_view word) {
        return is_identifier(word) && is_double_type(text.declared_type(word, statement.place.line, is_type));
    });
}

/// What the code does with the doubles of one web.
struct WebUse {
    std::set<const UserStatement*> statements;
    bool is_in_memory = false;  ///< The user's code loads, stores or passes them.
    bool is_in_an_array = false;
    bool comes_from_floats = false;
    bool ends_in_floats = false;
};

std::map<std::string_view, WebUse> web_uses(const ExaminedFunction& subject, const PtxCode& code) {
    Webs webs;
    for (const auto& instruction : code.instructions) webs.join(double_registers(instruction));
    std::map<std::string_view, WebUse> uses;
    for (const auto& instruction : code.instructions) {
        const UserStatement* statement = subject.statement_of(instruction);
        const auto registers = double_registers(instruction);
        if (!registers.empty() && instruction.has("f64") && statement != nullptr) {
            WebUse& use = uses[webs.find(registers.front())];
            use.statements.insert(statement);
            if (converted_types(instruction).from == "f32") use.comes_from_floats = true;
            if (converted_types(instruction).to == "f32") use.ends_in_floats = true;
        }
        if (!is_memory(instruction)) continue;
        auto moved = instruction.opcode.starts_with("ld") ? instruction.results() : instruction.sources();
        std::erase_if(moved, [&](std::string_view name) { return !webs.has(name); });
        if (moved.empty() || is_library_access(instruction, statement)) continue;
        for (const auto name : moved) {
            WebUse& use = uses[webs.find(name)];
            use.is_in_memory = true;
            if (!instruction.has("param") && !instruction.has("const")) use.is_in_an_array = true;
        }
    }
    return uses;
}

}  // namespace

std::map<const UserStatement*, DoubleNeighbours> statements_with_passing_doubles(const ExaminedFunction& subject) {
    std::set<const UserStatement*> passing;
    std::set<const UserStatement*> holding;
    for (const auto& [key, statement] : subject.statements) {
        const Roles roles(statement);
        if (roles.computes && roles.ends) passing.insert(&statement);
        if (roles.computes && !roles.ends) holding.insert(&statement);
    }
    if (passing.empty()) return {};

    const auto means_double = [&](const UserStatement* statement) {
        return holding.contains(statement) || names_double(subject, *statement);
    };
    std::set<const UserStatement*> fed_by_floats;
    for (const PtxCode* code : subject.ptx) {
        for (const auto& [web, use] : web_uses(subject, *code)) {
            const bool is_meant = use.is_in_memory || std::ranges::any_of(use.statements, means_double);
            for (const UserStatement* statement : use.statements) {
                if (is_meant) passing.erase(statement);
                if (use.comes_from_floats) fed_by_floats.insert(statement);
            }
        }
    }
    std::map<const UserStatement*, DoubleNeighbours> found;
    for (const UserStatement* statement : passing) {
        const Roles roles(*statement);
        if (fed_by_floats.contains(statement) || (roles.widens_integer && roles.narrows_to_float)) {
            found[statement] = DoubleNeighbours::floats;
        } else if (roles.widens_integer) {
            found[statement] = DoubleNeighbours::integers;
        }
    }
    return found;
}

std::vector<DoubleDetour> double_detours(const ExaminedFunction& subject) {
    std::vector<DoubleDetour> detours;
    for (const PtxCode* code : subject.ptx) {
        for (const auto& [web, use] : web_uses(subject, *code)) {
            if (!use.comes_from_floats || !use.ends_in_floats || use.is_in_an_array) continue;
            DoubleDetour detour{{use.statements.begin(), use.statements.end()}};
            std::ranges::sort(detour.statements, {}, [](const UserStatement* s) { return s->place.line; });
            detour.is_named =
                use.is_in_memory || std::ranges::any_of(detour.statements, [&subject](const UserStatement* s) {
                    return names_double(subject, *s);
                });
            detours.push_back(std::move(detour));
        }
    }
    return detours;
}

}  // namespace warpbench
