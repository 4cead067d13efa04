#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace warpbench {

/// A parameter of a launch, or the value of an expression.
using Number = std::variant<std::int64_t, double>;

inline double to_double(Number number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

enum class ScalarType : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, f16, bf16, boolean };

/// The names used in project files, in the order of the enumerators.
inline constexpr std::array<std::string_view, 13> scalar_type_names{"i8",  "u8",  "i16", "u16", "i32",  "u32", "i64",
                                                                    "u64", "f32", "f64", "f16", "bf16", "bool"};

constexpr std::string_view to_string(ScalarType type) {
    return scalar_type_names.at(static_cast<std::size_t>(type));
}

/// A 16-bit IEEE-style float. GCC 12 has no bfloat16, and its _Float16 depends on the processor.
template <unsigned MantissaBits>
struct SmallFloat {
    static constexpr std::uint64_t infinity = 0x7FFFU >> MantissaBits << MantissaBits;
    static constexpr int bias = static_cast<int>(infinity >> (MantissaBits + 1));

    SmallFloat() = default;
    /// Rounds to nearest, ties to even.
    explicit SmallFloat(double value) {
        // A double has a sign bit, 11 bits of exponent with a bias of 1023, and 52 bits of mantissa.
        const auto wide = std::bit_cast<std::uint64_t>(value);
        const int exponent = static_cast<int>((wide >> 52U) & 0x7FFU) - 1023 + bias;
        const std::uint64_t mantissa = (wide & ((1ULL << 52U) - 1)) | (1ULL << 52U);
        // A subnormal result loses one more bit for each step by which its exponent is below 1.
        const int dropped_bits = 52 - static_cast<int>(MantissaBits) + std::max(0, 1 - exponent);
        const auto shift = static_cast<unsigned>(std::min(dropped_bits, 63));
        // Adding just under a half rounds ties down, and adding the last kept bit too rounds the odd ones up.
        const std::uint64_t just_under_half = (1ULL << (shift - 1)) - 1;
        const std::uint64_t last_kept_bit = (mantissa >> shift) & 1U;
        const std::uint64_t rounded = (mantissa + just_under_half + last_kept_bit) >> shift;
        // `rounded` still has the mantissa's leading 1, which adds one to the exponent.
        const std::uint64_t magnitude =
            (static_cast<std::uint64_t>(std::max(0, exponent - 1)) << MantissaBits) + rounded;
        const std::uint64_t sign = wide >> 63U << 15U;
        const bool is_nan = value != value;
        bits = static_cast<std::uint16_t>(sign | (is_nan ? 0x7FFFU : std::min(magnitude, infinity)));
    }

    explicit operator double() const {
        const std::uint64_t magnitude = bits & 0x7FFFU;
        // Shifted into a double, the bits give the right value except that a double's exponent has a larger bias. The
        // second factor is the power of two that corrects this. The method holds for subnormals too.
        double value = std::bit_cast<double>(magnitude << (52 - MantissaBits)) *
                       std::bit_cast<double>(static_cast<std::uint64_t>(2046 - bias) << 52U);
        if (magnitude == infinity) value = std::numeric_limits<double>::infinity();
        if (magnitude > infinity) value = std::numeric_limits<double>::quiet_NaN();
        const bool is_positive = bits == magnitude;
        return is_positive ? value : -value;
    }

    std::uint16_t bits = 0;
};
using Half = SmallFloat<10>;
using BFloat16 = SmallFloat<7>;

/// Calls `visitor` with a zero of the C++ type that `type` is stored as. A bool is a byte.
template <class Visitor>
auto visit_scalar_type(ScalarType type, Visitor visitor) {
    switch (type) {
        case ScalarType::i8:
            return visitor(std::int8_t{});
        case ScalarType::u8:
        case ScalarType::boolean:
            return visitor(std::uint8_t{});
        case ScalarType::i16:
            return visitor(std::int16_t{});
        case ScalarType::u16:
            return visitor(std::uint16_t{});
        case ScalarType::i32:
            return visitor(std::int32_t{});
        case ScalarType::u32:
            return visitor(std::uint32_t{});
        case ScalarType::i64:
            return visitor(std::int64_t{});
        case ScalarType::u64:
            return visitor(std::uint64_t{});
        case ScalarType::f16:
            return visitor(Half{});
        case ScalarType::bf16:
            return visitor(BFloat16{});
        case ScalarType::f32:
            return visitor(float{});
        case ScalarType::f64:
            break;
    }
    return visitor(double{});
}

inline std::size_t size_of(ScalarType type) {
    return visit_scalar_type(type, [](auto zero) { return sizeof zero; });
}

inline bool is_floating(ScalarType type) {
    return visit_scalar_type(type, []<class T>(T) { return !std::is_integral_v<T>; });
}

/// Returns the bytes of a number as one element of `type`. The number must fit that type.
inline std::string bytes_of(ScalarType type, Number number) {
    return visit_scalar_type(type, [number]<class T>(T value) {
        if constexpr (std::is_integral_v<T>) {
            value = std::visit([](auto given) { return static_cast<T>(given); }, number);
        } else {
            value = static_cast<T>(to_double(number));
        }
        return std::string(reinterpret_cast<const char*>(&value), sizeof value);
    });
}

}  // namespace warpbench
