#pragma once

#include "model/function.hpp"
#include "model/target.hpp"
#include "support/text.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace warpbench {

/// A place in a log whose lines may have been broken or joined anywhere. What fails to match consumes nothing.
struct LogCursor {
    std::string_view rest;

    /// Matches regardless of spaces, line ends and Markdown's emphasis, even inside a word.
    bool take(std::string_view phrase);
    bool sees(std::string_view phrase) const { return LogCursor(*this).take(phrase); }
    bool at_line_end() const { return rest.empty() || rest.front() == '\n'; }

    /// Takes the digits of a number on one line.
    std::string take_digits();
    /// Takes digits that may go on in the next line. This is safe only where a word must follow the number.
    std::string take_wrapped_digits();
    /// Takes a name of symbol characters on one line.
    std::string_view take_symbol();
    std::optional<Target> take_target();
    void skip_gap();
};

constexpr bool is_symbol_char(char c) {
    return is_word_char(c) || c == '$';
}

/// Returns nothing for a number that is too large to be a real figure, so that sums of figures cannot overflow.
Figure to_figure(std::string_view digits, int base = 10);

}  // namespace warpbench
