#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbench {

/// How a text file was stored, so that saving can store it the same way.
enum class Encoding : std::uint8_t { utf8, utf8_bom, utf16_le, utf16_be, latin1 };

struct DecodedText {
    std::string text;  ///< UTF-8 without a byte order mark; line ends are untouched
    Encoding encoding = Encoding::utf8;

    bool operator==(const DecodedText&) const = default;
};

/// Converts a file's bytes to UTF-8. Unmarked text that is not valid UTF-8 is Latin-1. Fails on data that is not text.
Result<DecodedText> decode_text(std::string_view bytes);

/// Fails when `encoding` cannot hold one of the characters.
Result<std::string> encode_text(std::string_view utf8, Encoding encoding);

/// Makes a tool's output fit for a terminal or a label: valid UTF-8 with no control characters but tab and line feed.
std::string printable(std::string_view bytes);

std::string_view to_string(Encoding encoding);

}  // namespace warpbench
