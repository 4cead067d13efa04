#pragma once

#include "launch/launch_spec.hpp"
#include "model/function.hpp"

#include <span>

namespace warpbench {

/// Which of a kernel's launches the user wants. The default takes the first, whether it is a guess or not.
struct LaunchWish {
    enum class Naming : std::uint8_t {
        preferred,  ///< A kernel with no launch of that name takes its first.
        required,   ///< A launch of another name is never taken.
    };
    /// A guess must not run unless the user has asked for it.
    enum class Guesses : std::uint8_t { any, only_the_named, none };

    std::string name{};
    Naming naming = Naming::preferred;
    Guesses guesses = Guesses::any;

    /// The launch of that name, or with an empty name the first that is no guess.
    static LaunchWish named_or_confirmed(std::string name);

    bool allows(const LaunchSpec& launch) const;
};

/// Returns a copy of a launch that names `kernel` by its mangled name, whichever kernel it was written for.
LaunchSpec applied_to(LaunchSpec launch, const Function& kernel);

/// Returns the launches that were written for a kernel, each applied to it.
std::vector<LaunchSpec> launches_of(std::span<const LaunchSpec> launches, const Function& kernel);

/// Chooses among the launches that were written for a kernel. The result is unset when the wish allows none of them.
std::optional<LaunchSpec> choose_launch(std::span<const LaunchSpec> launches, const Function& kernel,
                                        const LaunchWish& wish = {});

}  // namespace warpbench
