#pragma once

#include "analysis/sass_code.hpp"
#include "trace/slots.hpp"

namespace warpbench::tracing {

/// Reads one instruction's operands into a step. Its value operands and its predicate operands are each numbered from
/// 0, and the operands that it writes are not among them.
class Operands {
public:
    Operands(const Instruction& read, Slots& slots, Step& into);

    const Instruction& instruction;
    Step& step;
    /// The opcode, without the leading U of a uniform instruction: UIADD3 becomes IADD3.
    std::string_view opcode;

    bool has(std::string_view modifier) const { return instruction.has(modifier); }
    /// Whether the instruction has no modifiers but these, which are separated by spaces. An unlisted modifier may
    /// change what the instruction does.
    bool has_only(std::string_view modifiers) const;
    /// It is false once an operand has had a form that is not understood.
    bool is_understood() const { return is_understood_; }
    std::size_t value_count() const { return values_.size(); }
    std::size_t predicate_count() const { return predicates_.size(); }
    std::string_view value(std::size_t index) const { return index < values_.size() ? values_[index] : "RZ"; }
    std::string_view predicate(std::size_t index) const { return index < predicates_.size() ? predicates_[index] : ""; }
    bool writes_predicate(std::size_t index) const;
    /// Returns an operand that must be a number in the instruction.
    Word number(std::size_t index);

    /// These add the words of an operand to the step's sources. An operand that is missing counts as 0.
    void add_integer(std::size_t index, std::size_t words = 1);
    /// Adds a term of a sum. A negated term is added as its complement, so that carries come out as on the GPU. It then
    /// returns 1, which the caller must add to the sum, and otherwise 0.
    Word add_term(std::size_t index, std::size_t words = 1);
    void add_real(std::size_t index, std::size_t words = 1);
    void add_predicate(std::size_t index, bool if_missing);
    void add_number(Word value);

    /// Sets the results of arithmetic. Any further predicate that the instruction writes becomes unknown.
    void set_results(std::size_t words, std::size_t predicates = 0);
    /// Sets the results to the registers that a load fills.
    void set_loaded(std::size_t words);

    Source predicate_source(std::string_view text);
    AddressForm address(std::string_view operand, bool is_wide);
    /// Sets the step's bank and offset from `c[bank][register + offset]`, and adds the register as a source.
    void add_constant_address(std::size_t index);
    Slots& slots() { return slots_; }

private:
    Slot word_of(std::string_view bare, std::size_t word);
    Slot result_slot(std::string_view text, std::size_t word);

    Slots& slots_;
    std::string_view result_;
    std::vector<std::string_view> result_predicates_;
    std::vector<std::string_view> values_;
    std::vector<std::string_view> predicates_;
    bool is_understood_ = true;
};

}  // namespace warpbench::tracing
