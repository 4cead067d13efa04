#pragma once

#include "trace/kernel_steps.hpp"

#include <set>

namespace warpbench::tracing {

/// Gathers what the blocks of one trace find.
class Tally {
public:
    Tally(const KernelSteps& steps, const LaunchToTrace& launch);

    /// How many of the launch's blocks the present one stands for.
    std::uint64_t weight = 1;
    /// The work done so far, in steps. A step that takes long counts as several.
    std::uint64_t effort = 0;

    /// Counts one run of the instructions from `first` to `last`, both included.
    void count_run(Index first, Index last, LaneMask lanes) {
        const std::uint64_t threads = weight * count_lanes(lanes);
        changes_[first].executed += weight;
        changes_[first].threads += threads;
        changes_[last + 1].executed -= weight;
        changes_[last + 1].threads -= threads;
    }
    Counters& counters(Index at) { return counters_[at]; }
    /// Marks the counts of an instruction's traffic as unknown.
    void lose_traffic(Index at);
    void lose_counts(Index at);
    void lose_all_counts() { has_lost_all_ = true; }
    void add_gap(TraceGap::Kind kind, Index at);
    /// Whether `add_sample` would keep a run with this cost.
    bool wants_sample(Index at, const AccessCost& cost) const;
    void add_sample(Index at, AccessSample sample) { samples_[at] = std::move(sample); }
    void add_extent(std::size_t array, std::int64_t begin, std::int64_t end);

    /// Whether `add_hazard` should be called for these instructions. One witness of each hazard is enough, and the
    /// number of hazards is limited.
    bool wants_hazard(FindingId id, Index at, Index rival) const;
    void add_hazard(Index at, Index rival, Hazard hazard);

    /// Returns a weighted sum of all counts. Two blocks with equal counts add the same amount to it, which is how the
    /// tracer tells that they did the same.
    std::uint64_t signature() const;
    /// Multiplies all counts by `factor / divisor`. Each count must be a multiple of `divisor`.
    void scale(std::uint64_t factor, std::uint64_t divisor);
    /// Puts all that was gathered into a trace.
    void fill(Trace& trace);

private:
    /// How much more often an instruction ran than the one before it. With differences, `count_run` need not visit each
    /// instruction of a run.
    struct Change {
        std::uint64_t executed = 0;
        std::uint64_t threads = 0;
    };

    const KernelSteps& steps_;
    bool has_lost_all_ = false;
    std::vector<Change> changes_;
    std::vector<Counters> counters_;
    std::set<std::pair<TraceGap::Kind, Index>> gaps_;
    std::map<Index, AccessSample> samples_;
    std::vector<BufferExtent> extents_;
    std::map<std::tuple<FindingId, Index, Index>, Hazard> hazards_;
};

/// Returns the `threadIdx` of a warp's lane, in a block of the size `block`.
Dimensions thread_at(const Dimensions& block, std::size_t warp, std::size_t lane);

}  // namespace warpbench::tracing
