#pragma once

#include "compile/build_inputs.hpp"

namespace warpbench::parked {

struct LibraryIncludes {
    std::string text{};  ///< an `#include` for each header, in the order of the source
    /// Texts that are to be found in place of some of those headers, by their names.
    std::map<std::string, std::string> stand_ins{};

    bool operator==(const LibraryIncludes&) const = default;
};

/// Finds the library headers that the user's files included in a build. A large tree of the user's own headers, such as
/// a checkout of CUTLASS, counts as a library unless it has one of the `edited` files.
LibraryIncludes library_includes(const Build& build, const HeaderOwners& owners, const std::set<fs::path>& edited);

}  // namespace warpbench::parked
