#include "parse/source/ignore_comments.hpp"

#include "model/rule_name.hpp"
#include "parse/source/comments.hpp"

#include <algorithm>
#include <utility>

namespace warpbench {
namespace {

constexpr std::string_view ignore_marker = "warpbench";
constexpr std::string_view ignore_example = "write, for example, 'warpbench: ignore fp64'";

/// Returns where the marker next stands, in any case. Every user's header is searched after each edit, so this goes
/// from one 'w' to the next.
std::size_t find_ignore_marker(std::string_view text) {
    std::size_t first = std::string_view::npos;
    for (const char initial : {'w', 'W'}) {
        for (auto at = text.find(initial); at < first; at = text.find(initial, at + 1)) {
            if (to_lower(text.substr(at, ignore_marker.size())) == ignore_marker) first = at;
        }
    }
    return first;
}

bool is_rule_name_char(char c) {
    return is_word_char(c) || c == '-';
}

std::vector<std::string> words_in_comment(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) {
        consume_while(text, [](char c) { return !is_rule_name_char(c); });
        if (const auto word = consume_while(text, is_rule_name_char); !word.empty()) words.emplace_back(word);
    }
    return words;
}

bool is_rule_name(const std::string& word) {
    return rule_named(word).has_value();
}

/// A word with a hyphen counts even if it is misspelt, so that the user hears of that.
bool is_meant_as_rule(const std::string& word) {
    return is_rule_name(word) || contains(word, "-") || contains(word, "_");
}

/// Returns the names that follow "ignore". The user may add a reason, which is left out: it starts at punctuation, or
/// at words after a name that do not look like rules.
std::vector<std::string> names_to_ignore(std::string_view text) {
    consume_while(text, [](char c) { return !is_word_char(c); });
    const auto list = consume_while(
        text, [](char c) { return is_rule_name_char(c) || contains(" \t,\"'`", std::string_view(&c, 1)); });
    std::vector<std::string> names;
    for (const auto item : split(before(before(list, " -"), "--"), ',')) {
        std::vector<std::string> words = words_in_comment(item);
        std::erase(words, "and");
        if (const std::string whole = join(words, "-"); words.size() == 1 || is_rule_name(whole)) {
            names.push_back(whole);
        } else if (std::ranges::all_of(words, is_meant_as_rule)) {
            names.insert(names.end(), words.begin(), words.end());
        } else {
            names.push_back(words.front());
            break;
        }
    }
    return names;
}

/// Reads what follows one marker. Prose that merely mentions Warpbench adds nothing.
void read_directive(std::string_view text, IgnoreComment& comment) {
    const auto separator = consume_while(text, [](char c) { return is_space(c) || c == ':' || c == '-' || c == '_'; });
    const std::string verb(consume_while(text, is_rule_name_char));
    if (to_lower(verb) != "ignore") {
        const bool names_a_rule = is_rule_name(verb) || std::ranges::any_of(names_to_ignore(text), is_rule_name);
        if (contains(separator, ":") && names_a_rule)
            comment.mistakes.push_back(fmt::format("'warpbench: {}' silences nothing; {}", verb, ignore_example));
        return;
    }
    const std::vector<std::string> names = names_to_ignore(before(text, "\n"));
    if (names.empty()) comment.mistakes.push_back(fmt::format("'warpbench: ignore' names no rule; {}", ignore_example));
    for (const std::string& name : names) {
        if (const auto rule = rule_named(name)) {
            comment.rules.push_back(*rule);
        } else {
            comment.mistakes.push_back(rule.error().message);
        }
    }
}

/// Finds the line of code that a comment is about. Further comments and pragmas may stand between the two.
int line_of_code_for(const Comment& comment, std::span<const std::string_view> code,
                     std::span<const std::string_view> text) {
    for (int line = comment.first_line; std::cmp_less_equal(line, code.size()); ++line) {
        const auto index = static_cast<std::size_t>(line) - 1;
        const std::string_view words = trim(code[index]);
        if (!words.empty() && !words.starts_with("#pragma")) return line;
        if (line > comment.last_line && trim(text[index]).empty()) break;
    }
    return 0;
}

bool ignores_on_line(std::string_view text, int line, FindingId rule) {
    return std::ranges::any_of(read_ignore_comments(text), [&](const IgnoreComment& comment) {
        return comment.code_line == line && std::ranges::count(comment.rules, rule) > 0;
    });
}

}  // namespace

std::vector<IgnoreComment> read_ignore_comments(std::string_view text) {
    std::vector<IgnoreComment> found;
    if (find_ignore_marker(text) == std::string_view::npos) return found;
    const CodeAndComments parts = separate_comments(text);
    const auto code_lines = split_lines(parts.code);
    const auto text_lines = split_lines(text);
    for (const Comment& comment : parts.comments) {
        IgnoreComment read{.line = comment.first_line};
        std::string_view rest = comment.text;
        for (auto at = find_ignore_marker(rest); at != std::string_view::npos; at = find_ignore_marker(rest)) {
            rest.remove_prefix(at + ignore_marker.size());
            read_directive(rest, read);
        }
        if (read.rules.empty() && read.mistakes.empty()) continue;
        read.code_line = line_of_code_for(comment, code_lines, text_lines);
        if (read.code_line == 0 && !read.rules.empty()) {
            read.mistakes.emplace_back(
                "this comment silences nothing, because no code is on its line or directly below it. For a whole "
                "project, use the key 'ignore' of the project file");
        }
        found.push_back(std::move(read));
    }
    return found;
}

std::map<fs::path, std::vector<IgnoreComment>> ignore_comments_in(const Build& build) {
    std::map<fs::path, std::vector<IgnoreComment>> by_file;
    by_file[build.snapshot.path] = read_ignore_comments(build.snapshot.text);
    for (const auto& [path, content] : build.header_texts) by_file.emplace(path, read_ignore_comments(content->text));
    std::erase_if(by_file, [](const auto& entry) { return entry.second.empty(); });
    return by_file;
}

std::vector<Diagnostic> ignore_comment_warnings(const Build& build) {
    std::vector<Diagnostic> warnings;
    for (const auto& [file, comments] : ignore_comments_in(build)) {
        for (const IgnoreComment& comment : comments) {
            for (const std::string& mistake : comment.mistakes) {
                warnings.push_back({.severity = Severity::warning,
                                    .message = mistake,
                                    .file = file.string(),
                                    .line = comment.line,
                                    .source_line = file == build.snapshot.path ? comment.line : 0});
            }
        }
    }
    return warnings;
}

Result<std::string> with_ignore_comment(std::string text, int line, FindingId rule) {
    const auto lines = split_lines(text);
    if (line < 1 || std::cmp_greater(line, lines.size()))
        return fail(ErrorKind::bad_input, "there is no line {}", line);
    if (ignores_on_line(text, line, rule)) return text;

    const std::string_view old = lines[static_cast<std::size_t>(line) - 1];
    const auto start = static_cast<std::size_t>(old.data() - text.data());
    constexpr std::string_view opening = "warpbench: ignore ";
    const auto present = old.rfind(opening);
    if (present != std::string_view::npos) {
        std::string extended = text;
        extended.insert(start + present + opening.size(), fmt::format("{}, ", to_string(rule)));
        // The words that were found may be inside a string, and then a new comment is needed after all.
        if (ignores_on_line(extended, line, rule)) return extended;
    }
    if (old.ends_with('\\')) {
        text.insert(start + old.size() - 1, fmt::format("/* {}{} */ ", opening, to_string(rule)));
    } else {
        text.insert(start + old.size(), fmt::format("  // {}{}", opening, to_string(rule)));
    }
    if (!ignores_on_line(text, line, rule))
        return fail(ErrorKind::bad_input, "a comment cannot be added to line {}", line);
    return text;
}

}  // namespace warpbench
