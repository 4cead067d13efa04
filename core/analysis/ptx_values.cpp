#include "analysis/ptx_values.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace warpbench {
namespace {

/// The arithmetic wraps, so that no constant in the PTX can make it overflow.
std::int64_t wrapping_mad(std::int64_t a, std::int64_t b, std::int64_t c) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b) +
                                     static_cast<std::uint64_t>(c));
}

LinearForm plus_multiple(LinearForm sum, const LinearForm& added, std::int64_t factor) {
    for (const auto& [term, times] : added.terms) sum.terms[term] = wrapping_mad(times, factor, sum.terms[term]);
    std::erase_if(sum.terms, [](const auto& term) { return term.second == 0; });
    sum.constant = wrapping_mad(added.constant, factor, sum.constant);
    return sum;
}

/// Whether an `or` with `bits` is the same as adding them. It is when those low bits of `form` are always 0.
bool has_room_for(const LinearForm& form, std::int64_t bits) {
    const auto next_power = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint16_t>(bits) + 1U));
    return bits >= 0 && bits < next_power && form.constant % next_power == 0 &&
           std::ranges::all_of(form.terms, [next_power](const auto& term) { return term.second % next_power == 0; });
}

}  // namespace

PtxValues::PtxValues(const PtxCode& code) : code_(code) {
    for (const PtxInstruction& instruction : code.instructions) {
        for (const auto name : instruction.results()) definitions_[name].push_back(&instruction);
    }
}

std::span<const PtxInstruction* const> PtxValues::definitions(std::string_view name) const {
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) return {};
    return found->second;
}

const PtxInstruction* PtxValues::only_definition(std::string_view name) const {
    const auto all = definitions(name);
    return all.size() == 1 ? all.front() : nullptr;
}

std::string_view PtxValues::original(std::string_view operand) const {
    constexpr int most_copies = 4;
    for (int copies = 0; copies < most_copies; ++copies) {
        const PtxInstruction* definition = only_definition(operand);
        if (definition == nullptr || !is_one_of(definition->opcode, {"mov", "cvt"}) ||
            definition->operand(0) != operand)
            break;
        operand = definition->operand(1);
    }
    return operand;
}

std::optional<double> PtxValues::real_constant(std::string_view operand) const {
    operand = original(operand);
    if (consume(operand, "0f")) {
        if (const auto bits = parse_number<std::uint32_t>(operand, 16)) return std::bit_cast<float>(*bits);
    } else if (consume(operand, "0d")) {
        if (const auto bits = parse_number<std::uint64_t>(operand, 16)) return std::bit_cast<double>(*bits);
    }
    return std::nullopt;
}

PtxInstructions PtxValues::slice(std::string_view operand, const PtxTest& is_last) const {
    PtxInstructions found;
    std::unordered_set<std::string_view> seen;
    const auto add = [&](std::string_view name) {
        if (seen.insert(name).second) std::ranges::copy(definitions(name), std::back_inserter(found));
    };
    add(operand);
    // The list grows while it is read.
    for (std::size_t read = 0; read < found.size();) {
        const PtxInstruction& step = *found[read++];
        if (is_last(step)) continue;
        for (const auto name : step.sources()) add(name);
    }
    return found;
}

bool PtxValues::is_invariant(std::string_view operand, const Loop& loop) const {
    const auto is_outside = [&](const PtxInstruction& instruction) { return !code_.is_in(instruction, loop); };
    return std::ranges::all_of(slice(operand, is_outside), [&](const PtxInstruction* instruction) {
        if (is_outside(*instruction)) return true;
        const bool may_change = instruction->reads_memory() || instruction->kind() == InstructionClass::warp;
        return !may_change && only_definition(instruction->results().front()) != nullptr;
    });
}

LinearForm PtxValues::address_of(const PtxInstruction& access) const {
    const auto [base, offset] = ptx_address(access.memory_operand());
    return plus_multiple({.constant = offset}, form_of(base, 0), 1);
}

LinearForm PtxValues::form_of(std::string_view operand, int depth) const {
    constexpr int deepest = 24;
    constexpr std::size_t most_terms = 8;
    if (const auto number = ptx_integer(operand)) return {.constant = *number};
    if (const auto known = forms_.find(operand); known != forms_.end()) return known->second;
    const PtxInstruction* definition = depth < deepest ? only_definition(operand) : nullptr;
    auto form = definition != nullptr ? form_of_result(*definition, depth + 1) : std::nullopt;
    // An operand that cannot be taken apart is a term of its own.
    if (!form || form->terms.size() > most_terms) form = LinearForm{.terms = {{{operand, ""}, 1}}};
    forms_.insert_or_assign(operand, *form);
    return *form;
}

std::optional<LinearForm> PtxValues::form_of_result(const PtxInstruction& instruction, int depth) const {
    const auto op = instruction.opcode;
    if (!is_one_of(op, {"mov", "cvt", "cvta", "add", "sub", "or", "shl", "mul", "mad"}) || instruction.has("hi") ||
        contains(instruction.modifiers, ".f") || contains(instruction.row->text, "{") || !instruction.guard.empty())
        return std::nullopt;
    LinearForm a = form_of(instruction.operand(1), depth);
    if (is_one_of(op, {"mov", "cvt", "cvta"})) return a;
    const LinearForm b = form_of(instruction.operand(2), depth);
    if (op == "add" || (op == "or" && b.terms.empty() && has_room_for(a, b.constant))) return plus_multiple(a, b, 1);
    if (op == "sub") return plus_multiple(a, b, -1);
    if (op == "shl" && b.terms.empty() && b.constant >= 0 && b.constant < 32)
        return plus_multiple({}, a, std::int64_t{1} << b.constant);
    if (op != "mul" && op != "mad") return std::nullopt;
    const LinearForm addend = op == "mad" ? form_of(instruction.operand(3), depth) : LinearForm{};
    if (b.terms.empty()) return plus_multiple(addend, a, b.constant);
    if (a.terms.empty()) return plus_multiple(addend, b, a.constant);
    return plus_multiple(addend, {.terms = {{{instruction.operand(1), instruction.operand(2)}, 1}}}, 1);
}

}  // namespace warpbench
