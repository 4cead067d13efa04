#pragma once

#include "compile/cache/disk_cache.hpp"
#include "compile/steps/compiler_output.hpp"
#include "model/build.hpp"
#include "toolchain/toolkit.hpp"

#include <optional>
#include <stop_token>

namespace warpbench {

/// Makes a set of parked tools, which speed up the builds of one edit after another and change nothing in them. Threads
/// may share the set.
std::shared_ptr<ParkedTools> make_parked_tools();

struct CompileOptions {
    CompileLimits limits{};
    std::optional<DiskCache> cache = DiskCache();
    std::shared_ptr<ParkedTools> parked_tools{};
};

/// Builds a snapshot exactly as the toolkit's nvcc would build the saved file. Errors in the user's code are not a
/// failure here: they give a Build that has diagnostics and no cubin.
Result<Build> compile(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                      const CompileOptions& options = {}, const std::stop_token& stop = {});

/// Finds what a CUDA source depends on without compiling it: from the cache, or else by running the preprocessor.
Result<Preprocessing> find_dependencies(const Toolkit& toolkit, const Snapshot& snapshot, const Config& config,
                                        const CompileOptions& options, const std::stop_token& stop = {});

/// Parks the options' tools for edits of a build that was made without them, such as one from the cache. This takes
/// about as long as a build.
void prepare_for_edits(const Toolkit& toolkit, const Build& build, const CompileOptions& options,
                       const std::stop_token& stop = {});

/// Builds a small kernel without the cache, to see that the toolkit works.
Result<Build> compile_probe(const Toolkit& toolkit, Target target, std::shared_ptr<ParkedTools> parked_tools,
                            const std::stop_token& stop = {});

/// Tries parked tools on the kernel of `compile_probe`. The error says why they would make builds no quicker.
Result<> check_parked_tools(const Toolkit& toolkit, Target target, const std::stop_token& stop = {});

struct BuildWithKernel {
    Build build;
    std::string kernel;  ///< the build's name for the kernel, if the build has the kernel
};

/// Compiles, and adds `kernel` to the snapshot's instances if it names one that the source does not make.
Result<BuildWithKernel> compile_with_kernel(const Toolkit& toolkit, Snapshot snapshot, const Config& config,
                                            const std::string& kernel, const CompileOptions& options = {},
                                            const std::stop_token& stop = {});

/// Returns a snapshot that gives this build again. Each header that has changed on disk since is added to it, with the
/// text that it had in the build.
Snapshot snapshot_as_built(const Build& build);

/// Whether the tools would still find on disk just what they found for this build. False if that is not known.
bool headers_are_unchanged(const Build& build);

}  // namespace warpbench
