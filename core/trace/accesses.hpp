#pragma once

#include "trace/races.hpp"
#include "trace/shared_values.hpp"
#include "trace/warp_stack.hpp"

namespace warpbench::tracing {

/// What one warp of the running block holds.
struct WarpState {
    Word number = 0;
    WarpValues values;
    WarpStack stack{};
    /// The trace does not know whether some lanes have exited. Values that came from those lanes may be wrong, so the
    /// warp's accesses prove no hazard.
    bool is_in_doubt = false;
};

/// Runs the loads, stores and atomics of a trace: it counts their traffic, and looks for hazards in their addresses.
class Accesses {
public:
    Accesses(const KernelSteps& steps, const LaunchMemory& memory, const Dimensions& block_size, Tally& tally,
             RaceFinder& races);

    void start_block(const Dimensions& block);
    SharedValues& shared_values() { return shared_values_; }
    void run(Index at, const Step& step, WarpState& warp, GuardedLanes lanes);

private:
    /// A warp's addresses, held as the first lane's address and each lane's distance from it, which is called its step.
    /// A lane that is not in `lanes` has a step of 0.
    struct Addresses {
        Wide first = 0;
        LaneMask lanes = 0;
        Lanes low_steps{};
        Lanes high_steps{};   ///< The upper words of the steps. They are set only if `is_far` is.
        bool is_far = false;  ///< The steps may need more than one word.

        Wide of(std::size_t lane) const;
        WarpAccess spelled_out(LaneMask wanted, Word bytes) const;
    };

    /// The lanes of an access that lead to one memory space, with their cost and their pattern. A part is used again
    /// when the same pattern recurs at another address.
    struct Part {
        MemorySpace space = MemorySpace::global;
        LaneMask lanes = 0;
        AccessCost cost{};
        std::int64_t lowest_step = 0;
        std::int64_t highest_step = 0;
        Word step_bits = 0;  ///< The OR of all steps, which shows how they are aligned.
        Word hash = 0;       ///< A hash of the lanes and their steps.
        KeptSteps kept{};
        /// All lanes were found to be within one array when the first lane had either of these addresses. The same
        /// holds for any address between them, so its bounds need no check.
        Wide lowest_sound = ~Wide{0};
        Wide highest_sound = 0;
    };

    /// The lanes whose addresses are known, and those among them whose values are followed in shared or local memory.
    struct LanesBySpace {
        LaneMask all = 0;
        LaneMask shared = 0;
        LaneMask local = 0;
    };

    /// An instruction usually repeats its last pattern at another address. Keeping that pattern saves working out its
    /// cost again.
    struct LastRun {
        Addresses addresses{};
        Addresses source{};
        std::vector<Part> parts{};
    };

    static LaneMask read_addresses(const AddressForm& form, const WarpValues& values, LaneMask lanes, Addresses& read);
    void cost_new_pattern(Index at, const AccessForm& form, const WarpState& warp, LastRun& run);
    Part part_of(const Addresses& addresses, LaneMask lanes, MemorySpace space) const;
    Location locate(MemorySpace space, Wide address) const;
    void count(Index at, const Part& part);
    void keep_sample(Index at, const AccessForm& form, const WarpState& warp, const Addresses& addresses,
                     const Part& part);
    void check_bounds(Index at, const AccessForm& form, const WarpState& warp, const Addresses& addresses, Part& part);
    void check_races(Index at, const Step& step, const WarpState& warp, Part& part);
    void move_values(const Step& step, WarpState& warp, GuardedLanes lanes, const LanesBySpace& known);

    const KernelSteps& steps_;
    const LaunchMemory& memory_;
    Dimensions block_size_;
    Tally& tally_;
    RaceFinder& races_;
    Dimensions block_{};
    std::vector<LastRun> last_runs_;
    SharedValues shared_values_;
    Addresses addresses_;  ///< The addresses of the access that is being run.
    Addresses source_;     ///< If that access is a copy, the addresses that it reads.
};

}  // namespace warpbench::tracing
