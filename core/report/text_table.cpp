#include "report/text_table.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>

namespace warpbench {

std::string on_one_line(std::string_view text) {
    std::string line = printable(text);
    std::ranges::replace_if(line, is_space, ' ');
    return line;
}

std::string text_table(TextRows rows, std::size_t left_columns) {
    std::vector<std::size_t> widths;
    for (auto& row : rows) {
        std::ranges::transform(row, row.begin(), on_one_line);
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], character_count(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - character_count(row[i]), ' ');
            if (i > 0) text += "  ";
            text += i < left_columns ? row[i] + padding : padding + row[i];
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string wrap_text(std::string_view text, std::size_t width, std::string_view indent) {
    std::string wrapped;
    std::string line;
    for (const auto word : split(text, ' ')) {
        if (!line.empty() && line.size() + 1 + word.size() > width) {
            wrapped += line + '\n';
            line.clear();
        }
        line.append(line.empty() ? indent : " ").append(word);
    }
    return wrapped + line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string hanging_paragraph(std::string_view first, const std::string& text, std::size_t width) {
    const std::string indent(first.size(), ' ');
    std::string wrapped = wrap_text(text, width, indent);
    wrapped.replace(0, first.size(), first);
    return wrapped;
}

}  // namespace warpbench
