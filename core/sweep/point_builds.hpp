#pragma once

#include "sweep/sweep_plan.hpp"

namespace warpbench {

/// The build of a point, which other points may share.
struct SweptBuild {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    std::string kernel{};  ///< the build's name for the point's kernel; empty if the point names none
};

/// Returns the coordinates that a point's build depends on. Those of a template's parameters are among them.
Coordinates build_coordinates(Coordinates at);

/// Builds points whose `build_coordinates` differ at most in a template's parameters, and returns a result for each.
/// Their instances are compiled in one run of the tools, which then read the source and its headers only once. An
/// instance that does not compile fails only the points that use it.
std::vector<Result<SweptBuild>> build_together(const SweepJob& job, const SweepPlan& plan,
                                               std::span<const Coordinates> points, const CompileOptions& options,
                                               const std::stop_token& stop);

}  // namespace warpbench
