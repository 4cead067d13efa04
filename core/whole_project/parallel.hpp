#pragma once

#include "support/capacity.hpp"
#include "support/error.hpp"

#include <cstdint>
#include <functional>
#include <stop_token>

namespace warpbench {

struct ParallelLimits {
    /// The most tasks that run at once. 0 means one for each core, but no more than there are free gibibytes.
    std::size_t jobs = 0;
    std::function<std::uint64_t()> available_memory = warpbench::available_memory;
    bool spares_a_core = false;  ///< With more than two cores, one is left for the builds that follow typing.
};

/// Does one task. If it fails after being asked to stop, it is started again later. Any other failure is ignored, so
/// the task must record that itself.
using ParallelTask = std::function<Result<>(std::size_t index, const std::stop_token& stop)>;

/// Does `count` tasks on several threads. One compiler may take a hundred megabytes or six gigabytes, and there is no
/// telling beforehand. So when memory runs short, the youngest task is stopped and put back, and fewer run at once.
Result<> run_in_parallel(std::size_t count, const ParallelLimits& limits, const ParallelTask& task,
                         const std::stop_token& stop);

}  // namespace warpbench
