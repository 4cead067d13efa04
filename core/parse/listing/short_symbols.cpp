#include "parse/listing/short_symbols.hpp"

#include "names/demangle.hpp"
#include "names/labels.hpp"
#include "names/names.hpp"
#include "parse/listing/tokens.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace warpbench {
namespace {

/// Returns the end of a parameter's symbol, such as "_param_2". It is empty for any other symbol.
std::string_view parameter_suffix_of(std::string_view symbol) {
    constexpr std::string_view marker = "_param_";
    const std::size_t start = symbol.rfind(marker);
    if (start == std::string_view::npos || !parse_number<int>(symbol.substr(start + marker.size()))) return {};
    // A symbol that demangles with its suffix is no parameter, but a function or variable with a name like `f_param_2`.
    return demangle(symbol) == symbol ? symbol.substr(start) : std::string_view();
}

/// Returns the forms that a symbol may take, with the briefest first. There are none if it does not demangle.
std::vector<std::string> short_forms_of(std::string_view symbol) {
    const std::string demangled = demangled_ptx_symbol(symbol);
    if (demangled.starts_with("_Z")) return {};
    const std::string whole = source_name(demangled);
    // A symbol that starts with _ZZ is a variable inside a function, such as an array in shared memory.
    const std::size_t scope = whole.rfind("::");
    if (symbol.starts_with("_ZZ") && scope != std::string::npos && is_identifier(whole.substr(scope + 2)))
        return {whole.substr(scope + 2), shortened(compact_name(whole))};

    const std::string name = compact_name(short_name(demangled));
    const std::string_view suffix = parameter_suffix_of(symbol);
    if (!suffix.empty()) return {std::string(before(name, "<")).append(suffix)};
    return {shortened(name), shortened(compact_name(whole))};
}

}  // namespace

std::string demangled_ptx_symbol(std::string_view symbol) {
    symbol.remove_suffix(parameter_suffix_of(symbol).size());
    return demangle(symbol);
}

ShortSymbols::ShortSymbols(const ListingSection& section) {
    std::map<std::string_view, std::vector<std::string>> forms;
    for (const ListingRow& row : section.rows) {
        if (!contains(row.text, "_Z")) continue;
        for (const Token& token : tokenize(row.text, ListingLanguage::ptx)) {
            if (token.text.starts_with("_Z") && !forms.contains(token.text))
                forms.emplace(token.text, short_forms_of(token.text));
        }
    }

    std::map<std::string_view, std::set<std::string_view>> bearers;
    for (const auto& [symbol, candidates] : forms) {
        for (const std::string& form : candidates) bearers[form].insert(symbol);
    }
    const auto has_one_bearer = [&bearers](const std::string& form) { return bearers.at(form).size() == 1; };
    for (const auto& [symbol, candidates] : forms) {
        const auto form = std::ranges::find_if(candidates, has_one_bearer);
        if (form != candidates.end()) short_forms_.emplace(symbol, *form);
    }
}

std::string_view ShortSymbols::of(std::string_view word) const {
    const auto found = short_forms_.find(word);
    return found == short_forms_.end() ? word : std::string_view(found->second);
}

}  // namespace warpbench
