#pragma once

#include "trace/accesses.hpp"

#include <stop_token>

namespace warpbench::tracing {

/// Runs the blocks of one launch, one at a time. As on the GPU, the lanes of a warp diverge at a branch, and run
/// together again only after BSYNC, WARPSYNC or a barrier.
class BlockRunner {
public:
    BlockRunner(KernelSteps& steps, const LaunchMemory& memory, const Launch& launch, Tally& tally);

    /// Returns false if the block did not end: the tally's effort reached `most_effort`, or the trace could not go on.
    bool run(const Dimensions& block, std::uint64_t most_effort, const std::stop_token& stop);

private:
    enum class Wait : std::uint8_t { none, for_lanes, for_warp, for_block };

    /// Lanes of one warp that run together.
    struct Group {
        Index at = 0;
        LaneMask lanes = 0;
        std::vector<Index> returns{};  ///< The stack of return addresses.
        Wait wait = Wait::none;
    };

    struct Warp : WarpState {
        std::vector<Group> groups{};
        bool is_at_barrier = false;
    };

    struct BlockBarrier {
        Word expected_warps = 0;  ///< It is 0 when the barrier expects every warp that has not exited.
        Word arrivals = 0;
        LaneMask waiting = 0;  ///< one bit for each warp
        /// A barrier that reduces a predicate counts the threads that have arrived, and those whose predicate is true.
        Word threads = 0;
        Word votes = 0;
        bool knows_votes = true;
    };

    void start_warp(Warp& warp, const Dimensions& block);
    void run_warp(Warp& warp);
    void run_group(Warp& warp, Group& group);
    void run_step(Warp& warp, Index at, const Step& step, LaneMask lanes);
    void steer(Warp& warp, Group& group, const Step& step);
    void jump_by_register(Warp& warp, Group& group, const Step& step);
    void detour(Warp& warp, Group& group, Ways ways);
    void leave_barrier(Warp& warp, Slot barrier, LaneMask lanes);
    void sync_each_mask(Warp& warp, Group& group, const Step& step);
    void arrive_at_barrier(Warp& warp);
    LaneMask running_warps() const;
    std::optional<LaneMask> awaited_lanes(const Warp& warp, const Group& group) const;
    bool release_lanes(Warp& warp);
    void resume(Warp& warp, LaneMask lanes);
    bool release_warps();
    void release_barrier(Word number);
    void note_unseen_wait(const Warp& warp, Index at);
    void give_up(TraceGap::Kind why, Index at);

    KernelSteps& steps_;
    const LaunchMemory& memory_;
    const Launch& launch_;
    Tally& tally_;
    std::vector<WarpValue> constants_;
    RaceFinder races_;
    Accesses accesses_;
    std::vector<Warp> warps_;
    std::map<Word, BlockBarrier> barriers_;
    std::set<std::pair<Index, Ways>> counted_detours_;
    Outputs outputs_{};
    std::uint64_t most_effort_ = 0;
    std::stop_token stop_;
    bool has_given_up_ = false;
};

}  // namespace warpbench::tracing
