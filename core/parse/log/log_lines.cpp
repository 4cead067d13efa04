#include "parse/log/log_lines.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// Removes text like `pattern`, in which a number stands for any number and spaces are optional.
bool consume_like(std::string_view& text, std::string_view pattern) {
    auto rest = text;
    while (!pattern.empty()) {
        if (!consume_while(pattern, is_space).empty()) {
            consume_while(rest, is_space);
        } else if (!consume_while(pattern, is_digit).empty()) {
            if (consume_while(rest, is_digit).empty()) return false;
        } else if (consume(rest, pattern.substr(0, 1))) {
            pattern.remove_prefix(1);
        } else {
            return false;
        }
    }
    text = rest;
    return true;
}

bool consume_time_stamp(std::string_view& text) {
    auto rest = text;
    consume(rest, "[");
    const bool has_date = consume_like(rest, "0-0-0") || consume_like(rest, "0/0/0");
    if (has_date && !consume(rest, "T")) consume(rest, " ");
    if (!consume_like(rest, "0:0:0")) return false;
    for (const std::string_view tail : {".0", ",0", "Z", "+0:0", "]", ":"}) consume_like(rest, tail);
    text = rest;
    return true;
}

std::string_view consume_job(std::string_view& text) {
    auto rest = text;
    const bool is_docker = consume(rest, "#");
    const auto number = consume_while(rest, is_digit);
    if (number.empty()) return {};
    const bool is_job = is_docker ? consume_like(rest, " 0.0") : consume(rest, ">");
    if (!is_job) return {};
    text = rest;
    return number;
}

/// Whether the text before a tool's label could be a logger's prefix. In a log that was reflowed, it may instead be the
/// end of the previous message.
bool could_be_prefix(std::string_view text) {
    static constexpr auto report_words =
        std::to_array<std::string_view>({"bytes", "mem", "for ", "'", "registers", "barriers"});
    return std::ranges::none_of(report_words, [&](auto word) { return contains(text, word); }) &&
           !std::ranges::all_of(trim(text), is_letter);
}

}  // namespace

std::size_t tool_label_length(std::string_view text) {
    static constexpr auto tools =
        std::to_array<std::string_view>({"ptxas", "nvlink", "nvcc", "cuobjdump", "fatbinary"});
    static constexpr auto severities = std::to_array<std::string_view>({"info", "warning", "error", "fatal"});
    auto rest = text;
    if (std::ranges::none_of(tools, [&](auto tool) { return consume(rest, tool); })) return 0;
    consume_while(rest, [](char c) { return is_space(c) || c == ':'; });
    const bool found = std::ranges::any_of(severities, [&](auto severity) { return rest.starts_with(severity); });
    return found ? text.size() - rest.size() : 0;
}

void LogLines::remove_common_prefixes(LogLine& line) const {
    auto& text = line.text;
    for (consume_while(text, is_space); !text.empty(); consume_while(text, is_space)) {
        const char first = text.front();
        if (is_letter(first)) return;
        if (const auto job = consume_job(text); !job.empty()) {
            line.job = job;
        } else if (first == '+' || first == '-') {
            // "32+16 bytes smem" may be wrapped before its plus.
            const bool is_sum = first == '+' && after_digit_ && text.size() > 1 && is_digit(text[1]);
            if (is_sum && !contains(text.substr(0, 24), "stack")) return;
            if (line.diff_mark == 0) line.diff_mark = first;
            text.remove_prefix(1);
        } else if (contains(">#*|!%;", text.substr(0, 1))) {
            text.remove_prefix(1);
        } else if (!consume(text, "//") && !consume(text, "/*") && !consume_time_stamp(text)) {
            return;
        }
    }
}

/// Learns a logger's prefix from a line with a tool's label, and removes it from the lines that have no label. Only
/// there does it matter, because it may interrupt a wrapped message. Elsewhere the readers skip it.
void LogLines::remove_learned_prefix(LogLine& line) {
    constexpr std::size_t longest = 160;
    const auto head = line.text.substr(0, longest);
    const auto label = std::min(head.find("ptxas"), head.find("nvlink"));
    if (label != std::string_view::npos && tool_label_length(line.text.substr(label)) != 0) {
        learned_ = could_be_prefix(head.substr(0, label)) ? head.substr(0, label) : std::string_view();
        return;
    }
    auto rest = line.text;
    if (learned_.empty() || !consume_like(rest, learned_)) return;
    // If the prefix is a line number, it also matches the figure of "0 bytes stack frame", which must stay.
    if (std::ranges::all_of(trim(learned_), is_digit) && trim(rest).starts_with("bytes")) return;
    line.text = rest;
    remove_common_prefixes(line);
}

std::optional<LogLine> LogLines::next() {
    for (consume_while(rest_, is_space); !rest_.empty(); consume_while(rest_, is_space)) {
        LogLine line{trim(consume_while(rest_, [](char c) { return c != '\n' && c != '\r'; }))};
        // A final bar is the right side of a box that a terminal program drew.
        if (line.text.ends_with('|')) line.text = trim(line.text.substr(0, line.text.size() - 1));
        remove_common_prefixes(line);
        remove_learned_prefix(line);
        if (line.text.empty()) continue;
        line.origin = static_cast<std::size_t>(line.text.data() - log_.data());
        after_digit_ = is_digit(line.text.back());
        return line;
    }
    return std::nullopt;
}

}  // namespace warpbench
