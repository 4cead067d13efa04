#pragma once

#include "launch/launch_choice.hpp"
#include "source_request.hpp"

namespace warpbench::cli {

/// Says which launches --launch and --guess allow. `name` is --launch, or empty.
LaunchWish launch_wish(const std::string& name, const SourceOptions& options);

/// Returns Warpbench's guess at a launch for a kernel of `build`, with names that are new to `project`. It shows
/// the notes on the guess.
Result<LaunchDraft> guess_launch(const BuiltFile& file, std::shared_ptr<const Build> build, const Function& kernel,
                                 const Project& project, const Console& console);

/// Returns the launch called `name`. If that is empty, it returns the launches of --kernel, or all without --kernel,
/// and leaves out guesses unless --guess is given.
Result<std::vector<LaunchDraft>> launches_to_run(const std::string& name, const SourceOptions& options,
                                                 const BuiltFile& file, const Console& console);

}  // namespace warpbench::cli
