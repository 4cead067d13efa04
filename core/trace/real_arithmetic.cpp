#include "support/text.hpp"
#include "trace/arithmetic.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace warpbench::tracing {
namespace {

constexpr Word canonical_nan = 0x7FFFFFFF;

/// A float or a double, as the one or two words that hold it.
struct RealType {
    bool is_double = false;
    bool flushes = false;  ///< Subnormal floats count as 0.

    double read(Word low, Word high) const {
        if (is_double) return std::bit_cast<double>(join_words(low, high));
        return flushed(std::bit_cast<float>(low));
    }
    Outcome write(double value) const {
        if (is_double) return wide_outcome(std::bit_cast<Wide>(value));
        return {std::isnan(value) ? canonical_nan : std::bit_cast<Word>(flushed(static_cast<float>(value)))};
    }
    float flushed(float value) const {
        return flushes && std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
    }
    std::size_t words() const { return is_double ? 2 : 1; }
};

RealType type_of(const Operands& in) {
    return {in.opcode.starts_with('D'), in.has("FTZ")};
}

/// Adds an operand as two words whatever its type, so that one function serves floats and doubles.
void add_padded_real(Operands& in, std::size_t index, RealType type) {
    in.add_real(index, type.words());
    if (!type.is_double) in.add_number(0);
}

void add_real_number(Operands& in, double value, RealType type) {
    const Outcome words = type.write(value);
    in.add_number(words.low);
    in.add_number(words.high);
}

/// Makes the step's arithmetic run in the rounding mode that the instruction names. It always returns true, for the
/// decoder to pass on.
bool with_rounding(Operands& in) {
    int mode = FE_TONEAREST;
    if (in.has("RZ") || in.has("TRUNC")) mode = FE_TOWARDZERO;
    if (in.has("RM") || in.has("FLOOR")) mode = FE_DOWNWARD;
    if (in.has("RP") || in.has("CEIL")) mode = FE_UPWARD;
    if (mode == FE_TONEAREST) return true;
    in.step.arithmetic = [mode, inner = in.step.arithmetic](const Inputs& inputs, Outputs& outputs, std::size_t lanes) {
        std::fesetround(mode);
        inner(inputs, outputs, lanes);
        std::fesetround(FE_TONEAREST);
    };
    return true;
}

/// A sum is computed as a * 1 + b and a product as a * b + 0, so that one fused multiply-add serves all three.
bool decode_multiply_add(Operands& in) {
    if (!in.has_only("FTZ SAT RZ RM RP")) return false;
    const RealType type = type_of(in);
    add_padded_real(in, 0, type);
    if (in.opcode.ends_with("ADD")) add_real_number(in, 1, type);
    add_padded_real(in, 1, type);
    // Adding this zero changes no product, not even its sign.
    if (in.opcode.ends_with("MUL")) add_real_number(in, in.has("RM") ? 0.0 : -0.0, type);
    if (in.opcode.ends_with("FMA")) add_padded_real(in, 2, type);
    in.set_results(type.words());
    compute<6>(in, [type, saturates = in.has("SAT")](Word a, Word ah, Word b, Word bh, Word c, Word ch) {
        const double x = type.read(a, ah);
        const double y = type.read(b, bh);
        const double z = type.read(c, ch);
        const double result = type.is_double
                                  ? std::fma(x, y, z)
                                  : std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
        if (!saturates) return type.write(result);
        return type.write(result > 0 ? std::min(result, 1.0) : 0);
    });
    return with_rounding(in);
}

bool decode_real_compare(Operands& in) {
    const auto comparison = Comparison::of(in);
    if (!comparison) return false;
    const RealType type = type_of(in);
    add_padded_real(in, 0, type);
    add_padded_real(in, 1, type);
    in.add_predicate(0, true);
    const bool sets_register = in.opcode == "FSET";
    if (sets_register && !in.has("BF")) return false;
    in.set_results(sets_register ? 1 : 0, 2);
    return compute<5>(in, [type, test = *comparison](Word a, Word ah, Word b, Word bh, Word p) {
        Outcome outcome = test.joined(test.holds_for(relation_of(type.read(a, ah), type.read(b, bh))), p);
        outcome.low = std::bit_cast<Word>(static_cast<float>(outcome.first_predicate));
        return outcome;
    });
}

bool decode_real_extreme(Operands& in) {
    if (!in.has_only("FTZ")) return false;
    in.add_real(0);
    in.add_real(1);
    // The minimum or maximum of a number and a NaN is the number, so a NaN can stand in for a missing third operand.
    if (in.opcode == "FMNMX3") {
        in.add_real(2);
    } else {
        in.add_number(canonical_nan);
    }
    in.add_predicate(0, true);
    in.set_results(1);
    return compute<4>(in, [type = type_of(in)](Word a, Word b, Word c, Word least) {
        const auto extreme = [least](double x, double y) { return least != 0 ? std::fmin(x, y) : std::fmax(x, y); };
        return type.write(extreme(extreme(type.read(a, 0), type.read(b, 0)), type.read(c, 0)));
    });
}

struct IntegerType {
    Word bits = 32;
    bool is_signed = true;
};

IntegerType integer_type_of(const Operands& in) {
    for (std::string_view modifier : in.instruction.modifier_list()) {
        const bool is_signed = consume(modifier, "S");
        if (!is_signed && !consume(modifier, "U")) continue;
        if (const auto bits = parse_number<Word>(modifier)) return {*bits, is_signed};
    }
    return {};
}

bool decode_from_integer(Operands& in) {
    if (!in.has_only("F32 F64 S8 U8 S16 U16 S32 U32 S64 U64 RZ RM RP")) return false;
    const IntegerType from = integer_type_of(in);
    const RealType to{in.has("F64")};
    in.add_integer(0, from.bits == 64 ? 2 : 1);
    if (from.bits != 64) in.add_number(0);
    in.set_results(to.words());
    compute<2>(in, [from, to](Word low, Word high) {
        const Word unused = 64 - from.bits;
        const Wide at_the_top = join_words(low, high) << unused;
        const auto convert = [to](auto value) {
            return to.write(to.is_double ? static_cast<double>(value) : static_cast<float>(value));
        };
        return from.is_signed ? convert(static_cast<std::int64_t>(at_the_top) >> unused)
                              : convert(at_the_top >> unused);
    });
    return with_rounding(in);
}

bool decode_to_integer(Operands& in) {
    if (!in.has_only("F32 F64 S8 U8 S16 U16 S32 U32 S64 U64 FTZ NTZ TRUNC FLOOR CEIL")) return false;
    const RealType from{in.has("F64"), in.has("FTZ")};
    const IntegerType to = integer_type_of(in);
    add_padded_real(in, 0, from);
    in.set_results(to.bits == 64 ? 2 : 1);
    compute<2>(in, [from, to, zeroes_nan = in.has("NTZ")](Word low, Word high) {
        const double value = std::nearbyint(from.read(low, high));
        const Word size_bits = to.is_signed ? to.bits - 1 : to.bits;
        const double limit = std::ldexp(1.0, static_cast<int>(size_bits));
        const Wide greatest = ~Wide{0} >> (64 - size_bits);
        if (std::isnan(value)) return wide_outcome(zeroes_nan ? 0 : Wide{1} << (to.bits - 1));
        if (value >= limit) return wide_outcome(greatest);
        if (value >= 0) return wide_outcome(static_cast<Wide>(value));
        if (!to.is_signed) return Outcome{};
        return wide_outcome(static_cast<Wide>(static_cast<std::int64_t>(std::max(value, -limit))));
    });
    return with_rounding(in);
}

bool decode_between_reals(Operands& in) {
    if (!in.has_only("F32 F64 FTZ RZ RM RP TRUNC FLOOR CEIL")) return false;
    const bool rounds = in.opcode == "FRND";
    const bool narrows = contains(in.instruction.modifiers, ".F32.F64");
    const bool widens = contains(in.instruction.modifiers, ".F64.F32");
    if (!rounds && !narrows && !widens) return false;
    const RealType from{in.has("F64") && !widens, in.has("FTZ")};
    const RealType to{in.has("F64") && !narrows, in.has("FTZ")};
    add_padded_real(in, 0, from);
    in.set_results(to.words());
    compute<2>(in, [=](Word low, Word high) {
        const double value = from.read(low, high);
        return to.write(rounds ? std::nearbyint(value) : value);
    });
    return with_rounding(in);
}

/// Computes MUFU's reciprocal and reciprocal square root exactly. The GPU's estimate may differ in the last bit, but a
/// division or a square root corrects that afterwards. MUFU's other functions are left unknown, because nothing
/// corrects their error.
bool decode_estimate(Operands& in) {
    if (!in.has_only("RCP RSQ RCP64H RSQ64H")) return false;
    in.add_real(0);
    in.set_results(1);
    const bool is_root = in.has("RSQ") || in.has("RSQ64H");
    const RealType type{in.has("RCP64H") || in.has("RSQ64H"), true};
    return compute<1>(in, [type, is_root](Word a) {
        const double value = type.is_double ? type.read(0, a) : type.read(a, 0);
        const Outcome result = type.write(1 / (is_root ? std::sqrt(value) : value));
        return type.is_double ? result.high : result.low;
    });
}

/// FCHK says whether a division needs its slow path. NVIDIA does not document for which operands it does, so the result
/// is known only if both are of ordinary size or the dividend is 0.
bool decode_division_check(Operands& in) {
    in.add_real(0);
    in.add_real(1);
    in.set_results(0, 1);
    compute<2>(in, [](Word a, Word b) {
        const auto is_ordinary = [](Word bits) {
            const float size = std::abs(std::bit_cast<float>(bits));
            return size > 0x1p-40F && size < 0x1p40F;
        };
        constexpr Word unknown = 2;
        if (is_ordinary(a) && is_ordinary(b)) return Outcome{};
        return Outcome{.first_predicate = std::bit_cast<float>(a) == 0 ? 1 : unknown};
    });
    in.step.action = Action::compute_or_not;
    return in.has_only("");
}

/// `HFMA2 R, -RZ, RZ, a, b` is a way to load a constant.
bool decode_half_constant(Operands& in) {
    const auto high = parse_number<double>(in.value(2));
    const auto low = parse_number<double>(in.value(3));
    if (in.instruction.kind != InstructionClass::move || !in.has_only("MMA") || !high || !low) return false;
    in.add_number(Word{Half(*high).bits} << 16U | Half(*low).bits);
    in.set_results(1);
    return compute<1>(in, [](Word a) { return a; });
}

}  // namespace

bool decode_real(Operands& operands) {
    static const std::map<std::string_view, bool (*)(Operands&)> decoders{
        {"FADD", decode_multiply_add},   {"FMUL", decode_multiply_add},   {"FFMA", decode_multiply_add},
        {"DADD", decode_multiply_add},   {"DMUL", decode_multiply_add},   {"DFMA", decode_multiply_add},
        {"FSETP", decode_real_compare},  {"DSETP", decode_real_compare},  {"FSET", decode_real_compare},
        {"FMNMX", decode_real_extreme},  {"FMNMX3", decode_real_extreme}, {"I2F", decode_from_integer},
        {"I2FP", decode_from_integer},   {"F2I", decode_to_integer},      {"F2F", decode_between_reals},
        {"FRND", decode_between_reals},  {"MUFU", decode_estimate},       {"FCHK", decode_division_check},
        {"HFMA2", decode_half_constant},
    };
    const auto decoder = decoders.find(operands.opcode);
    return decoder != decoders.end() && decoder->second(operands);
}

}  // namespace warpbench::tracing
