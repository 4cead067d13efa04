#include "trace/arithmetic.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

/// Applies the truth table of LOP3 to each bit of the three words.
constexpr Word look_up_bits(Word table, Word a, Word b, Word c) {
    const auto row = [table](Word number) { return 0 - (table >> number & 1U); };
    const auto pick = [](Word by, Word if_set, Word if_clear) { return (by & if_set) | (~by & if_clear); };
    return pick(a, pick(b, pick(c, row(7), row(6)), pick(c, row(5), row(4))),
                pick(b, pick(c, row(3), row(2)), pick(c, row(1), row(0))));
}

constexpr Word lowest_bits(Word count) {
    return low_word((Wide{1} << std::min<Word>(count, 32)) - 1);
}

void add_integers(Operands& in, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) in.add_integer(index);
    in.set_results(1);
}

bool decode_logic(Operands& in) {
    if (!in.has_only("LUT") || !in.predicate(0).starts_with('!') || !in.predicate(0).ends_with("PT")) return false;
    for (const std::size_t index : {0U, 1U, 2U}) in.add_integer(index);
    in.set_results(1, 1);
    return compute<3>(in, [table = in.number(3)](Word a, Word b, Word c) {
        const Word result = look_up_bits(table, a, b, c);
        return Outcome{result, 0, result != 0 ? 1U : 0U};
    });
}

bool decode_predicate_logic(Operands& in) {
    if (!in.has_only("LUT") || in.predicate_count() != 3) return false;
    for (const std::size_t index : {0U, 1U, 2U}) in.add_predicate(index, true);
    in.set_results(0, 1);
    return compute<3>(in, [table = in.number(0)](Word a, Word b, Word c) {
        return Outcome{.first_predicate = look_up_bits(table, a, b, c) & 1U};
    });
}

/// SHF shifts the pair of its third and first operands, and gives one word of the result.
bool decode_funnel_shift(Operands& in) {
    if (!in.has_only("L R W HI U32 S32 U64 S64")) return false;
    const Word width = in.has("U64") || in.has("S64") ? 64 : 32;
    const bool is_signed = in.has("S32") || in.has("S64");
    add_integers(in, 3);
    return compute<3>(
        in, [=, wraps = in.has("W"), is_left = in.has("L"), is_high = in.has("HI")](Word low, Word by, Word high) {
            const Word shift = wraps ? by & (width - 1) : std::min(by, width);
            const Wide pair = join_words(low, high);
            Wide shifted = 0;
            if (!is_left && is_signed) {
                shifted = static_cast<Wide>(static_cast<std::int64_t>(pair) >> std::min<Word>(shift, 63));
            } else if (shift < 64) {
                shifted = is_left ? pair << shift : pair >> shift;
            }
            return is_high ? high_word(shifted) : low_word(shifted);
        });
}

bool decode_permute(Operands& in) {
    add_integers(in, 3);
    if (!in.has_only("")) return false;
    return compute<3>(in, [](Word low, Word selectors, Word high) {
        Word result = 0;
        for (Word place = 0; place < 4; ++place) {
            const Word selector = selectors >> (4 * place);
            Word byte = low_word(join_words(low, high) >> (8 * (selector & 7U))) & 0xFFU;
            if ((selector & 8U) != 0) byte = byte >= 0x80 ? 0xFF : 0;
            result |= byte << (8 * place);
        }
        return result;
    });
}

bool decode_count(Operands& in) {
    add_integers(in, 1);
    if (!in.has_only("")) return false;
    return compute<1>(in, [](Word a) { return std::popcount(a); });
}

bool decode_reverse(Operands& in) {
    add_integers(in, 1);
    if (!in.has_only("")) return false;
    return compute<1>(in, [](Word a) {
        Word reversed = 0;
        for (Word bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1U) << (31 - bit);
        return reversed;
    });
}

bool decode_leading_one(Operands& in) {
    add_integers(in, 1);
    if (!in.has_only("U32 SH")) return false;
    return compute<1>(in, [is_signed = !in.has("U32"), from_top = in.has("SH")](Word a) {
        if (is_signed && as_signed(a) < 0) a = ~a;
        if (a == 0) return -1;
        return from_top ? std::countl_zero(a) : 31 - std::countl_zero(a);
    });
}

bool decode_extend(Operands& in) {
    add_integers(in, 2);
    if (!in.has_only("U32 W")) return false;
    return compute<2>(in, [is_signed = !in.has("U32"), wraps = in.has("W")](Word a, Word bits) {
        const Word kept = lowest_bits(wraps ? bits % 32 : bits);
        const Word sign = kept & ~(kept >> 1U);
        return is_signed && (a & sign) != 0 ? a | ~kept : a & kept;
    });
}

bool decode_mask(Operands& in) {
    add_integers(in, 2);
    if (!in.has_only("W")) return false;
    return compute<2>(in, [wraps = in.has("W")](Word first, Word bits) {
        if (wraps) return lowest_bits(bits % 32) << (first % 32);
        return first < 32 ? lowest_bits(bits) << first : 0;
    });
}

constexpr int predicate_registers = 7;

std::optional<Word> byte_shift(std::string_view selector) {
    if (selector.empty()) return 0;
    if (selector.size() != 3 || !selector.starts_with(".B") || selector[2] < '0' || selector[2] > '3')
        return std::nullopt;
    return 8 * static_cast<Word>(selector[2] - '0');
}

/// P2R puts the predicates of a mask into one byte of a register.
bool decode_pack_predicates(Operands& in) {
    const auto shift = byte_shift(in.instruction.modifiers);
    if (!shift) return false;
    const Word mask = in.number(2) & lowest_bits(predicate_registers);
    in.add_integer(1);
    for (int i = 0; i < predicate_registers; ++i) {
        const bool is_taken = (mask >> i & 1U) != 0;
        in.step.sources.push_back({is_taken ? in.slots().of({RegisterFile::predicate, i}) : in.slots().immediate(0)});
    }
    in.set_results(1);
    return compute<8>(in, [mask, by = *shift](Word a, auto... predicates) {
        Word packed = 0;
        Word place = 0;
        for (const Word predicate : {predicates...}) packed |= predicate << place++;
        return (a & ~(mask << by)) | packed << by;
    });
}

/// R2P sets the predicates of a mask from one byte of a register. It may have more results than an `Outcome` holds, so
/// it cannot use `compute`.
bool decode_unpack_predicates(Operands& in) {
    const std::string_view operand = in.value(0);
    const std::size_t dot = std::min(operand.find('.'), operand.size());
    const auto shift = byte_shift(operand.substr(dot));
    const auto reg = Register::parse(operand.substr(0, dot));
    if (!shift || !reg || !in.has_only("")) return false;
    const Word mask = in.number(1);
    in.step.sources = {{in.slots().of(*reg)}};
    std::vector<Word> bits;
    for (int i = 0; i < predicate_registers; ++i) {
        if ((mask >> i & 1U) == 0) continue;
        in.step.results.push_back(in.slots().of({RegisterFile::predicate, i}));
        bits.push_back(*shift + static_cast<Word>(i));
    }
    in.step.action = Action::compute;
    in.step.arithmetic = [bits](const Inputs& inputs, Outputs& outputs, std::size_t lanes) {
        for (std::size_t i = 0; i < bits.size(); ++i) {
            for (std::size_t lane = 0; lane < lanes; ++lane)
                outputs[i].lanes[lane] = (*inputs[0])[lane] >> bits[i] & 1U;
        }
    };
    return true;
}

}  // namespace

bool decode_bits(Operands& operands) {
    static const std::map<std::string_view, bool (*)(Operands&)> decoders{
        {"LOP3", decode_logic},
        {"PLOP3", decode_predicate_logic},
        {"SHF", decode_funnel_shift},
        {"PRMT", decode_permute},
        {"POPC", decode_count},
        {"BREV", decode_reverse},
        {"FLO", decode_leading_one},
        {"SGXT", decode_extend},
        {"BMSK", decode_mask},
        {"P2R", decode_pack_predicates},
        {"R2P", decode_unpack_predicates},
    };
    const auto decoder = decoders.find(operands.opcode);
    return decoder != decoders.end() && decoder->second(operands);
}

}  // namespace warpbench::tracing
