#pragma once

#include "support/error.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// Splits as a POSIX shell would, with its quotes and backslashes. Nothing is expanded or run.
Result<std::vector<std::string>> split_shell_words(std::string_view text);

/// Returns text that a shell reads back as exactly these words.
std::string join_shell_words(std::span<const std::string> words);

/// Whether a shell would take `word` literally, quoted or not.
bool is_shell_safe(std::string_view word);

}  // namespace warpbench
