#include "parse/log/log_cursor.hpp"

namespace warpbench {

void LogCursor::skip_gap() {
    // The gap is bounded, since a match is tried at every place.
    constexpr int longest = 8;
    for (int i = 0; i < longest && !rest.empty(); ++i) {
        if (!is_space(rest.front()) && rest.front() != '*' && rest.front() != '`') return;
        rest.remove_prefix(1);
    }
}

bool LogCursor::take(std::string_view phrase) {
    LogCursor ahead = *this;
    for (const char c : phrase) {
        if (c == ' ' || c == '*') continue;
        ahead.skip_gap();
        if (!ahead.rest.starts_with(c)) return false;
        ahead.rest.remove_prefix(1);
    }
    *this = ahead;
    return true;
}

std::string LogCursor::take_digits() {
    LogCursor ahead = *this;
    ahead.skip_gap();
    const auto digits = consume_while(ahead.rest, is_digit);
    if (!digits.empty()) *this = ahead;
    return std::string(digits);
}

std::string LogCursor::take_wrapped_digits() {
    auto digits = take_digits();
    if (!digits.empty() && at_line_end()) digits += take_digits();
    return digits;
}

std::string_view LogCursor::take_symbol() {
    skip_gap();
    return consume_while(rest, is_symbol_char);
}

std::optional<Target> LogCursor::take_target() {
    LogCursor start = *this;
    if (!start.take("sm")) return std::nullopt;
    start.take("_");
    // The target is read across a line end only if a quote or a parenthesis then closes it.
    LogCursor ahead = start;
    auto text = ahead.take_wrapped_digits();
    for (const std::string_view suffix : {"a", "f"}) {
        if (ahead.take(suffix)) text += suffix;
    }
    if (!ahead.sees("'") && !ahead.sees("\"") && !ahead.sees(")")) {
        ahead = start;
        text = ahead.take_digits();
        if (ahead.rest.starts_with('a') || ahead.rest.starts_with('f')) text += ahead.rest.front();
    }
    const auto target = Target::parse(text);
    if (!target) return std::nullopt;
    *this = ahead;
    return *target;
}

Figure to_figure(std::string_view digits, int base) {
    constexpr std::int64_t largest = std::int64_t{1} << 48;
    const Figure value = parse_number<std::int64_t>(digits, base);
    if (!value || *value < 0 || *value > largest) return std::nullopt;
    return value;
}

}  // namespace warpbench
