#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

using TextRow = std::vector<std::string>;
using TextRows = std::vector<TextRow>;

/// The width at which the terminal's paragraphs are wrapped.
constexpr std::size_t usual_text_width = 110;

/// Makes text printable, and turns its line feeds and tabs into spaces.
std::string on_one_line(std::string_view text);

/// Lays out rows, the first being the titles, each on one line whatever its cells hold. The first `left_columns` are
/// aligned left and the rest right.
std::string text_table(TextRows rows, std::size_t left_columns);

/// Breaks at spaces into indented lines of at most `width` bytes, as far as the words allow.
std::string wrap_text(std::string_view text, std::size_t width, std::string_view indent);

/// Wraps text, with `first` in front of the first line and as many spaces in front of the others.
std::string hanging_paragraph(std::string_view first, const std::string& text, std::size_t width);

}  // namespace warpbench
