#include "parse/names.hpp"

#include "support/text.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpbench {
namespace {

/// Under -rdc, nvcc makes a static function unique as __nv_static_LENGTH_MODULE_SYMBOL.
std::string_view without_module_prefix(std::string_view symbol) {
    std::string_view rest = symbol;
    if (!consume(rest, "__nv_static_")) return symbol;
    const auto length = parse_number<std::size_t>(consume_while(rest, is_digit));
    if (!length || rest.size() <= 2 || *length >= rest.size() - 2) return symbol;
    return rest.substr(*length + 2);
}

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

}  // namespace

std::string demangle(std::string_view symbol) {
    // ptxas appends $N to its clones of a function.
    const std::string mangled(before(without_module_prefix(symbol), "$"));
    // Without this check, a kernel called `f` would demangle as the type float.
    if (!mangled.starts_with("_Z")) return std::string(symbol);
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    return std::string(name ? name.get() : symbol);
}

std::string short_name(std::string_view demangled) {
    const auto parameters = last_at_top_level(demangled, '(');
    if (parameters == std::string_view::npos || parameters == 0) return std::string(demangled);
    auto name = demangled.substr(0, parameters);
    // Only a template's name carries its return type.
    if (const auto space = last_at_top_level(name, ' '); name.ends_with('>') && space != std::string_view::npos) {
        name.remove_prefix(space + 1);
    }
    return replace_all(name, "(anonymous namespace)::", "");
}

std::string variable_name(std::string_view symbol) {
    const std::string name = replace_all(demangle(symbol), "(anonymous namespace)::", "");
    return name.starts_with("_INTERNAL_") ? std::string(after(name, "::")) : name;
}

Function named_function(std::string_view symbol) {
    auto display = demangle(symbol);
    auto plain = short_name(display);
    if (const auto clone = parse_number<int>(after(symbol, "$")); clone && display != symbol) {
        const auto suffix = fmt::format(" [clone {}]", *clone);
        display += suffix;
        plain += suffix;
    }
    return {.name = std::string(symbol), .display_name = std::move(display), .short_name = std::move(plain)};
}

}  // namespace warpbench
