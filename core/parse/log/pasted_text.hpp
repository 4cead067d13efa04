#pragma once

#include <string>
#include <string_view>

namespace warpbench {

/// Undoes what terminals, web pages, word processors and string literals do to characters: colours, tags, entities,
/// escapes, curly quotes and odd spaces. A line end of the input stays LF; one that was spelled out, as `\n` or
/// `<br>`, becomes CR, so that the input's lines can still be counted.
std::string plain_text(std::string_view pasted);

}  // namespace warpbench
