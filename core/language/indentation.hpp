#pragma once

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

}  // namespace warpbench
