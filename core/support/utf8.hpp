#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

/// Counts and cuts UTF-8 text by characters. A byte that belongs to no valid sequence counts as one character.
namespace warpbench {

struct Utf8Character {
    char32_t code = 0;
    std::size_t bytes = 0;
};

constexpr bool is_ascii_byte(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

bool is_valid_utf8(std::string_view bytes);

/// Decodes the character that `text` starts with. Returns nothing when the text is empty or starts with invalid bytes.
std::optional<Utf8Character> decode_character(std::string_view text);

std::size_t character_count(std::string_view text);

/// The first `count` characters, or the whole text if it has fewer.
std::string_view first_characters(std::string_view text, std::size_t count);

/// The last `count` characters, or the whole text if it has fewer.
std::string_view last_characters(std::string_view text, std::size_t count);

}  // namespace warpbench
