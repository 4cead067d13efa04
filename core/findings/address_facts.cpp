#include "findings/address_facts.hpp"

#include "parse/names.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace warpbench {
namespace {

constexpr int assumed_zero_bits = 4;

AddressFact either(const AddressFact& a, const AddressFact& b) {
    return {std::min(a.zero_bits, b.zero_bits), a.per_thread || b.per_thread, a.root.empty() ? b.root : a.root};
}

/// Whether the parameter that an operand such as [name_param_2] names is a pointer in the kernel's signature.
bool is_declared_pointer(const Function& kernel, std::string_view operand) {
    const std::string signature = source_name(kernel.stable_name);
    const auto types = split(after(after(signature, without_origin(kernel.short_name)), "("), ',');
    const auto index = parse_number<std::size_t>(after(ptx_address(operand).first, kernel.name + "_param_"));
    if (!index || *index >= types.size() || types.size() != kernel.parameter_bytes.size()) return false;
    return before(types[*index], ")").ends_with('*');
}

}  // namespace

AddressFacts::AddressFacts(const PtxCode& code, const Function* kernel) {
    if (kernel != nullptr) find_pointer_parameters(code, *kernel);
    for (const auto& instruction : code.instructions) {
        for (const auto name : instruction.results()) facts_[name] = {};
    }
    // Each fact starts as the best that could hold and is weakened until nothing changes. Going in this direction is
    // what finds the alignment of a loop's counter.
    bool changed = true;
    while (changed) {
        changed = false;
        for (const auto& instruction : code.instructions) {
            for (const auto name : instruction.results()) {
                AddressFact& fact = facts_[name];
                const AddressFact weakened = either(fact, result_of(instruction));
                if (weakened != fact) changed = true;
                fact = weakened;
            }
        }
    }
}

void AddressFacts::find_pointer_parameters(const PtxCode& code, const Function& kernel) {
    std::unordered_map<std::string_view, std::string_view> other_parameters;
    for (const auto& instruction : code.instructions) {
        if (instruction.opcode == "ld" && instruction.has("param")) {
            const auto parameter = instruction.operand(1);
            if (is_declared_pointer(kernel, parameter)) {
                pointers_[instruction.operand(0)] = parameter;
            } else {
                other_parameters[instruction.operand(0)] = parameter;
            }
        } else if (instruction.opcode == "cvta") {
            // A pointer inside a struct, or one of an extern "C" kernel, shows itself only by how it is used.
            const auto converted = other_parameters.find(instruction.operand(1));
            if (converted != other_parameters.end()) pointers_.insert(*converted);
        }
    }
}

AddressFact AddressFacts::of(std::string_view operand) const {
    if (const auto known = facts_.find(operand); known != facts_.end()) return known->second;
    if (const auto number = ptx_integer(operand)) return {std::countr_zero(static_cast<std::uint64_t>(*number))};
    if (operand.starts_with('%'))
        return {.zero_bits = 0, .per_thread = operand.starts_with("%tid") || operand.starts_with("%lane")};
    const bool is_symbol =
        !operand.empty() && (is_letter(operand.front()) || operand.front() == '_') && operand != "WARP_SZ";
    if (is_symbol) return {.zero_bits = assumed_zero_bits, .root = operand};
    return {.zero_bits = 0};
}

AddressFact AddressFacts::result_of(const PtxInstruction& instruction) const {
    const auto op = instruction.opcode;
    if (const auto pointer = pointers_.find(instruction.operand(0)); pointer != pointers_.end() && op == "ld") {
        return {.zero_bits = assumed_zero_bits, .root = pointer->second};
    }
    AddressFact result{.zero_bits = 0};
    for (const auto name : instruction.sources()) result.per_thread = result.per_thread || of(name).per_thread;
    if (instruction.has("f32") || instruction.has("f64") || instruction.has("hi") || instruction.results().size() != 1)
        return result;

    const AddressFact a = of(instruction.operand(1));
    const AddressFact b = of(instruction.operand(2));
    if (op == "mov" || op == "cvt" || op == "cvta" || op == "neg")
        return instruction.operand(1).starts_with('{') ? result : a;
    if (op == "add" || op == "sub" || op == "or" || op == "xor" || op == "selp" || op == "min" || op == "max") {
        result = either(either(a, b), {.per_thread = result.per_thread});
    }
    if (op == "mul" || op == "mad") result.zero_bits = std::min(64, a.zero_bits + b.zero_bits);
    if (op == "mad") result = either(result, of(instruction.operand(3)));
    if (op == "and") result.zero_bits = std::max(a.zero_bits, b.zero_bits);
    if (op == "shl")
        result.zero_bits = static_cast<int>(
            std::clamp<std::int64_t>(a.zero_bits + ptx_integer(instruction.operand(2)).value_or(0), 0, 64));
    return result;
}

}  // namespace warpbench
