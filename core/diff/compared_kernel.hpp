#pragma once

#include "analysis/occupancy.hpp"
#include "diff/kernel_image.hpp"
#include "model/finding.hpp"

namespace warpbench {

/// One kernel of one build, with all that a comparison reads of it.
struct Side {
    const Build& build;
    const Function& kernel;
    const PtxProgram& ptx;
    const SassProgram* sass;  ///< null with no disassembler
    KernelImage image;
    std::vector<Finding> findings{};
    std::optional<Occupancy> occupancy{};
    fs::path file{};  ///< that its lines count in: see `defining_file`

    /// Of that file, as it was built; empty for a compiled file.
    std::string_view text() const;
    Place place(int line) const { return {file, line, file == build.snapshot.path ? line : 0}; }
    /// The line of `file` that a place is, or lies under; 0 if none.
    int line_of(const Place& place) const { return place.file == file.native() ? place.line : place.source_line; }

    /// Whether they are copied into its section or have their own.
    std::int64_t with_callees(Figure Resources::* figure) const;
    /// The sections of `image.functions`; none with no disassembler.
    std::vector<const SassCode*> sass_codes() const;
    /// The line of `file` that a row of its SASS came from; 0 if none.
    int line_of(const ListingRow& row) const;
    /// Of the instruction with that index in the kernel's own section.
    Evidence evidence(std::size_t instruction) const;
};

/// The one of the user's files that a function is written in; the compiled file where that is not known.
fs::path defining_file(const Build& build, const PtxProgram& ptx, const Function& function);

}  // namespace warpbench
