#pragma once

#include <string>
#include <string_view>

/// Quotes text so that Markdown shows it as it is.
namespace warpbench {

std::string markdown_escaped(std::string_view text);
std::string code_span(std::string_view text);
/// Makes a code block. `body` must end with a line feed.
std::string fenced(std::string_view language, const std::string& body);

}  // namespace warpbench
