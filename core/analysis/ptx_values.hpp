#pragma once

#include "analysis/ptx_code.hpp"

#include <functional>
#include <unordered_map>

namespace warpbench {

using PtxTest = std::function<bool(const PtxInstruction&)>;
using PtxInstructions = std::vector<const PtxInstruction*>;

/// An integer as a constant plus multiples of values that cannot be taken apart. Overflow is assumed not to happen.
struct LinearForm {
    /// A register or symbol, or the product of two. The second is empty if there is only one.
    using Term = std::pair<std::string_view, std::string_view>;

    std::map<Term, std::int64_t> terms{};
    std::int64_t constant = 0;

    auto operator<=>(const LinearForm&) const = default;
};

/// Says where the values of a PTX function come from. It ignores the order of the instructions, which is exact for the
/// many registers that are written only once.
class PtxValues {
public:
    explicit PtxValues(const PtxCode& code);

    std::span<const PtxInstruction* const> definitions(std::string_view name) const;
    /// Returns null unless exactly one instruction writes the register.
    const PtxInstruction* only_definition(std::string_view name) const;
    /// Returns the operand that this one is a copy of, or else the operand itself.
    std::string_view original(std::string_view operand) const;
    /// Returns the value of a floating-point constant, or of a copy of one.
    std::optional<double> real_constant(std::string_view operand) const;
    /// Returns the instructions that an operand's value comes from, the nearest first. An instruction that passes
    /// `is_last` is included, but not followed further.
    PtxInstructions slice(std::string_view operand, const PtxTest& is_last) const;
    /// Whether a value is the same on every trip of a loop. A value that is loaded inside the loop counts as changing.
    bool is_invariant(std::string_view operand, const Loop& loop) const;
    /// Returns the address that a load, a store or an atomic uses.
    LinearForm address_of(const PtxInstruction& access) const;

private:
    LinearForm form_of(std::string_view operand, int depth) const;
    std::optional<LinearForm> form_of_result(const PtxInstruction& instruction, int depth) const;

    const PtxCode& code_;
    std::unordered_map<std::string_view, PtxInstructions> definitions_;
    mutable std::unordered_map<std::string_view, LinearForm> forms_;
};

}  // namespace warpbench
