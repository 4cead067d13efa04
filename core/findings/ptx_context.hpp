#pragma once

#include "findings/address_facts.hpp"

namespace warpbench {

/// Tells how much of a function's work an instruction is part of: which threads run it, and in what kind of loop.
class PtxContext {
public:
    /// `kernel` is null for a device function. `is_users_loop` tells a loop that the user wrote from a library's.
    PtxContext(const PtxCode& listed, const Function* kernel, const std::function<bool(const Loop&)>& is_users_loop);

    const PtxCode& code;
    const PtxValues values;
    const AddressFacts facts;

    /// Whether only a few threads of a block or a warp get there, as under `if (threadIdx.x == 0)`.
    bool is_for_few_threads(const PtxInstruction& instruction) const;
    /// Whether a loop of the user's repeats it. A loop over the grid does not count, because it only stands in for more
    /// threads, and nor does one that waits.
    bool is_repeated(const PtxInstruction& instruction) const;
    /// Whether `is_repeated` holds, and the loop that repeats the instruction has no other such loop inside it.
    bool is_repeated_most(const PtxInstruction& instruction) const;
    /// Whether most threads run it, and no other part of the function is likely to take nearly all the time.
    bool is_in_main_work(const PtxInstruction& instruction) const;
    /// Whether its innermost loop runs until another thread has written something.
    bool is_in_wait(const PtxInstruction& instruction) const;
    /// Whether every trip of its innermost loop runs it.
    bool runs_on_every_trip(const PtxInstruction& instruction) const;

private:
    /// A `work` loop is any loop of the user's that neither strides over the grid nor waits for another thread.
    enum class LoopKind : std::uint8_t { work, grid, wait, library };

    /// Returns the value that a predicate has in only a few threads. It is unset if that holds for neither value.
    std::optional<bool> value_for_few(std::string_view predicate, int depth) const;
    /// Whether only a few threads pass the guard or, if `passes` is false, only a few fail it.
    bool is_guard_for_few(std::string_view guard, bool passes) const;
    void find_blocks_for_all();
    bool waits(const Loop& loop) const;
    bool strides_over_grid(const Loop& loop) const;
    void weigh_regions();

    std::vector<bool> is_for_all_;  ///< For each basic block, whether more than a few threads get there.
    std::vector<LoopKind> loop_kinds_;
    /// The region of each basic block. A region is a `work` loop without the `work` loops inside it, and is numbered by
    /// the loop's index plus 1. Region 0 is the code that lies in no such loop.
    std::vector<std::size_t> regions_;
    std::vector<double> region_shares_;  ///< Each region's estimated share of the executed instructions.
};

}  // namespace warpbench
