#pragma once

#include "model/launch.hpp"
#include "model/profile.hpp"

namespace warpbench {

/// Who says how a kernel is launched, the most reliable first.
enum class LaunchOrigin : std::uint8_t { project, source, guess };

constexpr std::string_view to_string(LaunchOrigin origin) {
    constexpr auto names = std::to_array<std::string_view>({"project", "source", "guess"});
    return names.at(static_cast<std::size_t>(origin));
}

/// The parts of a launch that somebody stated. The others are guessed, so no hazard may rest on them.
struct StatedParts {
    bool block = false;
    bool grid = false;
    bool dynamic_shared = false;
    bool buffers = false;           ///< their sizes, and that each pointer is at the start of one
    std::vector<bool> arguments{};  ///< one for each of the launch's arguments

    bool operator==(const StatedParts&) const = default;
};

struct LaunchToTrace {
    Launch launch;
    LaunchOrigin origin = LaunchOrigin::guess;
    std::string name{};  ///< of the project's launch
    int site_line = 0;   ///< of the `<<<...>>>` in the source
    StatedParts stated{};
    std::vector<std::string> argument_names{};  ///< empty where the source does not say

    bool operator==(const LaunchToTrace&) const = default;
};

}  // namespace warpbench
