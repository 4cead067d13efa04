#pragma once

#include "diff/verdict.hpp"
#include "request/choices.hpp"

namespace warpbench {

/// The file that a captured kernel was compiled from, and how our build of it compares with the program's.
struct SourceMatch {
    enum class Clue : std::uint8_t { line_table, project };

    fs::path source{};
    Clue clue = Clue::line_table;
    /// It is `unknown` when the file could not be built, and its reason then says why.
    Verdict code{};
    int line = 0;  ///< of the kernel in `source`; 0 if it is not known
    /// The instances of templates that had to be asked for, because the source does not make them.
    std::vector<std::string> instances{};
};

/// Returns the file in which a capture's line table has its kernel. It is empty without -lineinfo, and may not exist
/// here.
fs::path file_in_line_table(const fs::path& capture);

/// Builds a source and compares its kernel with the capture's. The result is unset if it builds and has no such kernel.
std::optional<SourceMatch> compare_with_program(const fs::path& capture, const fs::path& source,
                                                const std::shared_ptr<const MachineSetup>& machine,
                                                const std::stop_token& stop = {});

}  // namespace warpbench
