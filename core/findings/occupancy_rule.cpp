#include "findings/occupancy_rule.hpp"

#include "analysis/occupancy_steps.hpp"
#include "support/text.hpp"

#include <limits>

namespace warpbench {
namespace {

/// The next occupancy step is reported only if the kernel could reach it by giving up at most 4 registers, which is
/// half of the 8 that are handed out at a time, and at most a sixteenth of its shared memory.
constexpr int few_registers = 4;
constexpr int small_share_of_shared = 16;

Finding cannot_launch(const Place& kernel, const std::string& reason, std::string advice) {
    return {.id = FindingId::occupancy,
            .place = kernel,
            .message = "the launch cannot fit: " + reason,
            .advice = std::move(advice),
            .weight = std::numeric_limits<double>::max()};
}

std::string misfit_advice(const Occupancy& occupancy, const LaunchBounds& bounds) {
    const int threads = occupancy.usage.threads;
    if (threads > max_block_threads) return "Use smaller blocks.";
    if (occupancy.blocks_by(Limiter::registers) == 0) {
        if (bounds.max_registers != 0) return "Use smaller blocks, or lower the kernel's __maxnreg__.";
        return fmt::format("Use smaller blocks, or make the compiler fit them with __launch_bounds__({}).", threads);
    }
    return "Use smaller tiles in shared memory.";
}

std::string step_advice(const Occupancy& occupancy, const OccupancyStep& step, const LaunchBounds& bounds) {
    if (step.less_shared_bytes > 0) return "Trim the shared memory, padding included.";
    if (bounds.max_registers != 0)
        return fmt::format("Lower the kernel's __maxnreg__ to {}.", occupancy.usage.registers - step.fewer_registers);
    if (bounds.threads() != 0)
        return fmt::format("Change the kernel's launch bounds to ({}, {}).", occupancy.usage.threads,
                           occupancy.blocks + 1);
    return fmt::format("__launch_bounds__({}, {}) asks the compiler to fit one more block.", occupancy.usage.threads,
                       occupancy.blocks + 1);
}

}  // namespace

std::optional<Finding> find_occupancy_edge(const Occupancy& occupancy, const LaunchBounds& bounds,
                                           const Place& kernel) {
    const BlockUsage& usage = occupancy.usage;
    if (bounds.threads() != 0 && (usage.threads > bounds.threads() || usage.threads < bounds.required_threads)) {
        return cannot_launch(kernel,
                             fmt::format("its blocks have {} threads, and the kernel's launch bounds say {}",
                                         usage.threads, bounds.threads()),
                             "Change the block size or the launch bounds.");
    }
    if (occupancy.blocks == 0) return cannot_launch(kernel, misfit_text(occupancy), misfit_advice(occupancy, bounds));
    const auto step = next_step(occupancy);
    if (!step || step->fewer_registers > few_registers ||
        step->less_shared_bytes > usage.shared_bytes() / small_share_of_shared)
        return std::nullopt;
    const std::string blocks = count_of(static_cast<std::size_t>(occupancy.blocks), "block");
    return Finding{
        .id = FindingId::occupancy,
        .severity = Severity::note,
        .place = kernel,
        .message = fmt::format("the kernel just misses a higher occupancy: an SM holds {} of {} threads, and {}",
                               blocks, usage.threads, step_text(*step)),
        .advice =
            step_advice(occupancy, *step, bounds) + " More resident blocks may or may not save time, so time both."};
}

}  // namespace warpbench
