#include "findings/address_facts.hpp"

#include "names/names.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace warpbench {
namespace {

constexpr int assumed_zero_bits = 4;

constexpr int hoped_parameter_bits = 3;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};

/// Returns what holds for a value that may be either of two. The same holds for their sum.
AddressFact either(const AddressFact& a, const AddressFact& b) {
    return {std::min(a.zero_bits, b.zero_bits), a.per_thread || b.per_thread,
            a.root.empty() ? b.root : a.root,   std::min(a.hoped_zero_bits, b.hoped_zero_bits),
            a.lane_bits | b.lane_bits,          a.has_grid_size || b.has_grid_size};
}

AddressFact times(AddressFact a, const AddressFact& b) {
    a.zero_bits = std::min(64, a.zero_bits + b.zero_bits);
    a.hoped_zero_bits = std::min(64, a.hoped_zero_bits + b.hoped_zero_bits);
    a.per_thread = a.per_thread || b.per_thread;
    return a;
}

AddressFact of_number(std::int64_t number) {
    return {std::countr_zero(static_cast<std::uint64_t>(number))};
}

/// Returns the lane bits of a product with a constant. Only the constant's highest bit counts, so that the number of
/// lane bits stays near the logarithm of the number of different values.
std::uint64_t bits_times(std::uint64_t bits, std::int64_t factor) {
    if (factor == 0) return 0;
    const auto size = static_cast<std::uint64_t>(factor);
    return bits << (std::bit_width(factor < 0 ? ~size + 1 : size) - 1);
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

AddressFacts::AddressFacts(const PtxCode& code, const Function* kernel) : is_kernel_(kernel != nullptr) {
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
    if (const auto number = ptx_integer(operand)) return of_number(*number);
    if (operand.starts_with('%')) {
        constexpr std::uint64_t lane_number = 31;
        return {.zero_bits = 0,
                .per_thread = operand.starts_with("%tid") || operand.starts_with("%lane"),
                .lane_bits = operand == "%tid.x" || operand == "%laneid" ? lane_number : 0,
                .has_grid_size = operand.starts_with("%nctaid")};
    }
    const bool is_symbol =
        !operand.empty() && (is_letter(operand.front()) || operand.front() == '_') && operand != "WARP_SZ";
    if (is_symbol) return {.zero_bits = assumed_zero_bits, .root = operand};
    return {.zero_bits = 0};
}

AddressFact AddressFacts::of_terms(const LinearForm& form) const {
    AddressFact sum;
    for (const auto& [term, factor] : form.terms) {
        AddressFact product = times(of(term.first), of_number(factor));
        if (!term.second.empty()) product = times(product, of(term.second));
        sum = either(sum, product);
    }
    return sum;
}

AddressFact AddressFacts::result_of(const PtxInstruction& instruction) const {
    const auto op = instruction.opcode;
    if (const auto pointer = pointers_.find(instruction.operand(0)); pointer != pointers_.end() && op == "ld") {
        return {.zero_bits = assumed_zero_bits, .root = pointer->second};
    }
    AddressFact result{.zero_bits = 0, .lane_bits = lane_bits_of(instruction)};
    for (const auto name : instruction.sources()) {
        const AddressFact source = of(name);
        result.per_thread = result.per_thread || source.per_thread;
        result.has_grid_size = result.has_grid_size || source.has_grid_size;
    }
    if (instruction.has("f32") || instruction.has("f64") || instruction.has("hi") ||
        instruction.results().size() != 1 || instruction.operand(1).starts_with('{'))
        return result;

    const AddressFact a = of(instruction.operand(1));
    const AddressFact b = of(instruction.operand(2));
    AddressFact aligned{.zero_bits = 0};
    if (op == "ld" && instruction.has("param") && is_kernel_) {
        aligned.hoped_zero_bits = hoped_parameter_bits;
    } else if (is_one_of(op, {"mov", "cvt", "cvta", "neg"})) {
        aligned = a;
    } else if (is_one_of(op, {"add", "sub", "or", "xor", "selp", "min", "max"})) {
        aligned = either(a, b);
    } else if (op == "mul" || op == "mad") {
        aligned = times(a, b);
        aligned.root = {};
        if (op == "mad") aligned = either(aligned, of(instruction.operand(3)));
    } else if (op == "and") {
        aligned.zero_bits = std::max(a.zero_bits, b.zero_bits);
        aligned.hoped_zero_bits = std::max(a.hoped_zero_bits, b.hoped_zero_bits);
    } else if (op == "shl") {
        const auto shift = std::clamp<std::int64_t>(ptx_integer(instruction.operand(2)).value_or(0), 0, 64);
        aligned = times(a, {.zero_bits = static_cast<int>(shift)});
        aligned.root = {};
    }
    result.zero_bits = aligned.zero_bits;
    result.hoped_zero_bits = aligned.hoped_zero_bits;
    result.root = aligned.root;
    return result;
}

std::uint64_t AddressFacts::lane_bits_of(const PtxInstruction& instruction) const {
    const auto op = instruction.opcode;
    const std::uint64_t a = of(instruction.operand(1)).lane_bits;
    const std::uint64_t b = of(instruction.operand(2)).lane_bits;
    const auto constant = ptx_integer(instruction.operand(2));
    // A quotient is the same for many neighbouring lanes, as when an index is divided to find a pixel's channel.
    if (is_one_of(op, {"vote", "redux"}) || (b == 0 && (op == "div" || instruction.has("hi")) && a != all_bits))
        return 0;
    if (op == "shfl" && instruction.has("idx") && b == 0) return 0;
    std::uint64_t any = a | b;
    for (const auto name : instruction.sources()) any |= of(name).lane_bits;
    if (any == 0 || is_one_of(op, {"mov", "cvt", "cvta", "add", "sub", "or", "xor", "min", "max"})) return any;
    if (op == "setp") return 1;
    if (op == "selp") return any;
    if (constant && op == "and") return a & static_cast<std::uint64_t>(*constant);
    if (constant && op == "shl") return a << (*constant & 63);
    if (constant && (op == "shr" || op == "bfe")) return a >> (*constant & 63);
    if (op != "mul" && op != "mad") return all_bits;
    const std::uint64_t product = constant ? bits_times(a, *constant) : a | b;
    return product | of(instruction.operand(3)).lane_bits;
}

}  // namespace warpbench
