#include "names/names.hpp"

#include "names/labels.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <vector>

namespace warpbench {
namespace {

/// Returns the offset of the last `wanted` outside all brackets.
std::size_t last_at_top_level(std::string_view text, char wanted) {
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
        if (contains(")>}]", text.substr(i, 1))) ++depth;
        if (contains("(<{[", text.substr(i, 1))) --depth;
        if (depth == 0 && text[i] == wanted) return i;
    }
    return std::string_view::npos;
}

/// Whether a word names a namespace such as _INTERNAL_1f2e3d4c_4_k_cu_5a6b7c8d, CUB_300001_SM_900, THRUST_200302_900_NS
/// or the __4 of cuda::std::__4.
bool is_generated_scope(std::string_view word) {
    constexpr std::size_t version_digits = 6;
    if (word.starts_with("_INTERNAL_") || word.starts_with("_GLOBAL__N_")) return true;
    if (consume(word, "__")) return !word.empty() && std::ranges::all_of(word, is_digit);
    const bool is_of_a_library = consume(word, "CUB_") || consume(word, "THRUST_") || consume(word, "_V_");
    return is_of_a_library && consume_while(word, is_digit).size() == version_digits;
}

/// Returns the source's name that nvcc has put into a symbol, such as the k_cu of _INTERNAL_1f2e3d4c_4_k_cu_5a6b7c8d.
/// Returns empty text when the symbol has none.
std::string_view source_named_in(std::string_view symbol) {
    constexpr std::size_t hash_digits = 8;
    std::string_view rest = symbol.starts_with("__nv_static_") ? after(symbol.substr(2), "__") : "";
    if (rest.empty()) rest = after(symbol, "_INTERNAL_");
    if (rest.empty()) rest = after(symbol, "_GLOBAL__N__");
    if (rest.find('_') != hash_digits) return {};
    rest.remove_prefix(hash_digits + 1);
    const auto length = parse_number<std::size_t>(consume_while(rest, is_digit));
    return length && consume(rest, "_") ? rest.substr(0, *length) : "";
}

/// Returns a different origin for each of several kernels with one name. The source's name is preferred, because it
/// changes less between builds than the module's. If neither tells the kernels apart, they are numbered.
std::vector<std::string> origins_of(std::span<Function* const> namesakes) {
    std::map<std::string_view, int> kernels_of_source;
    for (const Function* kernel : namesakes) ++kernels_of_source[source_named_in(kernel->name)];

    std::vector<std::string> origins;
    origins.reserve(namesakes.size());
    std::map<std::string, int> uses;
    for (const Function* kernel : namesakes) {
        const std::string_view source = source_named_in(kernel->name);
        const bool source_tells = !source.empty() && kernels_of_source.at(source) == 1;
        const std::string origin(source_tells || kernel->module.empty() ? source : kernel->module);
        const int number = ++uses[origin];
        if (origin.empty()) {
            origins.push_back(fmt::format("#{}", number));
        } else {
            origins.push_back(number == 1 ? origin : fmt::format("{} #{}", origin, number));
        }
    }
    return origins;
}

}  // namespace

std::string without_generated_scopes(std::string_view name) {
    const std::string demangled = demangle(name);
    std::string kept;
    for (std::string_view rest = demangled; !rest.empty();) {
        const auto word = consume_while(rest, is_word_char);
        if (is_generated_scope(word) && consume(rest, "::")) continue;
        kept += word;
        kept += consume_while(rest, std::not_fn(is_word_char));
    }
    return kept;
}

std::string source_name(std::string_view name) {
    return replace_all(without_generated_scopes(name), "(anonymous namespace)::", "");
}

std::string short_name(std::string_view demangled) {
    std::string whole = source_name(demangled);
    const auto parameters = last_at_top_level(whole, '(');
    if (parameters == std::string_view::npos || parameters == 0) return whole;
    auto name = std::string_view(whole).substr(0, parameters);
    // Only a template's name carries its return type.
    if (const auto space = last_at_top_level(name, ' '); name.ends_with('>') && space != std::string_view::npos) {
        name.remove_prefix(space + 1);
    }
    return std::string(name);
}

bool is_compilers_variable(std::string_view symbol) {
    const std::string name = source_name(symbol);
    const auto starts_name = [&name](const char* start) { return name.starts_with(start); };
    return contains(name, "$") ||
           std::ranges::any_of(std::array{"__unnamed", "__cuda", "__nv", "__const_", "__func__", "__PRETTY"},
                               starts_name);
}

std::optional<std::vector<std::string>> parameter_types(std::string_view symbol) {
    const std::string whole = source_name(symbol);
    const auto start = last_at_top_level(whole, '(');
    if (start == std::string_view::npos || !whole.ends_with(')')) return std::nullopt;
    const auto list = std::string_view(whole).substr(start + 1, whole.size() - start - 2);
    return list.empty() ? std::vector<std::string>() : split_list(list);
}

bool have_the_same_parameters(std::string_view symbol, std::string_view other) {
    const auto own = parameter_types(symbol);
    const auto others = parameter_types(other);
    if (!own || !others) return true;
    const auto plain = [](const std::string& type) { return replace_all(type, " const", ""); };
    return std::ranges::equal(*own, *others, {}, plain, plain);
}

bool is_the_same_kernel(std::string_view symbol, std::string_view other) {
    return short_name(symbol) == short_name(other) && have_the_same_parameters(symbol, other);
}

Function named_function(std::string_view symbol) {
    Function function{.name = std::string(symbol), .display_name = demangle(symbol), .short_name = {}};
    function.stable_name = without_generated_scopes(function.display_name);
    function.short_name = short_name(function.stable_name);
    if (const auto clone = parse_number<int>(after(symbol, "$")); clone && function.display_name != symbol) {
        const auto suffix = fmt::format(" [clone {}]", *clone);
        function.display_name += suffix;
        function.short_name += suffix;
        function.stable_name += suffix;
    }
    function.label = shortened(compact_name(function.short_name));
    return function;
}

void tell_kernels_apart(std::span<Function> kernels) {
    std::map<std::string, std::vector<Function*>> by_name;
    for (Function& kernel : kernels) by_name[kernel.stable_name].push_back(&kernel);
    for (const auto& [name, namesakes] : by_name) {
        if (namesakes.size() == 1) continue;
        const std::vector<std::string> origins = origins_of(namesakes);
        for (std::size_t i = 0; i < namesakes.size(); ++i) {
            const std::string suffix = fmt::format(" [{}]", origins[i]);
            namesakes[i]->display_name += suffix;
            namesakes[i]->short_name += suffix;
            namesakes[i]->stable_name += suffix;
        }
    }
    label_functions(kernels);
}

std::string_view without_origin(std::string_view name) {
    if (!name.ends_with(']')) return name;
    const auto bracket = last_at_top_level(name, '[');
    if (bracket == std::string_view::npos || bracket == 0 || name[bracket - 1] != ' ') return name;
    return name.substr(0, bracket - 1);
}

}  // namespace warpbench
