#include "compile/flags/flags.hpp"

#include "compile/flags/flag_table.hpp"
#include "compile/flags/host_options.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr int max_options_file_depth = 8;
constexpr std::size_t max_options_files = 100;

/// nvcc splits a list at commas, except after a backslash or between double quotes.
std::vector<std::string> split_list(std::string_view list) {
    std::vector<std::string> items(1);
    bool quoted = false;
    while (!list.empty()) {
        if (consume(list, "\\,")) {
            items.back() += ',';
        } else if (!quoted && consume(list, ",")) {
            items.emplace_back();
        } else {
            if (list.starts_with('"')) quoted = !quoted;
            items.back() += list.front();
            list.remove_prefix(1);
        }
    }
    std::erase(items, "");
    return items;
}

/// Splits the value of -D or -U into macros as nvcc does. Backslashes are removed twice. nvcc drops each one and takes
/// the next character literally. It then puts each macro between double quotes for its shell, which applies its own
/// escapes.
Result<std::vector<std::string>> split_macros(std::string_view list) {
    const auto stray = [list](char character) {
        return fail(ErrorKind::bad_input,
                    "nvcc refuses the stray {} in the macro {}; write \\{} if you mean the character itself", character,
                    list, character);
    };
    std::vector<std::string> items(1);
    bool quoted = false;
    for (std::string_view rest = list; !rest.empty();) {
        if (!quoted && consume(rest, ",")) {
            items.emplace_back();
            continue;
        }
        if (rest.starts_with('"')) quoted = !quoted;
        const bool is_escaped = consume(rest, "\\");
        if (is_escaped && rest.empty()) return stray('\\');
        items.back() += rest.front();
        rest.remove_prefix(1);
    }
    if (quoted) return stray('"');
    std::erase(items, "");
    for (std::string& item : items) {
        const auto words = split_shell_words('"' + replace_all(item, "\"", "\\\"") + '"');
        if (!words || words->size() != 1) {
            return fail(ErrorKind::bad_input,
                        "the macro {} is refused: its backslashes would break the quotes that nvcc puts around it for "
                        "a shell. Use --define, which takes the value literally",
                        list);
        }
        item = words->front();
    }
    std::erase(items, "");
    return items;
}

/// Returns the text that `split_macros`, and nvcc, read as exactly this macro.
std::string escaped_macro(std::string_view macro) {
    const bool quotes_pair_up = std::ranges::count(macro, '"') % 2 == 0;
    std::string text;
    for (const char character : macro) {
        // The shell needs one backslash before these characters, and that backslash must be doubled for nvcc.
        if (contains("\\$`", {&character, 1})) text += "\\\\";
        if (character == '\\' || character == ',' || (character == '"' && !quotes_pair_up)) text += '\\';
        text += character;
    }
    return text;
}

/// Removes the double quotes around a path. nvcc passes such a path on unchanged, and its shell then removes them.
std::string unquoted_path(const std::string& path) {
    const bool is_quoted = path.size() > 2 && path.starts_with('"') && path.ends_with('"');
    return is_quoted && path.find_first_not_of('"') != std::string::npos ? replace_all(path, "\"", "") : path;
}

/// Splits an options file as nvcc does: at blanks outside double quotes. A backslash escapes the next character. A
/// double quote is then dropped, unless a literal backslash stands before it. Single quotes mean nothing.
Result<std::vector<std::string>> split_options_file(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    while (!text.empty()) {
        const bool is_escaped = text.size() > 1 && consume(text, "\\");
        const char character = text.front();
        text.remove_prefix(1);
        if (!is_escaped && character == '"') quoted = !quoted;
        if (!is_escaped && !quoted && is_space(character)) {
            words.emplace_back();
        } else if (character != '"' || words.back().ends_with('\\')) {
            words.back() += character;
        }
    }
    if (quoted) return fail(ErrorKind::bad_input, "a \" is not closed");
    // A backslash at the end of a line leaves a word of nothing but that line's end.
    std::erase_if(words, [](const std::string& word) { return trim(word).empty(); });
    return words;
}

fs::path resolve_path(std::string_view flag_name, const std::string& path, const fs::path& base) {
    // A pre-included header that is not here is looked for along the include path.
    const bool searched = flag_name == "-include" && !is_file(base / path);
    const bool program = flag_name == "-ccbin" && !contains(path, "/");
    return searched || program ? fs::path(path) : absolute_path(base / path);
}

/// Appends `words` to `expanded`, with the words of each options file in place of those that name it.
Result<> expand_into(std::vector<std::string>& expanded, std::span<const std::string> words, const fs::path& base,
                     int depth, std::vector<fs::path>& files_read) {
    bool is_value = false;  // the word belongs to the option before it
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string_view word = words[i];
        const FlagSyntax* syntax = is_value ? nullptr : find_flag_syntax(word);
        const bool is_bare = syntax != nullptr && (word == syntax->short_name || word == syntax->long_name);
        std::vector<std::string> files;
        if (syntax != nullptr && syntax->role == FlagRole::options_file) {
            if (!is_bare) {
                files = split_list(after(word, "="));
            } else if (i + 1 < words.size()) {
                ++i;
                files = split_list(words[i]);
            }
        }
        std::ranges::transform(files, files.begin(), unquoted_path);
        // nvcc has no @FILE. That is the host compilers' form, and it has their syntax, which is a shell's.
        const bool is_response_file = !is_value && word.size() > 1 && consume(word, "@");
        if (is_response_file) files.emplace_back(word);
        if (files.empty()) expanded.push_back(words[i]);
        is_value = files.empty() && is_bare && syntax->value != FlagSyntax::none;
        for (const auto& file : files) {
            files_read.push_back(absolute_path(base / file));
            if (depth == max_options_file_depth || files_read.size() > max_options_files) {
                return fail(
                    ErrorKind::bad_input,
                    "options files are nested more than {} deep, or there are more than {} of them; stopped at {}",
                    max_options_file_depth, max_options_files, (base / file).string());
            }
            WB_TRY(content, read_text_file(base / file, mebibyte));
            const auto split_words = is_response_file ? split_shell_words : split_options_file;
            WB_TRY(inner, about((base / file).string(), split_words(content.text)));
            WB_CHECK(expand_into(expanded, inner, base, depth + 1, files_read));
        }
    }
    return {};
}

Result<> add_with_value(std::vector<Flag>& flags, const FlagSyntax& syntax, const std::string& value,
                        const fs::path& base) {
    const auto add = [&](std::string item) {
        flags.push_back({std::string(syntax.short_name), std::move(item), syntax.role});
    };
    switch (syntax.role) {
        case FlagRole::macro: {
            WB_TRY(macros, split_macros(value));
            std::ranges::for_each(macros, add);
            break;
        }
        case FlagRole::path:
        case FlagRole::host_compiler:
            // A folder may have a comma in its name.
            if (is_folder(base / value)) {
                add(resolve_path(syntax.short_name, value, base).string());
                break;
            }
            for (const auto& item : split_list(value))
                add(resolve_path(syntax.short_name, unquoted_path(item), base).string());
            break;
        case FlagRole::host_options:
        case FlagRole::ptxas_options:
            for (const auto& item : split_list(value)) {
                WB_TRY(options, split_shell_words(item));
                std::ranges::for_each(options, add);
            }
            break;
        default:
            add(value);
    }
    return {};
}

Result<> read_into(std::vector<Flag>& flags, std::span<const std::string> words, const fs::path& base) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string_view word = words[i];
        const FlagSyntax* syntax = find_flag_syntax(word);
        if (syntax == nullptr || (syntax->value == FlagSyntax::none && contains(word, "="))) {
            // A bare word may be the value of an option that is newer than the table.
            if (!word.starts_with('-') && (flags.empty() || flags.back().role != FlagRole::unknown)) {
                return fail(ErrorKind::bad_input, "'{}' is not an nvcc flag: flags start with a hyphen (-)", word);
            }
            flags.push_back({words[i], std::nullopt, FlagRole::unknown});
        } else if (syntax->short_name == "-dc") {
            flags.push_back({"-rdc", "true"});
        } else if (syntax->value == FlagSyntax::none) {
            flags.push_back({std::string(syntax->short_name), std::nullopt, syntax->role});
        } else {
            if (!consume(word, syntax->long_name)) consume(word, syntax->short_name);
            const bool has_equals_sign = consume(word, "=");
            if (!has_equals_sign && word.empty() && i + 1 < words.size()) {
                ++i;
                word = words[i];
            }
            if (word.empty()) return fail(ErrorKind::bad_input, "the flag {} needs a value", syntax->short_name);
            WB_CHECK(add_with_value(flags, *syntax, std::string(word), base));
        }
    }
    return {};
}

}  // namespace

std::vector<std::string> Flag::words() const {
    if (!value) return {name};
    if (name == last_include_flag) return {"-Xcompiler", name + *value};
    const bool is_shell_text = role == FlagRole::host_options || role == FlagRole::ptxas_options;
    const bool is_list = is_shell_text || role == FlagRole::path || role == FlagRole::host_compiler;
    auto text = is_shell_text ? join_shell_words({&*value, 1}) : *value;
    if (is_list) text = replace_all(text, ",", "\\,");
    if (role == FlagRole::macro) text = escaped_macro(text);
    if (role == FlagRole::macro || role == FlagRole::path || role == FlagRole::host_options) {
        if (name.size() == 2 && !text.starts_with('=')) return {name + text};
        return {name, text};
    }
    if (name == "-O" && is_digit(text.front())) return {name + text};
    return {name + '=' + text};
}

Result<std::vector<std::string>> expand_response_files(std::span<const std::string> words, const fs::path& base) {
    std::vector<std::string> expanded;
    std::vector<fs::path> files_read;
    WB_CHECK(expand_into(expanded, words, base, 0, files_read));
    return expanded;
}

std::vector<fs::path> response_files_in(std::span<const std::string> words, const fs::path& base) {
    std::vector<std::string> expanded;
    std::vector<fs::path> files_read;
    std::ignore = expand_into(expanded, words, base, 0, files_read);
    return files_read;
}

Result<std::vector<Flag>> read_flags(std::span<const std::string> words, const fs::path& base) {
    WB_TRY(expanded, expand_response_files(words, base));
    // A NUL would cut a program's argument or a path short.
    if (std::ranges::any_of(expanded, [](const std::string& word) { return word.find('\0') != std::string::npos; }))
        return fail(ErrorKind::bad_input, "a flag cannot contain a NUL character");
    std::vector<Flag> flags;
    WB_CHECK(read_into(flags, expanded, base));
    return with_host_values_attached(std::move(flags), base);
}

std::vector<std::string> to_words(std::span<const Flag> flags) {
    std::vector<std::string> words;
    for (const auto& flag : flags) std::ranges::copy(flag.words(), std::back_inserter(words));
    return words;
}

std::vector<Target> targets_in(std::span<const Flag> flags) {
    std::vector<Target> targets;
    for (const auto& flag : flags) {
        if (flag.role != FlagRole::target) continue;
        for (auto rest = after(*flag.value, "sm_"); !rest.empty(); rest = after(rest, "sm_")) {
            if (const auto target = Target::parse(consume_while(rest, is_word_char))) targets.push_back(*target);
        }
    }
    return targets;
}

}  // namespace warpbench
