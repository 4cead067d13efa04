#pragma once

#include "model/function.hpp"

#include <string>

namespace warpbench {

enum class Unit : std::uint8_t { count, bytes };

/// Formats a figure without rounding it: "0", "192 B", "48 KiB", "1040 B". An unknown figure is "-".
std::string format_figure(Figure value, Unit unit);

/// Formats a number with commas between its thousands: "8,192".
std::string format_grouped(std::int64_t value);

/// Formats a change with its sign: "+8", "-16 B".
std::string format_change(std::int64_t change, Unit unit);

/// The unit that suits a time, for axes and for numbers that are shown together.
struct TimeUnit {
    std::string_view name;
    double microseconds = 1;
};
TimeUnit time_unit_for(double microseconds);

/// Formats a time with four significant digits: "1.069 ms", "17.42 us" with a micro sign.
std::string format_time(double microseconds);

/// Formats a rate with four significant digits at most, never in exponent form.
std::string format_rate(double value);

}  // namespace warpbench
