#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace warpbench {

/// What control flow needs to know of one PTX or SASS instruction. Instructions are known by their index.
struct FlowStep {
    std::vector<std::size_t> targets{};
    std::optional<std::size_t> callee{};  ///< the first instruction of a function in the same code
    bool falls_through = true;
    bool starts_function = false;
};

struct BasicBlock {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::size_t> successors{};
    std::vector<std::size_t> predecessors{};
    std::optional<std::size_t> loop{};  ///< the index of the innermost loop around it
    int call_depth = 0;                 ///< the number of loops around the deepest call of its function
};

struct Loop {
    std::size_t header = 0;             ///< the block where it is entered; the first, if there are several
    std::vector<std::size_t> blocks{};  ///< in order, with those of inner loops
    int depth = 1;
};

/// The basic blocks and loops of one section. A call does not end a block.
class ControlFlow {
public:
    ControlFlow() = default;
    explicit ControlFlow(std::span<const FlowStep> steps);

    const std::vector<BasicBlock>& blocks() const { return blocks_; }
    /// The loops are in the order of their headers.
    const std::vector<Loop>& loops() const { return loops_; }

    std::size_t block_of(std::size_t instruction) const { return block_of_[instruction]; }
    /// The number of loops around an instruction in its own function.
    int loop_depth(std::size_t instruction) const;
    /// The loop depth, plus the number of loops around the deepest call of the instruction's function.
    int depth_with_calls(std::size_t instruction) const;

    std::vector<std::size_t> instructions_of(const Loop& loop) const;
    /// Returns the loop's last branch back to its header.
    std::size_t closing_branch(const Loop& loop) const;

private:
    void find_blocks(std::span<const FlowStep> steps);
    void find_loops();
    void follow_calls(std::span<const FlowStep> steps);

    std::vector<BasicBlock> blocks_;
    std::vector<Loop> loops_;
    std::vector<std::size_t> block_of_;
};

}  // namespace warpbench
