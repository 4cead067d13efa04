#include "names/demangle.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

// Without this, libiberty declares a `basename` that clashes with the C library's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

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

/// Whether the demangler's tables for a symbol fit on the stack. They grow with its length, and also with the number of
/// its templates (I) times the number of its references (R or O) to template parameters (T) or substitutions (S).
bool fits_on_the_stack(std::string_view mangled) {
    constexpr std::ptrdiff_t most_pairs = 60'000;
    std::ptrdiff_t references = 0;
    for (std::size_t i = 1; i < mangled.size(); ++i) {
        const bool follows_a_reference = mangled[i - 1] == 'R' || mangled[i - 1] == 'O';
        if (follows_a_reference && (mangled[i] == 'T' || mangled[i] == 'S')) ++references;
    }
    return mangled.size() <= max_symbol_bytes && references * std::ranges::count(mangled, 'I') <= most_pairs;
}

/// Throwing is the only way to stop the demangler. It holds nothing on the heap, so nothing leaks.
void append_demangled(const char* piece, std::size_t size, void* text) {
    std::string& name = *static_cast<std::string*>(text);
    if (name.size() + size > max_demangled_bytes) throw std::length_error("the demangled name is too long");
    name.append(piece, size);
}

/// Demangles with libiberty, because the C++ runtime's demangler refuses every symbol of more than 1,024 characters.
std::optional<std::string> cxx_name_of(const std::string& mangled) {
    if (!fits_on_the_stack(mangled)) return std::nullopt;
    std::string name;
    try {
        const int options = DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT;
        if (cplus_demangle_v3_callback(mangled.c_str(), options, append_demangled, &name) == 0) return std::nullopt;
    } catch (const std::length_error&) {
        return std::nullopt;
    }
    return name;
}

}  // namespace

std::string demangle(std::string_view symbol) {
    const std::string_view own = without_module_prefix(symbol);
    if (!own.starts_with("_Z")) return std::string(own);
    // ptxas appends $N to its clones of a function.
    return cxx_name_of(std::string(before(own, "$"))).value_or(std::string(symbol));
}

}  // namespace warpbench
