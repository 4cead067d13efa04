#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpbench {

struct Indentation {
    bool uses_tabs = false;
    int width = 4;  ///< the columns of one level

    bool operator==(const Indentation&) const = default;
};

/// Finds how a text is indented, from the lines that follow an opening brace. Where it has none, or uses tabs, what
/// cannot be seen is taken from `usual`.
Indentation indentation_of(std::string_view text, Indentation usual);

/// Returns the column at which a new line is to start after some lines of code: under the first argument of a call that
/// is open, a level further in after a brace or the head of an `if` or a loop, and otherwise where the last statement
/// began.
int indentation_after(std::span<const std::string> lines, int level, int tab_width);

}  // namespace warpbench
