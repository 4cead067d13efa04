#pragma once

#include "compile/compile.hpp"

/// Builds of one kernel by itself, which take a fraction of the time of the whole source. They nearly always give the
/// kernel the same code as the whole build, but only the whole build counts as the result.
namespace warpbench {

/// Readies the options' parked tools for provisional builds of a kernel of `whole`. It does nothing if they are ready.
void prepare_for_provisional_builds(const Toolkit& toolkit, const Build& whole, const Function& kernel,
                                    const CompileOptions& options, const std::stop_token& stop = {});

struct ProvisionalBuild {
    Build build;         ///< It has the kernel's overloads and explicit instances too, and no diagnostics.
    std::string kernel;  ///< the build's name for it
};

/// Builds a kernel of `earlier` from an edited snapshot, through the options' parked tools. A failure does not mean
/// that the user's code is wrong: only the whole build can tell that.
Result<ProvisionalBuild> compile_provisionally(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                                               const Build& earlier, const Function& kernel,
                                               const CompileOptions& options, const std::stop_token& stop = {});

}  // namespace warpbench
