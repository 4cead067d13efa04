#include "project/budget_text.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

Result<double> parse_share(std::string_view text) {
    const bool is_percent = text.ends_with('%');
    const std::string_view digits = is_percent ? text.substr(0, text.size() - 1) : text;
    if (const auto number = parse_number<double>(trim(digits))) {
        const double share = is_percent ? *number / 100 : *number;
        if (share >= 0 && share <= 1) return share;
    }
    return fail(ErrorKind::bad_input, "occupancy {} is not a percentage or a fraction; write one such as 50% or 0.5",
                text);
}

Result<double> parse_waste(GuardedFigure figure, std::string_view text) {
    const auto ratio = parse_number<double>(text);
    if (ratio && std::isfinite(*ratio) && *ratio >= 1) return *ratio;
    return fail(ErrorKind::bad_input, "{} {} is not a ratio to the ideal; write 1 for no waste, or more, such as 1.25",
                to_string(figure), text);
}

Result<double> parse_hazard_count(std::string_view text) {
    if (const auto count = parse_number<std::uint32_t>(text)) return *count;
    return fail(ErrorKind::bad_input, "hazards {} is not a count; write a whole number, such as 0", text);
}

}  // namespace

Result<std::int64_t> parse_bytes(std::string_view what, std::string_view text) {
    std::string_view rest = text;
    const std::string_view digits = consume_while(rest, is_digit);
    const auto number = parse_number<std::int32_t>(digits);
    if (!number && !digits.empty()) return fail(ErrorKind::bad_input, "{} {} is not a size below 2 GiB", what, text);
    const auto unit = to_lower(trim(rest));
    const bool kib = unit == "k" || unit == "kb" || unit == "kib";
    if (!number || !(kib || unit.empty() || unit == "b")) {
        return fail(ErrorKind::bad_input, "{} {} is not a size; write bytes, such as 4096, or KiB, such as 48K", what,
                    text);
    }
    return std::int64_t{*number} * (kib ? 1024 : 1);
}

Result<double> parse_limit(GuardedFigure figure, std::string_view text) {
    text = trim(text);
    if (figure == GuardedFigure::occupancy) return parse_share(text);
    if (is_a_waste(figure)) return parse_waste(figure, text);
    if (figure == GuardedFigure::hazards) return parse_hazard_count(text);
    if (figure != GuardedFigure::registers)
        return parse_bytes(to_string(figure), text).map([](std::int64_t bytes) { return static_cast<double>(bytes); });
    if (const auto registers = parse_number<std::uint8_t>(text)) return *registers;
    return fail(ErrorKind::bad_input, "registers {} is not a whole number from 0 to 255", text);
}

Result<> add_limits(Budget& budget, std::string_view assignments) {
    for (const auto assignment : split(assignments, ',')) {
        const std::string name = to_lower(trim(before(assignment, "=")));
        const auto* figure = std::ranges::find(all_guarded, name, [](GuardedFigure each) { return to_string(each); });
        if (figure == all_guarded.end() || trim(after(assignment, "=")).empty()) {
            return fail(ErrorKind::bad_input,
                        "'{}' is not a budget; write FIGURE=LIMIT, for registers, spills, stack, shared, occupancy, "
                        "sector_waste, bank_waste or hazards",
                        assignment);
        }
        WB_TRY(limit, parse_limit(*figure, after(assignment, "=")));
        budget.limits[*figure] = limit;
    }
    return {};
}

}  // namespace warpbench
