#pragma once

#include "parse/log/log_cursor.hpp"

#include <string>
#include <string_view>

namespace warpbench {

// What ptxas says before a name.
inline constexpr std::string_view entry_words = "Compiling entry function";
inline constexpr std::string_view properties_words = "Function properties for";
inline constexpr std::string_view spill_warning_words = "local memory in function";

/// Takes a name, mangled or not, quoted or not, on one line or several.
std::string take_name(LogCursor& cursor);

/// Mends a name that was wrapped, or that a forum has put spaces into.
std::string unwrapped_name(std::string_view text);

}  // namespace warpbench
