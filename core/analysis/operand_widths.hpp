#pragma once

#include "analysis/opcode_table.hpp"
#include "model/target.hpp"
#include "parse/listing/statement.hpp"

namespace warpbench {

/// SASS names only the first register of a pair or a quad. These are the numbers of registers that operands span.
struct OperandWidths {
    int result = 1;
    std::array<int, 4> sources{1, 1, 1, 1};  ///< not counting predicates; the last stands for all further ones
    bool known = true;

    int source(std::size_t index) const { return sources.at(std::min(index, sources.size() - 1)); }
};

OperandWidths operand_widths(const Statement& statement, OperandShape shape, Target target);

/// The bytes that a SASS load, store or atomic moves for each thread.
int access_bytes(const Statement& statement);

}  // namespace warpbench
