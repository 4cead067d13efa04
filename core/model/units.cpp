#include "model/units.hpp"

#include <cstdlib>

namespace warpbench {
namespace {

std::string four_digits(double value) {
    if (value >= 1000) return fmt::format("{:.0f}", value);
    if (value >= 100) return fmt::format("{:.1f}", value);
    if (value >= 10) return fmt::format("{:.2f}", value);
    return fmt::format("{:.3f}", value);
}

}  // namespace

std::string format_figure(Figure value, Unit unit) {
    if (!value) return "-";
    if (unit == Unit::count || *value == 0) return std::to_string(*value);
    return *value % 1024 == 0 ? fmt::format("{} KiB", *value / 1024) : fmt::format("{} B", *value);
}

std::string format_grouped(std::int64_t value) {
    std::string text = std::to_string(value);
    const std::size_t sign = value < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string format_change(std::int64_t change, Unit unit) {
    return (change < 0 ? "-" : "+") + format_figure(std::abs(change), unit);
}

TimeUnit time_unit_for(double microseconds) {
    if (microseconds >= 1e6) return {"s", 1e6};
    if (microseconds >= 1e3) return {"ms", 1e3};
    return {"\u00B5s", 1};
}

std::string format_time(double microseconds) {
    const auto unit = time_unit_for(microseconds);
    return fmt::format("{} {}", four_digits(microseconds / unit.microseconds), unit.name);
}

std::string format_rate(double value) {
    return four_digits(value);
}

}  // namespace warpbench
