#include "diff/pairing.hpp"

#include "parse/names.hpp"
#include "support/text.hpp"

#include <functional>
#include <map>

namespace warpbench {
namespace {

/// Whether a word names a namespace such as _INTERNAL_1f2e3d4c_4_k_cu_5a6b7c8d, CUB_300001_SM_900 or
/// THRUST_200302_900_NS.
bool is_generated_scope(std::string_view word) {
    if (word.starts_with("_INTERNAL_") || word.starts_with("_GLOBAL__N_")) return true;
    const bool library = consume(word, "CUB_") || consume(word, "THRUST_") || consume(word, "_V_");
    return library && !word.empty() && is_digit(word.front());
}

/// The functions of each side that have one name.
struct Namesakes {
    std::vector<const Function*> a;
    std::vector<const Function*> b;
};

}  // namespace

std::string stable_name(std::string_view name) {
    const std::string demangled = replace_all(demangle(name), "(anonymous namespace)::", "");
    std::string stable;
    for (std::string_view rest = demangled; !rest.empty();) {
        const auto word = consume_while(rest, is_word_char);
        if (is_generated_scope(word) && consume(rest, "::")) continue;
        stable.append(word).append(consume_while(rest, std::not_fn(is_word_char)));
    }
    return stable;
}

Pairing pair_by_name(std::span<const Function> a, std::span<const Function> b) {
    std::map<const Function*, const Function*> partner_of;
    for (const auto name : {&Function::name, &Function::display_name, &Function::short_name}) {
        const auto key_of = [name](const Function& function) {
            return name == &Function::name ? function.name : stable_name(function.*name);
        };
        std::map<std::string, Namesakes> by_name;
        for (const Function& function : a) {
            if (!partner_of.contains(&function)) by_name[key_of(function)].a.push_back(&function);
        }
        for (const Function& function : b) {
            if (!partner_of.contains(&function)) by_name[key_of(function)].b.push_back(&function);
        }
        for (const auto& [key, namesakes] : by_name) {
            if (namesakes.a.size() != 1 || namesakes.b.size() != 1) continue;
            partner_of[namesakes.a.front()] = namesakes.b.front();
            partner_of[namesakes.b.front()] = namesakes.a.front();
        }
    }
    Pairing pairing;
    for (const Function& function : a) {
        if (!partner_of.contains(&function)) pairing.only_a.push_back(&function);
    }
    for (const Function& function : b) {
        if (const auto found = partner_of.find(&function); found != partner_of.end()) {
            pairing.pairs.emplace_back(found->second, &function);
        } else {
            pairing.only_b.push_back(&function);
        }
    }
    return pairing;
}

}  // namespace warpbench
