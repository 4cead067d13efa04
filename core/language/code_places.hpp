#pragma once

#include "support/files.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// A place in a text. Lines count from 1, and `column` is the number of bytes before the place in its line.
struct TextPosition {
    int line = 1;
    int column = 0;

    auto operator<=>(const TextPosition&) const = default;
};

struct TextRange {
    TextPosition start;
    TextPosition end;

    auto operator<=>(const TextRange&) const = default;
};

struct FileRange {
    fs::path file;
    TextRange range;

    auto operator<=>(const FileRange&) const = default;
};

struct TextEdit {
    TextRange range;
    std::string text;
};

/// Finds the lines of a text, which must outlive it.
class LineStarts {
public:
    explicit LineStarts(std::string_view text);

    TextPosition position_of(std::size_t offset) const;
    /// Returns a line without its line end.
    std::string_view line(int number) const;

private:
    std::string_view text_;
    std::vector<std::size_t> starts_{0};
};

/// Returns the offsets at which `word` stands in `text`, not counting those where it is part of a longer name.
std::vector<std::size_t> find_word(std::string_view text, std::string_view word);

/// Names may hold any character outside ASCII.
bool is_name_byte(char byte);

}  // namespace warpbench
