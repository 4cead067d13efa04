#pragma once

#include "launch/launch_choice.hpp"
#include "measure/kernel_to_time.hpp"
#include "project/project.hpp"

namespace warpbench {

/// A kernel of a build, with the project that holds the launches and parameters of its file.
struct KernelInProject {
    const Toolkit& toolkit;
    std::shared_ptr<const Build> build;
    const Function& kernel;
    const Project& project;
};

/// What one run will launch: a kernel, and perhaps a second one that it is timed against.
struct TimingPlan {
    KernelToTime first;
    std::optional<KernelToTime> second{};

    /// Whether the same code would run in the same way.
    bool operator==(const TimingPlan& other) const;
};

/// Gives a launch its parameters. From the weakest to the strongest they are the project's, the draft's, the build's
/// defines, and `assignments` such as "N=1024".
Result<KernelToTime> plan_launch(const Toolkit& toolkit, std::shared_ptr<const Build> build, const Project& project,
                                 const LaunchDraft& draft, std::span<const std::string> assignments);

/// Chooses the launch that leads a run: the first kernel's own, or else the second's.
std::optional<LaunchSpec> leading_launch(const KernelInProject& first, const std::optional<KernelInProject>& second,
                                         const LaunchWish& wish);

/// Plans a run in which the first kernel takes the leading launch. The second takes its own launch of that name, or
/// its own first, or else the leading one. Each file keeps its parameters, and borrows those that only the other has.
/// A failure that concerns the second alone starts with `second_label`, unless that is empty.
Result<TimingPlan> plan_timing(const KernelInProject& first, const std::optional<KernelInProject>& second,
                               const LaunchDraft& leading, std::span<const std::string> assignments,
                               std::string_view second_label = "");

}  // namespace warpbench
