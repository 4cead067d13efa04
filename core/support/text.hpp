#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_word_char(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}
constexpr bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}
inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Appends an item to a list that does not have it yet.
template <class Item>
void add_once(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
    if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

bool is_identifier(std::string_view text);
std::string_view trim(std::string_view text);
/// Trims the text, and turns each run of white space in it into one space.
std::string with_single_spaces(std::string_view text);
std::string to_lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// Joins the parts as a sentence does: "a, b and c".
std::string join_with_and(std::span<const std::string> parts);
/// Works like `join_with_and`, but names only the first parts of a long list: "a, b, c and 97 more".
std::string first_few_text(std::vector<std::string> parts);

/// Splits at each separator, and keeps empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Returns 1 if the character at `at` opens angle brackets, -1 if it closes them, and otherwise 0. The characters of
/// `<<`, `<=`, `>=` and `->` are no brackets.
int angle_bracket_at(std::string_view text, std::size_t at);
/// Splits at the commas that are outside brackets, so that "tile<float, 8>" and "cdiv(N, 2)" stay whole.
std::vector<std::string> split_list(std::string_view text);
/// Returns the lines without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

/// Removes `prefix` from `text` if it is there.
bool consume(std::string_view& text, std::string_view prefix);

/// Removes and returns the leading characters that satisfy `accept`.
template <class Predicate>
std::string_view consume_while(std::string_view& text, Predicate accept) {
    std::size_t length = 0;
    while (length < text.size() && accept(text[length])) ++length;
    const auto head = text.substr(0, length);
    text.remove_prefix(length);
    return head;
}

/// Returns what follows the first `marker`, or an empty text when there is no marker.
std::string_view after(std::string_view text, std::string_view marker);

/// Returns what precedes the first `marker`, or the whole text when there is no marker.
std::string_view before(std::string_view text, std::string_view marker);

/// Returns nothing unless the whole of `text` is a number. `base` applies to integers only.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Removes a leading C string literal and returns its value. Handles the escapes that compilers put in file names.
std::optional<std::string> consume_string_literal(std::string_view& text);

/// Returns the candidate with the smallest edit distance from `word`, or an empty text when there are none.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

/// Puts a count before a noun: "1 kernel", "2 kernels".
std::string count_of(std::size_t count, std::string_view noun);

/// Returns how many bytes two texts have in common at their start, and how many at their end. Both counts cover only
/// whole lines, and the two parts never overlap.
std::pair<std::size_t, std::size_t> common_lines(std::string_view a, std::string_view b);

}  // namespace warpbench
