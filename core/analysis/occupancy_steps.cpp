#include "analysis/occupancy_steps.hpp"

#include "model/units.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::optional<std::int64_t> most_shared_bytes(const SmLimits& limits, int blocks) {
    for (auto bytes = limits.block_shared_bytes; bytes >= 0; bytes -= limits.shared_unit) {
        const auto fitting = Occupancy(limits, {.dynamic_shared_bytes = bytes}).blocks_by(Limiter::shared_memory);
        if (!fitting || *fitting >= blocks) return bytes;
    }
    return std::nullopt;
}

std::string bytes_text(std::int64_t bytes) {
    return format_figure(bytes, Unit::bytes);
}

/// Returns the occupancy with the block size that gives the most warps. Of several such sizes, it takes the one that is
/// nearest to the present size.
Occupancy with_best_block(const Occupancy& now) {
    Occupancy best = now;
    const auto merit = [&now](const Occupancy& candidate) {
        return std::pair(candidate.warps, -std::abs(candidate.usage.threads - now.usage.threads));
    };
    BlockUsage usage = now.usage;
    for (int warps = 1; warps <= max_block_threads / warp_size; ++warps) {
        usage.threads = warps * warp_size;
        if (const Occupancy other(now.limits, usage); merit(other) > merit(best)) best = other;
    }
    return best;
}

}  // namespace

std::optional<int> most_registers(const SmLimits& limits, int threads, int blocks) {
    for (int registers = max_thread_registers; registers > 0; --registers) {
        if (Occupancy(limits, {threads, registers}).blocks_by(Limiter::registers) >= blocks) return registers;
    }
    return std::nullopt;
}

std::optional<OccupancyStep> next_step(const Occupancy& now) {
    const auto registers = most_registers(now.limits, now.usage.threads, now.blocks + 1);
    const auto shared = most_shared_bytes(now.limits, now.blocks + 1);
    if (!registers || !shared) return std::nullopt;
    const BlockUsage leaner{.threads = now.usage.threads,
                            .registers = std::min(now.usage.registers, *registers),
                            .dynamic_shared_bytes = std::min(now.usage.shared_bytes(), *shared),
                            .barriers = now.usage.barriers};
    const int more = Occupancy(now.limits, leaner).blocks - now.blocks;
    if (more == 0) return std::nullopt;
    return OccupancyStep{now.usage.registers - leaner.registers, now.usage.shared_bytes() - leaner.shared_bytes(),
                         more};
}

std::string step_text(const OccupancyStep& step) {
    std::vector<std::string> savings;
    if (step.fewer_registers > 0)
        savings.push_back(count_of(static_cast<std::size_t>(step.fewer_registers), "fewer register"));
    if (step.less_shared_bytes > 0) savings.push_back(bytes_text(step.less_shared_bytes) + " less shared memory");
    return fmt::format("{} would fit {}", join(savings, " and "),
                       step.more_blocks == 1 ? "one more block" : fmt::format("{} more blocks", step.more_blocks));
}

std::string_view title_of(Limiter limiter) {
    constexpr std::array<std::string_view, all_limiters.size()> titles{"warp slots", "registers", "shared memory",
                                                                       "block slots", "barriers"};
    return titles.at(static_cast<std::size_t>(limiter));
}

std::string limiters_text(const Occupancy& now) {
    std::vector<std::string> titles;
    for (const auto limiter : now.limiters()) titles.emplace_back(title_of(limiter));
    return join_with_and(titles);
}

std::string misfit_text(const Occupancy& now) {
    const BlockUsage& usage = now.usage;
    std::vector<std::string> reasons;
    if (usage.threads > max_block_threads) {
        reasons.push_back(fmt::format("a block can have at most {} threads, not {}", max_block_threads, usage.threads));
    } else if (now.blocks_by(Limiter::registers) == 0) {
        reasons.push_back(fmt::format("in a block of {} threads, each thread can have at most {} registers, not {}",
                                      usage.threads, most_registers(now.limits, now.usage.threads, 1).value_or(0),
                                      usage.registers));
    }
    if (now.blocks_by(Limiter::shared_memory) == 0) {
        reasons.push_back(fmt::format("a block can have at most {} of shared memory, not {}",
                                      bytes_text(now.limits.block_shared_bytes), bytes_text(usage.shared_bytes())));
    }
    return join(reasons, ", and ");
}

std::string percent_text(const Occupancy& now) {
    return fmt::format("{:.3g}%", 100 * now.fraction());
}

std::optional<std::string> shared_memory_condition(const BlockUsage& usage) {
    if (usage.static_shared_bytes > default_block_shared_bytes)
        return "Most targets allow only 48 KiB of static shared memory; the rest must be dynamic.";
    if (usage.shared_bytes() <= default_block_shared_bytes) return std::nullopt;
    return "Above 48 KiB, a program must opt in with cudaFuncAttributeMaxDynamicSharedMemorySize.";
}

std::vector<std::string> occupancy_remarks(const Occupancy& now) {
    if (now.blocks == 0) return {fmt::format("No block fits on an SM: {}.", misfit_text(now))};
    std::vector<std::string> remarks;
    if (const auto step = next_step(now)) {
        remarks.push_back(step_text(*step) + '.');
    } else if (now.warps == now.limits.warps) {
        remarks.emplace_back("Every warp slot is taken.");
    } else {
        remarks.emplace_back("Using fewer registers or less shared memory would not fit more blocks.");
    }
    if (const Occupancy best = with_best_block(now); best.warps > now.warps) {
        remarks.push_back(fmt::format("Blocks of {} threads would fit {} warps{}.", best.usage.threads, best.warps,
                                      now.usage.shared_bytes() > 0 ? ", with the same shared memory per block" : ""));
    }
    const auto spare = most_registers(now.limits, now.usage.threads, now.blocks).value_or(0) - now.usage.registers;
    if (spare > 0) {
        remarks.push_back(fmt::format("{} would still fit as many blocks.",
                                      count_of(static_cast<std::size_t>(spare), "more register")));
    } else if (now.usage.registers < max_thread_registers) {
        remarks.emplace_back("One more register would fit fewer blocks.");
    }
    if (auto condition = shared_memory_condition(now.usage)) remarks.push_back(std::move(*condition));
    return remarks;
}

}  // namespace warpbench
