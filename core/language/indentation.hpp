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

/// Finds how a text is indented, from the lines that follow an opening brace. A text with no such lines gets `usual`,
/// and one that is indented with tabs gets the width of `usual`.
Indentation indentation_of(std::string_view text, Indentation usual);

/// Returns the column at which a new line is to start after some lines of code. Inside an open call, that is under the
/// first argument. After an opening brace or the head of an `if` or a loop, it is `level` columns further in. Otherwise
/// it is where the last statement began.
int indentation_after(std::span<const std::string> lines, int level, int tab_width);

}  // namespace warpbench
