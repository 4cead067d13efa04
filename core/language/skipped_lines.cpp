#include "language/skipped_lines.hpp"

#include "parse/source/comments.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

/// A directive, with the lines that continue it.
struct Directive {
    std::string_view name;
    std::string text;
    int first_line = 0;
    int last_line = 0;
};

std::vector<Directive> directives_in(std::string_view code) {
    std::vector<Directive> directives;
    int number = 0;
    bool is_continued = false;
    for (std::string_view line : split_lines(code)) {
        ++number;
        line = trim(line);
        if (!is_continued) {
            if (!consume(line, "#")) continue;
            line = trim(line);
            directives.push_back({consume_while(line, is_word_char), "", number});
        }
        directives.back().text += line;
        directives.back().last_line = number;
        is_continued = line.ends_with('\\');
    }
    return directives;
}

bool asks_about_the_compiler(std::string_view condition) {
    return std::ranges::any_of(std::initializer_list<std::string_view>{"__clang", "__GNUC", "__llvm__", "__CUDA__",
                                                                       "__has_builtin", "__has_feature", "__NVPTX__"},
                               [condition](std::string_view macro) { return contains(condition, macro); });
}

}  // namespace

std::vector<TextRange> skipped_by_nvcc_too(std::string_view text, std::vector<TextRange> skipped) {
    if (skipped.empty()) return skipped;
    const std::string code = separate_comments(text).code;
    // For each #if that is open, this says whether a condition of its own or of an outer one is in doubt.
    std::vector<bool> in_doubt{false};
    std::vector<std::pair<int, bool>> doubt_from_line{{0, false}};
    for (const Directive& directive : directives_in(code)) {
        if (directive.name.starts_with("if")) in_doubt.push_back(in_doubt.back());
        const bool is_condition = directive.name.starts_with("if") || directive.name.starts_with("elif");
        if (is_condition && asks_about_the_compiler(directive.text)) in_doubt.back() = true;
        if (directive.name == "endif" && in_doubt.size() > 1) in_doubt.pop_back();
        doubt_from_line.emplace_back(directive.first_line + 1, in_doubt.back());
    }
    std::erase_if(skipped, [&doubt_from_line](const TextRange& range) {
        const auto next = std::ranges::upper_bound(doubt_from_line, range.start.line, {}, &std::pair<int, bool>::first);
        return std::prev(next)->second;
    });
    return skipped;
}

std::vector<int> unseen_uses(std::string_view text, std::string_view word, std::span<const TextRange> skipped) {
    const std::string code = separate_comments(text).code;
    std::vector<TextRange> unseen(skipped.begin(), skipped.end());
    for (const Directive& directive : directives_in(code)) {
        if (directive.name == "define" || directive.name == "pragma")
            unseen.push_back({{directive.first_line}, {directive.last_line}});
    }
    const LineStarts starts(code);
    std::set<int> lines;
    for (const std::size_t offset : find_word(code, word)) {
        const int line = starts.position_of(offset).line;
        const auto holds_line = [line](const TextRange& range) {
            return range.start.line <= line && line <= range.end.line;
        };
        if (std::ranges::any_of(unseen, holds_line)) lines.insert(line);
    }
    return {lines.begin(), lines.end()};
}

}  // namespace warpbench
