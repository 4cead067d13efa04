#include "gpu/fill.hpp"

#include "gpu/mix.hpp"

#include <cmath>
#include <cstring>

namespace warpbench {
namespace {

template <class T>
auto random_elements(const Buffer& buffer) {
    const std::uint64_t stream = mix(mix(buffer.seed) + buffer.position + 1);
    if constexpr (std::is_integral_v<T>) {
        const auto low = static_cast<std::uint64_t>(std::get<std::int64_t>(buffer.low));
        const auto width = static_cast<std::uint64_t>(std::get<std::int64_t>(buffer.high)) - low;
        return [=](std::uint64_t index) { return static_cast<T>(low + (digest_term(stream, index + 1) % width)); };
    } else {
        constexpr unsigned precision = std::is_same_v<T, double> ? 53 : 24;
        const double low = to_double(buffer.low);
        const double high = to_double(buffer.high);
        const double step =
            std::ldexp(high, -static_cast<int>(precision)) - std::ldexp(low, -static_cast<int>(precision));
        return [=](std::uint64_t index) {
            const auto steps = static_cast<double>(digest_term(stream, index + 1) >> (64 - precision));
            const auto value = static_cast<T>(low + (steps * step));
            // Rounding may reach the upper end, which is not part of the range.
            return static_cast<double>(value) < high ? value : static_cast<T>(low);
        };
    }
}

/// The 16-bit floating-point types are classes, which can be made only from a double.
template <class T>
T ramp_element(std::uint64_t index) {
    return static_cast<T>(static_cast<std::conditional_t<std::is_class_v<T>, double, std::uint64_t>>(index));
}

template <class Generator>
std::string generate_elements(std::uint64_t first, std::size_t count, Generator element) {
    std::string bytes(count * sizeof element(0), '\0');
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = element(first + i);
        std::memcpy(bytes.data() + (i * sizeof value), &value, sizeof value);
    }
    return bytes;
}

}  // namespace

std::string fill_bytes(const Buffer& buffer, std::uint64_t first, std::size_t count) {
    if (buffer.type == ScalarType::boolean && buffer.fill == Fill::ramp)
        return generate_elements(first, count, [](std::uint64_t index) { return index % 2 == 1; });
    return visit_scalar_type(buffer.type, [&]<class T>(T constant) {
        if (buffer.fill == Fill::random) return generate_elements(first, count, random_elements<T>(buffer));
        if (buffer.fill == Fill::ramp) return generate_elements(first, count, ramp_element<T>);
        if (buffer.fill == Fill::constant)
            std::memcpy(static_cast<void*>(&constant), &std::get<std::int64_t>(buffer.low), sizeof constant);
        return generate_elements(first, count, [constant](std::uint64_t /*index*/) { return constant; });
    });
}

std::string marker_bytes(ScalarType type, std::size_t kind) {
    std::string bytes(size_of(type), static_cast<char>(0xA5 + (kind % 80)));
    // These bytes complete an exponent of all ones, which makes the element a NaN.
    if (is_floating(type)) bytes.back() = '\xFF';
    if (type == ScalarType::f64) bytes[6] = '\xF5';
    return bytes;
}

}  // namespace warpbench
