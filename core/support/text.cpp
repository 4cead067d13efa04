#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpbench {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    // The time grows with the product of the lengths, so both texts are cut. Nobody types a longer name by hand.
    constexpr std::size_t longest = 100;
    a = a.substr(0, longest);
    b = b.substr(0, longest);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 0; i < a.size(); ++i) {
        std::size_t diagonal = row[0];
        row[0] = i + 1;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (a[i] == b[j] ? 0 : 1)});
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row.back();
}

}  // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_char);
}

std::string_view trim(std::string_view text) {
    consume_while(text, is_space);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string result;
    for (const auto& part : parts) {
        if (&part != parts.data()) result += separator;
        result += part;
    }
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        fields.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    fields.push_back(text);
    return fields;
}

std::string with_single_spaces(std::string_view text) {
    std::string spaced;
    for (text = trim(text); !text.empty(); text = trim(text)) {
        if (!spaced.empty()) spaced += ' ';
        spaced += consume_while(text, [](char c) { return !is_space(c); });
    }
    return spaced;
}

int angle_bracket_at(std::string_view text, std::size_t at) {
    const char previous = at > 0 ? text[at - 1] : ' ';
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    if (text[at] == '<' && previous != '<' && next != '<' && next != '=') return 1;
    if (text[at] == '>' && previous != '-' && next != '=') return -1;
    return 0;
}

std::vector<std::string> split_list(std::string_view text) {
    if (trim(text).empty()) return {};
    std::vector<std::string> items(1);
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '(' || c == '{' || angle_bracket_at(text, i) > 0) ++depth;
        if ((c == ')' || c == '}' || angle_bracket_at(text, i) < 0) && depth > 0) --depth;
        if (c == ',' && depth == 0) {
            items.emplace_back();
        } else {
            items.back() += c;
        }
    }
    for (auto& item : items) item = std::string(trim(item));
    return items;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    auto lines = split(text, '\n');
    if (lines.back().empty()) lines.pop_back();
    for (auto& line : lines) {
        if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return lines;
}

bool consume(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view after(std::string_view text, std::string_view marker) {
    const auto at = text.find(marker);
    return at == std::string_view::npos ? std::string_view{} : text.substr(at + marker.size());
}

std::string_view before(std::string_view text, std::string_view marker) {
    return text.substr(0, text.find(marker));
}

std::optional<std::string> consume_string_literal(std::string_view& text) {
    if (!text.starts_with('"')) return std::nullopt;
    std::string value;
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i] == '"') {
            text.remove_prefix(i + 1);
            return value;
        }
        if (text[i] != '\\' || i + 1 == text.size()) {
            value += text[i];
        } else if (const auto octal = parse_number<unsigned char>(text.substr(i + 1, 3), 8)) {
            value += static_cast<char>(*octal);
            i += 3;
        } else {
            ++i;
            value += text[i] == 't' ? '\t' : text[i];
        }
    }
    return std::nullopt;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    if (candidates.empty()) return {};
    return *std::ranges::min_element(candidates, {}, [word](std::string_view c) { return edit_distance(word, c); });
}

std::string count_of(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::pair<std::size_t, std::size_t> common_lines(std::string_view a, std::string_view b) {
    const auto starts_line = [](std::string_view text, std::size_t offset) {
        return offset == 0 || text[offset - 1] == '\n';
    };
    auto head = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    while (!starts_line(a, head)) --head;
    auto tail =
        static_cast<std::size_t>(std::ranges::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).in1 - a.rbegin());
    tail = std::min(tail, std::min(a.size(), b.size()) - head);
    while (tail > 0 && !(starts_line(a, a.size() - tail) && starts_line(b, b.size() - tail))) --tail;
    return {head, tail};
}

std::string join_with_and(std::span<const std::string> parts) {
    if (parts.size() < 2) return join(parts, "");
    return join(parts.first(parts.size() - 1), ", ") + " and " + parts.back();
}

std::string first_few_text(std::vector<std::string> parts) {
    constexpr std::size_t most_named = 3;
    if (parts.size() > most_named + 1) {
        const std::size_t more = parts.size() - most_named;
        parts.resize(most_named);
        parts.push_back(std::to_string(more) + " more");
    }
    return join_with_and(parts);
}

}  // namespace warpbench
