#include "compile/parked/preamble.hpp"

#include "support/text.hpp"

#include <optional>
#include <vector>

namespace warpbench::parked {
namespace {

/// Removes a line with its continuations, and returns it without comments. Returns nothing if the text ends first.
std::optional<std::string> consume_line(std::string_view& text) {
    std::string line;
    bool in_string = false;
    bool in_comment = false;
    while (!text.empty()) {
        if (consume(text, "\\\n") || consume(text, "\\\r\n")) continue;
        if (consume(text, "\n")) return line;
        if (!in_string && !in_comment && consume(text, "/*")) {
            text = after(text, "*/");
            line += ' ';
            continue;
        }
        if (!in_string && text.starts_with("//")) in_comment = true;
        if (!in_comment) line += text.front();
        if (text.front() == '"') in_string = !in_string;
        text.remove_prefix(1);
    }
    return std::nullopt;
}

}  // namespace

Preamble preamble_of(std::string_view source) {
    Preamble preamble;
    std::vector<bool> in_else;  // for each open conditional
    std::size_t depth_at_end = 0;
    std::string_view rest = source;
    while (const auto line = consume_line(rest)) {
        std::string_view words = trim(*line);
        if (words.empty()) continue;
        if (!consume(words, "#")) break;
        words = trim(words);
        const auto name = consume_while(words, is_word_char);
        if (name.starts_with("if")) in_else.push_back(false);
        if ((name == "else" || name == "endif") && in_else.empty()) break;
        if (name == "else") in_else.back() = true;
        if (name == "endif") in_else.pop_back();

        const bool extends_preamble = name == "include" || (name == "pragma" && trim(words) == "once");
        const bool closes_its_conditional = in_else.size() < depth_at_end;
        if (!extends_preamble && !closes_its_conditional) continue;
        preamble = {source.size() - rest.size()};
        depth_at_end = in_else.size();
        for (const bool is_else : in_else) {
            preamble.closing += "#endif\n";
            preamble.reopening += is_else ? "#if 0\n#else\n" : "#if 1\n";
        }
    }
    return preamble;
}

}  // namespace warpbench::parked
