#include "analysis/operand_widths.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

OperandWidths equal_widths(int width) {
    return {width, {width, width, width, width}};
}

/// Returns the widths of an instruction with one source. If it has more, each counts as one register, so that no read
/// is missed.
OperandWidths from_one_source(int result, int source) {
    return {result, {source, 1, 1, 1}};
}

OperandWidths unknown_widths() {
    return {.known = false};
}

bool has_any(const Statement& statement, std::initializer_list<std::string_view> modifiers) {
    return std::ranges::any_of(modifiers, [&](auto modifier) { return statement.has(modifier); });
}

bool is_64_bit(const Statement& statement) {
    return has_any(statement, {"64", "U64", "S64", "F64"});
}

OperandWidths conversion_widths(const Statement& statement) {
    auto op = statement.opcode;
    consume(op, "U");
    const int real = statement.has("F64") ? 2 : 1;
    const int whole = has_any(statement, {"U64", "S64"}) ? 2 : 1;
    if (op == "F2I") return from_one_source(whole, real);
    if (op == "I2F") return from_one_source(real, whole);
    if (op == "FRND") return equal_widths(real);
    // F2F and I2I name two floating or two integer types, and the result's type comes first.
    auto types = statement.modifier_list();
    std::erase_if(types, [](std::string_view m) { return m.empty() || !is_digit(m.back()); });
    if (types.size() != 2) return is_64_bit(statement) ? unknown_widths() : equal_widths(1);
    return from_one_source(types[0].ends_with("64") ? 2 : 1, types[1].ends_with("64") ? 2 : 1);
}

/// A matrix multiply takes A of m by k and B of k by n, and adds their product to a sum of m by n.
struct MatrixShape {
    int m = 0;
    int n = 0;
    int k = 0;
};

/// Reads a shape such as "16816" or "64x128x16".
std::optional<MatrixShape> matrix_shape(std::string_view text) {
    const auto number = [](std::string_view digits) { return int{parse_number<std::uint16_t>(digits).value_or(0)}; };
    if (const auto parts = split(text, 'x'); parts.size() == 3) {
        return MatrixShape{number(parts[0]), number(parts[1]), number(parts[2])};
    }
    if (consume(text, "168")) return MatrixShape{16, 8, number(text)};
    if (consume(text, "88")) return MatrixShape{8, 8, number(text)};
    return std::nullopt;
}

int matrix_input_bits(const Statement& statement) {
    switch (statement.opcode.front()) {
        case 'D':
            return 64;
        case 'H':
            return statement.has("TF32") ? 32 : 16;
        case 'B':
            return 1;
        default:
            return has_any(statement, {"S4", "U4"}) ? 4 : 8;
    }
}

int matrix_sum_bits(int input_bits, const std::vector<std::string_view>& modifiers) {
    if (input_bits == 64) return 64;
    return modifiers.size() > 1 && modifiers[1] == "F16" ? 16 : 32;
}

/// Each matrix is spread evenly over the threads of a warp, or of a group of four warps.
OperandWidths matrix_widths(const Statement& statement) {
    const auto modifiers = statement.modifier_list();
    if (modifiers.empty()) return unknown_widths();
    const auto shape = matrix_shape(modifiers.front());
    if (!shape || has_any(statement, {"SP", "SF"})) return unknown_widths();
    if (contains(statement.modifiers, ".STEP")) return equal_widths(2);
    const auto [m, n, k] = *shape;
    const bool group = statement.opcode.ends_with("GMMA");
    constexpr int longest_side = 256;
    if (std::max({m, n, k}) > longest_side) return unknown_widths();
    const int threads = group ? 128 : 32;
    const auto registers = [threads](int elements, int bits) {
        return std::clamp(elements * bits / (threads * 32), 1, 256);
    };
    const int input_bits = matrix_input_bits(statement);
    const int sum = registers(m * n, matrix_sum_bits(input_bits, modifiers));
    if (!group) return {sum, {registers(m * k, input_bits), registers(n * k, input_bits), sum, 1}};

    const int first_source = statement.operand(1).starts_with('R') ? registers(m * k, input_bits) : 1;
    // The widths count as unknown, because a warp group's multiply goes on using its registers until a later wait.
    return {.result = sum, .sources = {first_source, sum, sum, sum}, .known = false};
}

OperandWidths memory_widths(const Statement& statement, Target target) {
    const bool packs_two_values = target.has_bundled_instructions() && has_any(statement, {"CAS", "CAST"});
    if (packs_two_values || statement.has("256") || contains(statement.modifiers, "x")) return unknown_widths();
    return equal_widths(std::max(1, access_bytes(statement) / 4));
}

OperandWidths irregular_widths(const Statement& statement, Target target) {
    const auto op = statement.opcode;
    const int address = target.has_bundled_instructions() ? 1 : 2;
    if (op.starts_with("CS2")) return equal_widths(statement.has("32") ? 1 : address);
    if (op == "MATCH") return from_one_source(1, is_64_bit(statement) ? 2 : 1);
    return equal_widths(sass_opcode_facts(op).kind == InstructionClass::control ? address : 1);
}

}  // namespace

int access_bytes(const Statement& statement) {
    if (statement.opcode == "LDSM" || statement.opcode == "STSM") {
        if (statement.modifiers.ends_with(".4")) return 16;
        return statement.modifiers.ends_with(".2") ? 8 : 4;
    }
    if (statement.has("256")) return 32;
    if (statement.has("128")) return 16;
    if (is_64_bit(statement)) return 8;
    if (has_any(statement, {"U16", "S16"})) return 2;
    return has_any(statement, {"U8", "S8"}) ? 1 : 4;
}

OperandWidths operand_widths(const Statement& statement, OperandShape shape, Target target) {
    switch (shape) {
        case OperandShape::plain:
        case OperandShape::no_result:
            // MRG_H0 keeps the other half of its result, and so reads it.
            return statement.has("64") || contains(statement.modifiers, ".MRG_H") ? unknown_widths() : equal_widths(1);
        case OperandShape::sized:
        case OperandShape::compare:
            return equal_widths(is_64_bit(statement) || statement.opcode == "DSETP" ? 2 : 1);
        case OperandShape::pairs:
            return equal_widths(2);
        case OperandShape::convert:
            return conversion_widths(statement);
        case OperandShape::multiply:
            if (is_64_bit(statement)) return unknown_widths();
            if (target.has_bundled_instructions()) return equal_widths(1);
            return {statement.has("WIDE") ? 2 : 1, {1, 1, has_any(statement, {"WIDE", "HI"}) ? 2 : 1, 1}};
        case OperandShape::matrix:
            return matrix_widths(statement);
        case OperandShape::load:
        case OperandShape::store:
            return memory_widths(statement, target);
        case OperandShape::irregular:
            return irregular_widths(statement, target);
        case OperandShape::unmodelled:
            break;
    }
    return unknown_widths();
}

}  // namespace warpbench
