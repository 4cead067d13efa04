#pragma once

#include "compile/compile.hpp"
#include "sweep/sweep_space.hpp"
#include "sweep/swept_template.hpp"

namespace warpbench {

constexpr std::size_t sweep_size_to_ask_at = 200;
constexpr std::size_t max_sweep_size = 2000;

struct SweepPlan {
    /// The job's spec with `all` spelt out. A sweep that is timed always has an axis of kernels.
    SweepSpec spec;
    SweepSpace space;
    /// The user listed the kernels, so they are variants of one another and should give the same results.
    bool kernels_are_variants = false;
    std::optional<SweptTemplate> swept_template{};
};

/// Lists the points, and checks all that can be checked without compiling, the trust of a saved sweep included.
Result<SweepPlan> plan_points(const SweepJob& job, const std::stop_token& stop = {});
/// Calls `plan_points`, and refuses more than `max_sweep_size` points, because a sweep builds them all.
Result<SweepPlan> plan_sweep(const SweepJob& job, const std::stop_token& stop = {});

/// Returns the coordinates of the untuned kernel. On an axis with only one value, it takes that value. An axis on which
/// the kernel has no value, such as a macro that nothing defines, is left out.
Coordinates start_of(const SweepJob& job, const SweepPlan& plan);

/// Makes the job's `base_build`.
Result<std::shared_ptr<const Build>> make_base_build(const SweepJob& job, const CompileOptions& options,
                                                     const std::stop_token& stop = {});

/// Returns the job's project, switched to the database entry for the point's target.
Project project_for(const SweepJob& job, const Coordinates& at);

/// Returns the job's choices with a point's values laid over them.
Result<Choices> choices_at(const SweepJob& job, const Coordinates& at);
Result<Request> request_at(const SweepJob& job, const Coordinates& at, const std::stop_token& stop = {});

/// A results file may be anybody's, so the flags of a point that was read from one need the project's trust.
Result<> check_trust_of_point(const SweepPoint& point, const Project& project, const MachineSetup& machine);

}  // namespace warpbench
