#include "trace/arithmetic.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

std::size_t words_of(const Operands& in) {
    return in.has("64") || in.has("U64") || in.has("S64") ? 2 : 1;
}

bool decode_move(Operands& in) {
    if (!in.has_only("64 32 CLEAR")) return false;
    const bool is_pair = in.has("64") || (in.opcode.starts_with("CS2") && !in.has("32"));
    in.set_results(is_pair ? 2 : 1);
    in.add_integer(0, is_pair ? 2 : 1);
    if (is_pair) return compute<2>(in, [](Word low, Word high) { return Outcome{low, high}; });
    return compute<1>(in, [](Word a) { return a; });
}

bool decode_select(Operands& in) {
    if (!in.has_only("64")) return false;
    const std::size_t words = words_of(in);
    in.set_results(words);
    in.add_predicate(0, true);
    for (const std::size_t index : {0U, 1U}) {
        if (in.opcode == "FSEL") {
            in.add_real(index);
        } else {
            in.add_integer(index, words);
        }
        if (words == 1) in.add_number(0);
    }
    compute<5>(in, [](Word p, Word a, Word a_high, Word b, Word b_high) {
        return Outcome{p != 0 ? a : b, p != 0 ? a_high : b_high};
    });
    in.step.action = Action::select;
    return true;
}

bool decode_add(Operands& in) {
    if (!in.has_only("X 64 U32 S32")) return false;
    const std::size_t words = words_of(in);
    Word ones = 0;
    for (const std::size_t index : {0U, 1U, 2U}) ones += in.add_term(index, words);
    if (words == 2) {
        in.set_results(2);
        return !in.has("X") && compute<6>(in, [ones](Word a, Word ah, Word b, Word bh, Word c, Word ch) {
            return wide_outcome(join_words(a, ah) + join_words(b, bh) + join_words(c, ch) + ones);
        });
    }
    in.set_results(1, 2);
    in.add_predicate(0, false);
    in.add_predicate(1, false);
    if (!in.writes_predicate(0) && !in.writes_predicate(1))
        return compute<5>(in, [ones](Word a, Word b, Word c, Word p, Word q) { return a + b + c + p + q + ones; });
    // A sum of three terms may carry 0, 1 or 2. The instruction for the next word adds both predicates, so it does not
    // matter which of them takes a single carry.
    const bool has_two = in.writes_predicate(0) && in.writes_predicate(1);
    return compute<5>(in, [ones, has_two](Word a, Word b, Word c, Word p, Word q) {
        const Wide sum = Wide{a} + b + c + p + q + ones;
        const Word carries = high_word(sum);
        const Word taken_by_first = has_two ? 1U : 0U;
        return Outcome{low_word(sum), 0, carries > 0 ? 1U : 0U, carries > taken_by_first ? 1U : 0U};
    });
}

bool decode_multiply(Operands& in) {
    if (!in.has_only("MOV SHL IADD U32 X WIDE HI")) return false;
    const bool is_high = in.has("HI");
    const bool is_long = in.has("WIDE") || is_high;
    in.add_integer(0);
    in.add_integer(1);
    const Word one = in.add_term(2, is_long ? 2 : 1);
    in.add_predicate(0, false);
    if (!is_long) {
        in.set_results(1);
        return compute<4>(in, [one](Word a, Word b, Word c, Word carry) { return a * b + c + carry + one; });
    }
    in.set_results(is_high ? 1 : 2, 1);
    // A signed product is the unsigned one, with a correction of its upper word for each negative factor.
    const Word signs = in.has("U32") ? 0 : ~Word{0};
    const auto product_of = [signs](Word a, Word b) {
        const Word correction = (as_signed(a) < 0 ? b : 0) + (as_signed(b) < 0 ? a : 0);
        return Wide{a} * b - join_words(0, correction & signs);
    };
    if (!is_high && !in.writes_predicate(0)) {
        return compute<5>(in, [=](Word a, Word b, Word c, Word c_high, Word carry) {
            return wide_outcome(product_of(a, b) + join_words(c, c_high) + carry + one);
        });
    }
    return compute<5>(in, [=](Word a, Word b, Word c, Word c_high, Word carry) {
        const Wide product = product_of(a, b);
        const Wide partial = product + join_words(c, c_high);
        const Wide sum = partial + carry + one;
        return wide_outcome(is_high ? high_word(sum) : sum, partial < product || sum < partial ? 1 : 0);
    });
}

/// LEA shifts its first operand and adds the second. With .HI it does so for the upper word of a pair.
bool decode_shifted_add(Operands& in) {
    if (!in.has_only("HI X SX32") || in.value_count() < 3) return false;
    const bool is_high = in.has("HI");
    const bool extends = in.has("SX32");
    const bool is_negated = in.value(0).starts_with('-');
    if (is_negated && is_high) return false;
    const Word shift = in.number(in.value_count() - 1) % 32;
    // These are two statements, because the sources must be added in this order.
    Word ones = in.add_term(0);
    ones += in.add_term(1);
    if (is_high && !extends) {
        in.add_integer(2);
    } else {
        in.add_number(0);
    }
    in.add_predicate(0, false);
    in.set_results(1, 1);
    // The complement of a shifted value has ones where the shift brought in zeros.
    const Word filled = is_negated ? (Word{1} << shift) - 1 : 0;
    return compute<4>(in, [=](Word a, Word b, Word upper, Word carry) {
        const Wide shifted = (extends ? sign_extended(a) : join_words(a, upper)) << shift;
        const Wide sum = Wide{is_high ? high_word(shifted) : low_word(shifted) | filled} + b + carry + ones;
        return Outcome{low_word(sum), 0, high_word(sum) != 0 ? 1U : 0U};
    });
}

bool decode_compare(Operands& in) {
    const auto comparison = Comparison::of(in);
    if (!comparison || !in.has_only("LT LE GT GE EQ NE AND OR XOR U32 S32 U64 S64 EX")) return false;
    const std::size_t words = words_of(in);
    // Flipping the sign bits turns a signed order into an unsigned one.
    const Word flip = in.has("U32") || in.has("U64") ? 0 : 0x80000000U;
    in.set_results(0, 2);
    in.add_integer(0, words);
    in.add_integer(1, words);
    in.add_predicate(0, true);
    if (words == 2) {
        return !in.has("EX") && compute<5>(in, [test = *comparison, flip](Word a, Word ah, Word b, Word bh, Word p) {
            return test.joined(test.holds_for(relation_of(join_words(a, ah ^ flip), join_words(b, bh ^ flip))), p);
        });
    }
    in.add_predicate(1, false);
    return compute<4>(in, [test = *comparison, flip, extends = in.has("EX")](Word a, Word b, Word p, Word lower) {
        return test.joined(extends && a == b ? lower : test.holds_for(relation_of(a ^ flip, b ^ flip)), p);
    });
}

bool decode_wide_extreme(Operands& in) {
    // A second predicate that is not !PT brings in a comparison of lower words. That form is not modelled.
    const bool is_plain = in.predicate_count() == 1 || (in.predicate_count() == 2 && in.predicate(1).ends_with("!PT"));
    if (!in.has_only("U64 S64") || !is_plain || in.value_count() != 2) return false;
    in.set_results(2);
    in.add_integer(0, 2);
    in.add_integer(1, 2);
    in.add_predicate(0, true);
    return compute<5>(in, [flip = in.has("U64") ? 0 : 0x80000000U](Word a, Word ah, Word b, Word bh, Word least) {
        const bool is_less = join_words(a, ah ^ flip) < join_words(b, bh ^ flip);
        return is_less == (least != 0) ? Outcome{a, ah} : Outcome{b, bh};
    });
}

/// These instructions give the minimum when their predicate is set, and otherwise the maximum.
bool decode_extreme(Operands& in) {
    if (words_of(in) == 2) return decode_wide_extreme(in);
    if (!in.has_only("U32 S32 RELU") || in.predicate_count() != 1) return false;
    const bool adds = in.opcode == "VIADDMNMX";
    const bool has_three = adds || in.opcode == "VIMNMX3";
    const Word flip = in.has("U32") ? 0 : 0x80000000U;
    in.set_results(1);
    in.add_integer(0);
    in.add_integer(1);
    in.add_integer(2);
    in.add_predicate(0, true);
    return compute<4>(in, [=, clamps = in.has("RELU")](Word a, Word b, Word c, Word least) {
        const auto extreme = [=](Word x, Word y) { return ((x ^ flip) < (y ^ flip)) == (least != 0) ? x : y; };
        const Word of_two = adds ? a + b : extreme(a, b);
        const Word result = has_three ? extreme(of_two, c) : of_two;
        return clamps && as_signed(result) < 0 ? 0 : result;
    });
}

/// VABSDIFF gives |a - b| + c. IABS is the same with b and c missing, so that they count as 0.
bool decode_distance(Operands& in) {
    if (!in.has_only("U32")) return false;
    const Word flip = in.has("U32") ? 0 : 0x80000000U;
    in.set_results(1);
    for (const std::size_t index : {0U, 1U, 2U}) in.add_integer(index);
    return compute<3>(in, [flip](Word a, Word b, Word c) { return ((a ^ flip) < (b ^ flip) ? b - a : a - b) + c; });
}

bool decode_dot_product(Operands& in) {
    const auto modifiers = in.instruction.modifier_list();
    if (!in.has_only("4A U8 S8") || modifiers.size() != 3) return false;
    in.set_results(1);
    for (const std::size_t index : {0U, 1U, 2U}) in.add_integer(index);
    const Word a_bias = modifiers[1] == "S8" ? 0x80 : 0;
    const Word b_bias = modifiers[2] == "S8" ? 0x80 : 0;
    return compute<3>(in, [=](Word a, Word b, Word sum) {
        for (Word shift = 0; shift < 32; shift += 8)
            sum += (((a >> shift & 0xFFU) ^ a_bias) - a_bias) * (((b >> shift & 0xFFU) ^ b_bias) - b_bias);
        return sum;
    });
}

}  // namespace

std::optional<Comparison> Comparison::of(const Operands& operands) {
    // The index of each name is the mask of the `Relation` bits for which that comparison holds.
    constexpr std::array<std::string_view, 16> names{"F",   "LT",  "EQ",  "LE",  "GT",  "NE",  "GE",  "NUM",
                                                     "NAN", "LTU", "EQU", "LEU", "GTU", "NEU", "GEU", "T"};
    const auto* name = std::ranges::find_if(names, [&](std::string_view each) { return operands.has(each); });
    if (name == names.end()) return std::nullopt;
    Comparison comparison{static_cast<Word>(name - names.begin()), 0b1000};
    if (operands.has("OR")) comparison.table = 0b1110;
    if (operands.has("XOR")) comparison.table = 0b0110;
    return comparison;
}

bool decode_integer(Operands& operands) {
    static const std::map<std::string_view, bool (*)(Operands&)> decoders{
        {"MOV", decode_move},          {"MOV32I", decode_move},       {"S2R", decode_move},
        {"S2UR", decode_move},         {"CS2R", decode_move},         {"CS2UR", decode_move},
        {"BMOV", decode_move},         {"SEL", decode_select},        {"FSEL", decode_select},
        {"IADD", decode_add},          {"IADD3", decode_add},         {"VIADD", decode_add},
        {"IMAD", decode_multiply},     {"IMUL", decode_multiply},     {"LEA", decode_shifted_add},
        {"ISETP", decode_compare},     {"IMNMX", decode_extreme},     {"VIMNMX", decode_extreme},
        {"VIMNMX3", decode_extreme},   {"VIADDMNMX", decode_extreme}, {"IABS", decode_distance},
        {"VABSDIFF", decode_distance}, {"IDP", decode_dot_product},
    };
    const auto decoder = decoders.find(operands.opcode);
    return decoder != decoders.end() && decoder->second(operands);
}

}  // namespace warpbench::tracing
