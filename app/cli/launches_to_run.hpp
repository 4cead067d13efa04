#pragma once

#include "launch/launch_choice.hpp"
#include "source_request.hpp"

namespace warpbench::cli {

/// Says which launches --launch and --guess allow. `name` is --launch, or empty.
LaunchWish launch_wish(const std::string& name, const SourceOptions& options);

/// Returns Warpbench's guess at a launch for a kernel of `build`, with names that are new to `project`.
Result<LaunchDraft> guess_launch(const BuiltFile& file, const Build& build, const Function& kernel,
                                 const Project& project, const std::stop_token& stop);

/// Returns the launch of that name, or with an empty name those of --kernel, or else all. A guess is among them only
/// with --guess.
Result<std::vector<LaunchDraft>> launches_to_run(const std::string& name, const SourceOptions& options,
                                                 const BuiltFile& file, const Console& console);

}  // namespace warpbench::cli
