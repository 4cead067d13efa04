#pragma once

#include "diff/cubin_index.hpp"

namespace warpbench {

/// Something that a cubin states of a function or of the whole module, other than code and data.
struct CubinProperty {
    enum class Kind : std::uint8_t {
        shared_memory,
        stack,
        barriers,
        launch_size,
        parameters,
        linkage,
        registers,
        not_understood,
    };

    Kind kind = Kind::not_understood;
    std::string subject{};  ///< for the user, if the kind does not say it: "the attribute 0x61"

    auto operator<=>(const CubinProperty&) const = default;
};

/// Maps each property to a text that can be compared between cubins, however their symbols are named and numbered.
/// Everything that the cubin states is here, unless it is known not to matter.
using CubinProperties = std::map<CubinProperty, std::string>;

/// Returns the attributes, the symbol's flags and the other sections of a function that has a code section.
CubinProperties function_properties(const CubinIndex& cubin, std::string_view function);

/// Returns the ELF flags, and the attributes and sections that belong to no function.
CubinProperties module_properties(const CubinIndex& cubin);

/// Returns what sets a symbol apart from a plain variable or function, such as "managed". It is empty for a plain one.
std::string traits_of_symbol(const CubinIndex& cubin, const ElfSymbol& symbol);

/// Whether a symbol is an `extern __shared__` array that the link has yet to place.
bool is_dynamic_shared(const ElfSymbol& symbol);

}  // namespace warpbench
