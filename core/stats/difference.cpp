#include "stats/difference.hpp"

#include "stats/summary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace warpbench {
namespace {

template <class T>
T element_at(std::string_view bytes, std::size_t index) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes.data() + (index * sizeof raw), sizeof raw);
    return std::bit_cast<T>(raw);
}

/// Numbers the values of a type in order, so that the difference of two ranks is their distance in ULPs. Both zeros get
/// the same rank.
template <class T>
std::uint64_t rank_of(T value) {
    constexpr std::uint64_t middle = 1ULL << 63U;
    if constexpr (std::is_integral_v<T>) {
        return std::is_signed_v<T> ? static_cast<std::uint64_t>(+value) + middle : static_cast<std::uint64_t>(+value);
    } else {
        constexpr std::uint64_t sign = 1ULL << ((8 * sizeof value) - 1);
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof value);
        return (bits & sign) != 0 ? middle - (bits - sign) : middle + bits;
    }
}

template <class T>
Number number_of(T value) {
    if constexpr (std::is_integral_v<T>) {
        if (std::in_range<std::int64_t>(value)) return static_cast<std::int64_t>(value);
    }
    return static_cast<double>(value);
}

double default_relative(ScalarType type) {
    // The 16-bit types may be off by two steps.
    if (type == ScalarType::f16) return 2e-3;
    if (type == ScalarType::bf16) return 1.6e-2;
    return type == ScalarType::f32 ? 1e-4 : 1e-10;
}

template <class T>
Tolerance default_tolerance(ScalarType type, std::string_view wanted) {
    if (!is_floating(type)) return {};
    const std::size_t count = wanted.size() / sizeof(T);
    // Only a sample is read. Its step is odd, so that it does not keep landing in the same column of a matrix.
    const std::size_t step = (count / 4096) | 1U;
    std::vector<double> sizes;
    for (std::size_t i = 0; i < count; i += step) {
        const double size = std::abs(static_cast<double>(element_at<T>(wanted, i)));
        if (std::isfinite(size) && size > 0) sizes.push_back(size);
    }
    return {default_relative(type) * summarize(sizes).median, default_relative(type)};
}

/// Notes the errors of one element, and says whether it passes.
template <class T>
bool check_element(T got, T wanted, BufferDifference& found) {
    const auto x = static_cast<double>(got);
    const auto y = static_cast<double>(wanted);
    if (!std::isfinite(x) || !std::isfinite(y)) {
        const bool same = x == y || (std::isnan(x) && std::isnan(y));
        if (same) ++found.shared_non_finite;
        return same;
    }
    const std::uint64_t ulps = std::max(rank_of(got), rank_of(wanted)) - std::min(rank_of(got), rank_of(wanted));
    if (ulps == 0) return true;
    const double error = std::is_integral_v<T> ? static_cast<double>(ulps) : std::abs(x - y);
    found.worst_ulps = std::max(found.worst_ulps, ulps);
    found.worst_absolute = std::max(found.worst_absolute, error);
    if (y != 0) found.worst_relative = std::max(found.worst_relative, error / std::abs(y));
    const Tolerance& allowed = found.tolerance;
    return ulps <= allowed.ulps || error <= allowed.absolute + (allowed.relative * std::abs(y));
}

}  // namespace

BufferDifference compare_elements(ScalarType type, std::string_view got, std::string_view wanted,
                                  const std::optional<Tolerance>& tolerance) {
    return visit_scalar_type(type, [&]<class T>(T) {
        BufferDifference found{.type = type, .elements = wanted.size() / sizeof(T)};
        found.tolerance = tolerance ? *tolerance : default_tolerance<T>(type, wanted);
        if (std::is_integral_v<T>) found.tolerance = {.ulps = found.tolerance.ulps};
        for (std::size_t i = 0; i < found.elements; ++i) {
            const T got_element = element_at<T>(got, i);
            const T wanted_element = element_at<T>(wanted, i);
            if (check_element(got_element, wanted_element, found)) continue;
            if (found.bad == 0) found.first_bad = {i, number_of(got_element), number_of(wanted_element)};
            ++found.bad;
        }
        return found;
    });
}

Tolerance usual_tolerance(ScalarType type, std::string_view wanted) {
    return visit_scalar_type(type, [&]<class T>(T) { return default_tolerance<T>(type, wanted); });
}

std::uint64_t count_non_finite(ScalarType type, std::string_view elements) {
    return visit_scalar_type(type, [elements]<class T>(T) {
        std::uint64_t count = 0;
        if constexpr (!std::is_integral_v<T>) {
            // The ranks are used because they are much quicker to get than the value of a 16-bit float.
            const std::uint64_t highest = rank_of(static_cast<T>(HUGE_VAL));
            const std::uint64_t lowest = rank_of(static_cast<T>(-HUGE_VAL));
            for (std::size_t i = 0; i < elements.size() / sizeof(T); ++i) {
                const std::uint64_t rank = rank_of(element_at<T>(elements, i));
                if (rank >= highest || rank <= lowest) ++count;
            }
        }
        return count;
    });
}

void add_piece(BufferDifference& whole, const BufferDifference& piece, std::uint64_t first) {
    if (!whole.first_bad && piece.first_bad) {
        whole.first_bad = piece.first_bad;
        whole.first_bad->index += first;
    }
    whole.bad += piece.bad;
    whole.shared_non_finite += piece.shared_non_finite;
    whole.worst_absolute = std::max(whole.worst_absolute, piece.worst_absolute);
    whole.worst_relative = std::max(whole.worst_relative, piece.worst_relative);
    whole.worst_ulps = std::max(whole.worst_ulps, piece.worst_ulps);
}

}  // namespace warpbench
