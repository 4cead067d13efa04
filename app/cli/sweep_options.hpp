#pragma once

#include "commands.hpp"

/// The steps that `sweep` and `tune` share, from their options to a job.
namespace warpbench::cli {

enum class SweepUse : std::uint8_t { builds, times, search };

/// Also points the runner at the chosen GPU. `trace` is that option of `sweep`.
Result<SweepJob> sweep_job_of(const SpaceOptions& options, SweepUse use, std::optional<bool> trace,
                              RunnerClient& runner, const Console& console);

/// Stores the job's sweep in the project file, if --save asks for that.
Result<> save_sweep_if_asked(const SpaceOptions& options, const SweepJob& job);

SweepOptions sweep_options_of(const SpaceOptions& options);

}  // namespace warpbench::cli
