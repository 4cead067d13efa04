#include "trace/slice.hpp"

#include "trace/step.hpp"

#include <algorithm>
#include <bitset>

namespace warpbench::tracing {
namespace {

/// The whole stack counts as one more register, which no store overwrites.
constexpr std::size_t stack_bit = register_key_count;
using RegisterSet = std::bitset<register_key_count + 1>;

struct Effects {
    RegisterSet always_read;       ///< The trace needs these even if it needs none of the instruction's results.
    RegisterSet read_for_results;  ///< The trace needs these only if it needs a result.
    RegisterSet written;           ///< The instruction may write these.
    RegisterSet overwritten;       ///< The instruction is sure to write these.
};

void add_use(RegisterSet& set, const RegisterUse& use) {
    for (int i = 0; i < use.count; ++i) {
        if (const auto key = register_key({use.first.file, use.first.number + i})) set.set(*key);
    }
}

bool is_in_an_address(const Instruction& instruction, const RegisterUse& use) {
    return std::ranges::any_of(instruction.operands, [&use](std::string_view operand) {
        const bool holds_it = use.word.data() >= operand.data() && use.word.data() < operand.data() + operand.size();
        return holds_it && kind_of_operand(operand) == OperandKind::memory;
    });
}

Effects effects_of(const Instruction& instruction, StoredValues stored) {
    using enum InstructionClass;
    const InstructionClass kind = instruction.kind;
    const bool is_access = kind == global_memory || kind == shared_memory || kind == local_memory;
    // A trace keeps its own stack of calls, so it has no use for a return address.
    const bool steers = (kind == control && instruction.opcode != "RET") || kind == barrier;
    const bool stores_shared =
        instruction.opcode == "STS" || instruction.opcode == "ST" || instruction.opcode == "STSM";

    Effects effects;
    for (const RegisterUse& use : instruction.registers.uses) {
        if (use.written) continue;
        const bool decides_access =
            is_access && (use.first.file >= RegisterFile::predicate || is_in_an_address(instruction, use) ||
                          (stores_shared && stored == StoredValues::followed));
        // Any instruction but arithmetic has effects beyond its results, so the trace must know its guard.
        const bool decides_effect = !only_computes(kind) && !use.word.empty() && instruction.guard.ends_with(use.word);
        if (steers || decides_access || decides_effect) {
            add_use(effects.always_read, use);
        } else if (use.first.file >= RegisterFile::predicate ||
                   (kind != tensor && kind != texture && (!is_access || may_store_locally(instruction)))) {
            add_use(effects.read_for_results, use);
        }
    }
    for (const Register reg : written_registers(instruction)) add_use(effects.written, {reg});
    if (instruction.guard.empty() && instruction.registers.complete) effects.overwritten = effects.written;
    if (may_store_locally(instruction)) effects.written.set(stack_bit);
    if (instruction.opcode == "LDL" || instruction.opcode == "LD") effects.read_for_results.set(stack_bit);
    return effects;
}

}  // namespace

std::vector<Register> written_registers(const Instruction& instruction) {
    constexpr int widest_result = 4;
    constexpr int widest_tensor_result = 128;
    const bool is_modelled = instruction.registers.complete;
    // A texture instruction has two results, and nothing is known of an unknown one.
    const bool may_write_any =
        instruction.kind == InstructionClass::unknown || instruction.kind == InstructionClass::texture;
    std::vector<Register> written;
    for (const RegisterUse& use : instruction.registers.uses) {
        if (!use.written && !may_write_any) continue;
        int count = use.count;
        if (!is_modelled && use.first.file < RegisterFile::predicate)
            count = instruction.kind == InstructionClass::tensor ? widest_tensor_result : widest_result;
        for (int i = 0; i < count; ++i) written.push_back({use.first.file, use.first.number + i});
    }
    return written;
}

bool only_computes(InstructionClass kind) {
    return kind <= InstructionClass::uniform || kind == InstructionClass::constant_memory;
}

bool may_store_locally(const Instruction& instruction) {
    return instruction.opcode == "STL" || instruction.opcode == "ST";
}

std::vector<bool> find_needed_results(const FlowGraph& graph, StoredValues stored) {
    std::vector<Effects> effects;
    effects.reserve(graph.size());
    for (const FlowNode& node : graph.nodes()) effects.push_back(effects_of(*node.instruction, stored));

    std::vector<bool> is_needed(graph.size());
    std::vector<RegisterSet> live(graph.size());
    // Returns are not matched with calls: whatever is live after any call counts as live at every return.
    RegisterSet live_after_calls;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (Index at = graph.size(); at-- > 0;) {
            const FlowNode& node = graph[at];
            RegisterSet now;
            for (const Index next : node.successors) now |= live[next];
            if (!node.callees.empty() && (now & ~live_after_calls).any()) {
                live_after_calls |= now;
                has_changed = true;
            }
            for (const Index callee : node.callees) now |= live[callee];
            if (node.returns) now |= live_after_calls;

            if ((now & effects[at].written).any()) is_needed[at] = true;
            now &= ~effects[at].overwritten;
            now |= effects[at].always_read;
            if (is_needed[at]) now |= effects[at].read_for_results;
            if (now != live[at]) has_changed = true;
            live[at] = now;
        }
    }
    return is_needed;
}

}  // namespace warpbench::tracing
