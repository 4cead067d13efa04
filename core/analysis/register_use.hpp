#pragma once

#include "analysis/opcode_table.hpp"
#include "model/listing.hpp"
#include "model/target.hpp"
#include "parse/listing/statement.hpp"

#include <optional>

namespace warpbench {

enum class RegisterFile : std::uint8_t { general, uniform, predicate, uniform_predicate, carry };

struct Register {
    RegisterFile file = RegisterFile::general;
    int number = 0;

    /// Reads "R4", "UR4", "P0" or "UP0". Returns nothing for RZ and PT, which are constants.
    static std::optional<Register> parse(std::string_view word);
    std::string name() const;
    auto operator<=>(const Register&) const = default;
};

/// A run of registers that an instruction reads or writes.
struct RegisterUse {
    Register first;
    int count = 1;
    bool written = false;
    std::string_view word{};  ///< where the instruction names it; empty for one that is implied

    bool covers(Register other) const {
        return other.file == first.file && other.number >= first.number && other.number < first.number + count;
    }
};

struct RegisterUses {
    std::vector<RegisterUse> uses;  ///< the guard's first, then in the order of the operands
    bool complete = true;           ///< If false, `uses` may lack registers, and each `written` is a guess.
};

/// Returns how many operands an instruction writes. They are its first operands: any predicates, then one register,
/// and then the predicates right after that register, such as a carry.
std::size_t result_count(const Statement& statement, OperandShape shape);

RegisterUses register_uses(const Statement& statement, OperandShape shape, const ListingRow& row, Target target);

}  // namespace warpbench
