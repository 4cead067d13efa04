#pragma once

#include "parse/listing/ptx_module.hpp"

#include <optional>
#include <string>

namespace warpbench {

/// A PTX declaration without its names, comments and lines. Every other token counts.
struct PtxShape {
    /// A use of a name that the declaration does not declare itself.
    struct Use {
        std::string_view name;
        bool is_call = false;
    };

    std::string hash{};       ///< of its tokens, with its own names numbered and a gap for each use
    std::string registers{};  ///< a hash of its virtual registers, as they are numbered in the text
    std::vector<Use> uses{};
    bool calls_through_pointers = false;
    std::optional<std::uint64_t> alignment{};  ///< what a variable states with `.align`
};

PtxShape ptx_shape_of(const PtxDeclaration& declaration);

}  // namespace warpbench
