#include "support/utf8.hpp"

#include <utf8cpp/utf8.h>

namespace warpbench {
namespace {

/// The number of bytes in the first character of a text that is not empty.
std::size_t first_character_bytes(std::string_view text) {
    if (is_ascii_byte(text.front())) return 1;
    const auto character = decode_character(text);
    return character ? character->bytes : 1;
}

}  // namespace

bool is_valid_utf8(std::string_view bytes) {
    return utf8::is_valid(bytes.begin(), bytes.end());
}

std::optional<Utf8Character> decode_character(std::string_view text) {
    // The library's checked decoder throws, which would be slow on binary data.
    constexpr std::size_t longest_sequence = 4;
    const char* const start = text.data();
    const char* const limit = start + text.substr(0, longest_sequence).size();
    if (utf8::find_invalid(start, limit) == start) return std::nullopt;
    const char* end = start;
    const auto code = static_cast<char32_t>(utf8::unchecked::next(end));
    return Utf8Character{code, static_cast<std::size_t>(end - start)};
}

std::size_t character_count(std::string_view text) {
    std::size_t count = 0;
    while (!text.empty()) {
        text.remove_prefix(first_character_bytes(text));
        ++count;
    }
    return count;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
    std::size_t bytes = 0;
    for (std::size_t taken = 0; taken < count && bytes < text.size(); ++taken) {
        bytes += first_character_bytes(text.substr(bytes));
    }
    return text.substr(0, bytes);
}

std::string_view last_characters(std::string_view text, std::size_t count) {
    const std::size_t total = character_count(text);
    if (total <= count) return text;
    return text.substr(first_characters(text, total - count).size());
}

}  // namespace warpbench
