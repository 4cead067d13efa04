#pragma once

#include "request/resolve.hpp"

namespace warpbench {

constexpr std::size_t sweep_size_to_ask_at = 200;
constexpr std::size_t max_sweep_size = 2000;

/// A sweep, and what each of its points starts from.
struct SweepJob {
    /// Its toolkit and target are those of every point, unless an axis says otherwise.
    Request base;
    SweepSpec spec;
    std::vector<std::string> assignments{};
    /// The GPU of every point, unless an axis says otherwise.
    GpuChoice gpu{};
    /// Whether the points are timed, and not only built.
    bool runs = false;
};

struct SweepPlan {
    /// The job's spec with `all` spelt out. A sweep that is timed always has an axis of kernels.
    SweepSpec spec;
    std::vector<Coordinates> points;
    /// The user listed the kernels, so they are variants of one another and should give the same results.
    bool kernels_are_variants = false;
};

/// Lists the points, and checks all that can be checked without compiling, the trust of a saved sweep included.
Result<SweepPlan> plan_sweep(const SweepJob& job);

/// Returns the job's project, with the database entry in use that a point's target takes.
Project project_for(const SweepJob& job, const Coordinates& at);

/// Returns the job's choices with a point's values laid over them.
Result<Choices> choices_at(const SweepJob& job, const Coordinates& at);

/// A results file may be anybody's, so the flags of a point that was read from one need the project's trust.
Result<> check_trust_of_point(const SweepPoint& point, const Project& project, const MachineSetup& machine);

}  // namespace warpbench
