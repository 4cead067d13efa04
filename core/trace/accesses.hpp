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
    /// Some of its lanes may or may not have exited, so what the others get from them is no proof of anything.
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
    /// A warp's addresses, as the first lane's and the differences from it. Unused lanes have none.
    struct Addresses {
        Wide first = 0;
        LaneMask lanes = 0;
        Lanes low_steps{};
        Lanes high_steps{};  ///< They are set only if `is_far` is.
        bool is_far = false;

        Wide of(std::size_t lane) const;
        WarpAccess spelled_out(LaneMask wanted, Word bytes) const;
    };

    /// What the lanes of an access that lead to one space and array come to, wherever the first of them lies.
    struct Part {
        MemorySpace space = MemorySpace::global;
        LaneMask lanes = 0;
        AccessCost cost{};
        std::int64_t lowest_step = 0;
        std::int64_t highest_step = 0;
        Word step_bits = 0;  ///< all the bits that any step has
        Word hash = 0;
        KeptSteps kept{};
        /// With the first lane at either of these addresses, all were within one array. So they are at any between.
        Wide lowest_sound = ~Wide{0};
        Wide highest_sound = 0;
    };

    /// The lanes whose addresses are known.
    struct LanesBySpace {
        LaneMask all = 0;
        LaneMask shared = 0;
        LaneMask local = 0;
    };

    /// An instruction mostly repeats its last pattern at another address, and its cost is then not worked out again.
    struct LastRun {
        Addresses addresses{};
        Addresses source{};
        std::vector<Part> parts{};
    };

    static LaneMask read_addresses(const AddressForm& form, const WarpValues& values, LaneMask lanes, Addresses& read);
    void work_out(Index at, const AccessForm& form, const WarpState& warp, LastRun& run);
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
    Addresses addresses_;
    Addresses source_;
};

}  // namespace warpbench::tracing
