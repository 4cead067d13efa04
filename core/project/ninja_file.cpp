#include "project/ninja_file.hpp"

#include "support/files.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <cstddef>
#include <functional>
#include <map>

namespace warpbench {
namespace {

using NinjaVariables = std::map<std::string, std::string, std::less<>>;

/// A build statement whose command is not yet worked out, because it sees the last values of the file's variables.
struct NinjaBuild {
    std::string rule{};
    std::vector<std::string> outputs{};
    std::vector<std::string> inputs{};
    NinjaVariables variables{};
};

bool is_ninja_blank(char character) {
    return character == ' ';
}

std::string_view consume_ninja_name(std::string_view& text) {
    return consume_while(text, [](char c) { return is_word_char(c) || c == '-' || c == '.'; });
}

/// Whether the line ends with a `$` that is not itself escaped.
bool ninja_line_continues(std::string_view line) {
    const std::size_t dollars = line.size() - (line.find_last_not_of('$') + 1);
    return dollars % 2 == 1;
}

/// Removes and returns the text before the next of `ends` that is not escaped.
std::string_view consume_ninja_path(std::string_view& text, std::string_view ends) {
    bool is_escaped = false;
    return consume_while(text, [&](char character) {
        if (!is_escaped && contains(ends, {&character, 1})) return false;
        is_escaped = !is_escaped && character == '$';
        return true;
    });
}

class NinjaReader {
public:
    Result<> read_line(std::string_view line) {
        const bool is_indented = !consume_while(line, is_ninja_blank).empty();
        const std::string name(consume_ninja_name(line));
        consume_while(line, is_ninja_blank);
        if (!is_indented) block_ = Block::none;
        if (!name.empty() && consume(line, "=")) {
            consume_while(line, is_ninja_blank);
            return set_variable(name, line);
        }
        if (!is_indented && name == "build") return read_build(line);
        if (!is_indented && name == "rule") {
            block_ = Block::rule;
            last_rule_ = trim(line);
            rules_[last_rule_].clear();
            return {};
        }
        if (name == "pool") block_ = Block::pool;
        if (name == "pool" || name == "default") return {};
        if (name == "include" || name == "subninja")
            return fail(ErrorKind::bad_input, "Warpbench does not support `{}` statements", name);
        return fail(ErrorKind::bad_input, "this is not a variable, rule or build statement");
    }

    Result<std::vector<NinjaStatement>> statements() {
        std::vector<NinjaStatement> all;
        for (const NinjaBuild& build : builds_) {
            WB_TRY(command, value_of("command", &build, 0));
            all.push_back({build.rule, build.inputs, std::move(command)});
        }
        return all;
    }

private:
    enum class Block : std::uint8_t { none, rule, build, pool };
    static constexpr int most_depth = 16;

    Result<> set_variable(const std::string& name, std::string_view text) {
        if (block_ == Block::pool) return {};
        // A rule's variables are expanded for each statement that uses the rule, and all others at once.
        if (block_ == Block::rule) {
            rules_[last_rule_][name] = text;
            return {};
        }
        WB_TRY(value, expand(text, nullptr, 0));
        NinjaVariables& scope = block_ == Block::build ? builds_.back().variables : variables_;
        scope[name] = std::move(value);
        return {};
    }

    Result<> read_build(std::string_view line) {
        std::string_view outputs = consume_ninja_path(line, ":");
        if (!consume(line, ":")) return fail(ErrorKind::bad_input, "the build statement has no colon");
        consume_while(line, is_ninja_blank);
        const std::string rule(consume_ninja_name(line));
        if (rule != "phony" && !rules_.contains(rule)) return fail(ErrorKind::bad_input, "there is no rule '{}'", rule);

        // The paths behind a bar are only dependencies, and no part of `$in` or `$out`.
        WB_TRY(output_paths, read_paths(consume_ninja_path(outputs, "|")));
        WB_TRY(input_paths, read_paths(consume_ninja_path(line, "|")));
        builds_.push_back({rule, std::move(output_paths), std::move(input_paths)});
        block_ = Block::build;
        return {};
    }

    Result<std::vector<std::string>> read_paths(std::string_view text) {
        std::vector<std::string> paths;
        for (consume_while(text, is_ninja_blank); !text.empty(); consume_while(text, is_ninja_blank)) {
            WB_TRY(path, expand(consume_ninja_path(text, " "), nullptr, 0));
            paths.push_back(std::move(path));
        }
        return paths;
    }

    Result<std::string> expand(std::string_view text, const NinjaBuild* build, int depth) {
        std::string expanded;
        WB_CHECK(spend(text.size()));
        while (true) {
            expanded += consume_while(text, [](char c) { return c != '$'; });
            if (!consume(text, "$")) return expanded;
            if (text.starts_with('$') || text.starts_with(' ') || text.starts_with(':')) {
                expanded += text.front();
                text.remove_prefix(1);
                continue;
            }
            // Without braces a dot ends the name, as in `$out.d`.
            const bool has_braces = consume(text, "{");
            const auto name = has_braces ? consume_ninja_name(text)
                                         : consume_while(text, [](char c) { return is_word_char(c) || c == '-'; });
            if (name.empty() || (has_braces && !consume(text, "}")))
                return fail(ErrorKind::bad_input, "a $ is not followed by a variable's name; write $$ for a literal $");
            WB_TRY(value, value_of(name, build, depth));
            WB_CHECK(spend(value.size()));
            expanded += value;
        }
    }

    /// Looks in the statement, then in its rule, and then in the file. A variable that is not set is empty.
    Result<std::string> value_of(std::string_view name, const NinjaBuild* build, int depth) {
        if (depth > most_depth)
            return fail(ErrorKind::bad_input, "the variable '{}' refers to itself, or is nested more than {} deep",
                        name, most_depth);
        if (build != nullptr) {
            if (name == "in") return join_shell_words(build->inputs);
            if (name == "out") return join_shell_words(build->outputs);
            if (const auto own = build->variables.find(name); own != build->variables.end()) return own->second;
            const NinjaVariables& of_rule = rules_[build->rule];
            if (const auto found = of_rule.find(name); found != of_rule.end())
                return expand(found->second, build, depth + 1);
        }
        const auto found = variables_.find(name);
        if (found == variables_.end()) return std::string();
        WB_CHECK(spend(found->second.size()));
        return found->second;
    }

    /// Counts expanded bytes against a limit. Without one, a few lines in which each variable repeats the one before
    /// would fill the memory.
    Result<> spend(std::size_t bytes) {
        spent_ += bytes;
        if (spent_ > 64 * mebibyte)
            return fail(ErrorKind::bad_input, "the variables expand to more than the limit of 64 MiB");
        return {};
    }

    NinjaVariables variables_;
    std::map<std::string, NinjaVariables> rules_;
    std::vector<NinjaBuild> builds_;
    Block block_ = Block::none;  ///< what an indented variable belongs to
    std::string last_rule_;
    std::size_t spent_ = 0;
};

}  // namespace

Result<std::vector<NinjaStatement>> parse_ninja_file(std::string_view text) {
    NinjaReader reader;
    std::string joined;
    bool is_continued = false;
    int number = 0;
    for (std::string_view line : split_lines(text)) {
        ++number;
        if (is_continued) {
            consume_while(line, is_ninja_blank);
        } else if (trim(line).empty() || trim(line).starts_with('#')) {
            continue;
        }
        joined += line;
        is_continued = ninja_line_continues(line);
        if (is_continued) {
            joined.pop_back();
            continue;
        }
        WB_CHECK(about(fmt::format("line {}", number), reader.read_line(joined)));
        joined.clear();
    }
    if (is_continued) return fail(ErrorKind::bad_input, "line {}: the file ends after a $", number);
    return reader.statements();
}

}  // namespace warpbench
