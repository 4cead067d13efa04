#pragma once

#include "request/resolve.hpp"

namespace warpbench {

/// A build, and the toolkit whose tools can read it.
struct BuildResult {
    Toolkit toolkit;
    Build build;
    /// The kernel that was asked for, under a name that the build knows it by.
    std::string kernel{};
};

/// Compiles a source, or opens a compiled file. Errors in the user's code are no failure: they give a build that is not
/// `ok`. If `kernel` names an instance of a template that the source does not make, that is compiled too.
Result<BuildResult> make_build(const Request& request, const CompileOptions& options = {},
                               const std::string& kernel = "", const std::stop_token& stop = {});

/// A toolkit that can build a source that failed with the chosen toolkit.
struct WorkingToolkit {
    Toolkit toolkit;
    Target target;

    /// Says "CUDA 12.4 builds this", with the target if that is not the one that `failed`.
    std::string describe(Target failed) const;
};

/// Builds a request that has failed with the machine's other toolkits, and returns the first that succeeds.
std::optional<WorkingToolkit> find_working_toolkit(const Request& failed, const CompileOptions& options = {},
                                                   const std::string& kernel = "", const std::stop_token& stop = {});

}  // namespace warpbench
