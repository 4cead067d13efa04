#pragma once

#include "launch_call.hpp"
#include "loaded_cubins.hpp"
#include "reporter.hpp"

namespace warpbench {

/// What is left to do when the driver has returned from a launch.
struct AfterLaunch {
    std::function<Result<>(cuda::Status status)> finish{};  ///< It is empty for a launch that was left alone.
    bool is_exclusive = false;                              ///< The program's other threads launch nothing until then.
};

/// What a handler works with. All of it lasts as long as the process.
struct HandlerTools {
    const ProgramDriver& driver;
    LoadedCubins& cubins;
    Reporter& reporter;
    bool has_textures = false;  ///< The program has made a texture or a surface.
};

/// Does something to the launches of some kernels.
class LaunchHandler {
public:
    virtual ~LaunchHandler() = default;

    /// Any thread may call this at any time.
    virtual bool wants(const std::string& kernel) const = 0;
    /// It is called for one launch at a time, and never while a graph is being recorded. After a failure the launch
    /// must go ahead as the program made it. `call` lasts until the result's `finish` has returned.
    virtual Result<AfterLaunch> before_launch(LaunchCall& call, const HandlerTools& tools) = 0;
    /// A module or a context has ended, so the driver may give its handles to others.
    virtual void forget_unloaded_modules() {}
};

}  // namespace warpbench
