#pragma once

#include "project/config_spec.hpp"
#include "user/settings.hpp"

namespace warpbench {

/// The user's settings, and the toolkits that were found with them.
struct MachineSetup {
    Settings settings;
    ToolkitSet toolkits;
};

/// What the user has chosen for a file, on the command line or in the window.
struct Choices {
    /// The name of a config of the project file. Empty means its default one.
    std::string config{};
    /// These override that config. The user typed them, so they need no trust check.
    ConfigSpec overrides{};
    /// Where there is a choice of targets, the nearest to this one is taken.
    Target aim{};
    /// Whether `aim` is the target of a real GPU. If so, a target that it can run is preferred, even if that takes
    /// another toolkit.
    bool aims_at_gpu = false;
    /// One of the file's entries in the compile database, counted from 1. With 0, each target uses its own entry.
    std::size_t database_entry = 0;
};

}  // namespace warpbench
