#pragma once

#include "revision/revision.hpp"
#include "source_request.hpp"

namespace warpbench::cli {

/// Each of B's options replaces A's, and defaults to it.
SourceOptions options_of_b(const CompareCommand& command);

/// The builds of a comparison of one file or two.
struct BuiltSides {
    BuiltFile a;
    std::optional<BuiltFile> b{};            ///< It is unset if A does not compile.
    std::shared_ptr<Revision> revision_a{};  ///< It is null for the working tree.
    std::shared_ptr<Revision> revision_b{};
    std::vector<std::string> caveats{};
};

Result<BuiltSides> build_sides(const CompareCommand& command, RunnerClient& runner, const Console& console);

bool uses_a_capture(const CompareCommand& command);

}  // namespace warpbench::cli
