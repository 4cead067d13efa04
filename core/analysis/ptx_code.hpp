#pragma once

#include "analysis/opcode_table.hpp"
#include "analysis/outline.hpp"
#include "parse/listing/statement.hpp"
#include "support/text.hpp"

#include <deque>

namespace warpbench {

struct PtxInstruction : Statement {
    const ListingRow* row = nullptr;

    /// The class as far as the opcode and its types tell. It is ptxas that decides which unit does the work.
    InstructionClass kind() const;
    /// The registers in its first operand, unless it has no result.
    std::vector<std::string_view> results() const;
    /// The registers in its other operands.
    std::vector<std::string_view> sources() const;
    /// The function that a call names; empty for anything else.
    std::string_view callee() const;
    /// The first operand in brackets; empty if there is none.
    std::string_view memory_operand() const;
    bool reads_memory() const { return is_one_of(opcode, {"ld", "ldu", "atom", "ldmatrix", "tex", "suld"}); }
    /// Whether it is a load or a store that the compiler must leave as it is written.
    bool is_ordered_access() const;
    /// Whether it is a load or a store that names no space, so that the address decides.
    bool is_generic_access() const;
};

/// What __launch_bounds__ and __maxnreg__ leave in a kernel's header. A bound that is not stated is 0.
struct LaunchBounds {
    int max_threads = 0;
    int required_threads = 0;
    int min_blocks = 0;
    int max_registers = 0;

    int threads() const { return required_threads != 0 ? required_threads : max_threads; }
};

/// One function of a PTX listing as data. It points into the section.
class PtxCode {
public:
    explicit PtxCode(const ListingSection& listed);
    PtxCode(const PtxCode&) = delete;
    PtxCode& operator=(const PtxCode&) = delete;

    const ListingSection* section;
    std::vector<PtxInstruction> instructions;
    Outline outline;
    LaunchBounds bounds;
    std::int64_t local_bytes = 0;  ///< its variables in local memory

    // The functions below must be given an element of `instructions`, and not a copy of one.
    std::size_t index_of(const PtxInstruction& instruction) const {
        return static_cast<std::size_t>(&instruction - instructions.data());
    }
    std::size_t block_of(const PtxInstruction& instruction) const {
        return outline.flow.block_of(index_of(instruction));
    }
    bool is_in(const PtxInstruction& instruction, const Loop& loop) const {
        return std::ranges::binary_search(loop.blocks, block_of(instruction));
    }
    /// Returns the innermost loop around an instruction, or null if there is none.
    const Loop* loop_of(const PtxInstruction& instruction) const;

private:
    void read_rows();
    bool consume_label(std::string_view& text, std::size_t row);
    void read_statement(std::string_view text, std::size_t row);
    void read_directive(std::string_view text);
    FlowStep step_of(const PtxInstruction& instruction) const;

    std::deque<std::string> texts_;  ///< the statements that span several rows, joined
};

/// Whether a character can be part of a PTX register, label or symbol.
constexpr bool is_ptx_symbol_char(char c) {
    return is_word_char(c) || c == '$' || c == '%';
}

/// Returns the register or symbol of an operand such as [%rd4+16], and its offset.
std::pair<std::string_view, std::int64_t> ptx_address(std::string_view operand);
std::optional<std::int64_t> ptx_integer(std::string_view operand);

}  // namespace warpbench
