#include "parse/source/includes.hpp"

#include "support/text.hpp"

#include <set>

namespace warpbench {

std::optional<LineMarker> line_marker(std::string_view line) {
    if (!consume(line, "# ")) return std::nullopt;
    const auto number = parse_number<int>(consume_while(line, is_digit));
    consume(line, " ");
    auto file = consume_string_literal(line);
    if (!number || !file) return std::nullopt;
    return LineMarker{*number, std::move(*file), line.starts_with(" 1")};
}

std::vector<std::string> entered_files(std::string_view preprocessed) {
    std::set<std::string> files;
    for (const auto line : split_lines(preprocessed)) {
        if (!line.starts_with('#') || !contains(line, "\" 1")) continue;
        auto marker = line_marker(line);
        if (marker && marker->enters && !marker->file.starts_with('<')) files.insert(std::move(marker->file));
    }
    return {files.begin(), files.end()};
}

std::vector<IncludeName> include_names(std::string_view source) {
    std::vector<IncludeName> names;
    int number = 0;
    for (auto line : split_lines(source)) {
        ++number;
        if (!trim(line).starts_with('#') && !contains(line, "__has_include")) continue;
        for (line = after(line, "include"); !line.empty(); line = after(line, "include")) {
            consume_while(line, [](char c) { return is_space(c) || c == '('; });
            const bool quoted = consume(line, "\"");
            if (!quoted && !consume(line, "<")) continue;
            const auto name = consume_while(line, [quoted](char c) { return c != (quoted ? '"' : '>'); });
            names.push_back({std::string(name), quoted, number});
        }
    }
    return names;
}

}  // namespace warpbench
