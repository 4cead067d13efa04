#include "compile/flags/imported_command.hpp"

#include "compile/flags/flag_table.hpp"
#include "compile/flags/host_options.hpp"
#include "compile/flags/other_compiler.hpp"
#include "parse/source/lookalikes.hpp"
#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::string_view makes_other_output = "does not affect the cubin";
constexpr std::string_view only_warns = "affects only warnings";

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [word](std::string_view prefix) { return word.starts_with(prefix); });
}

bool ends_the_command(std::string_view word) {
    return word == "&&" || word == "||" || word == ";" || word == "&" ||
           starts_with_any(word, {"|", ">", "2>", "&>", "#"});
}

/// The host compiler only preprocesses here, so its options matter just where they set a macro or find a header.
bool bears_on_preprocessing(std::string_view option) {
    if (option.starts_with("-Wp,")) return !option.starts_with("-Wp,-M");
    if (option == "-s" || option == "-pie" || option == "-no-pie" || option == "-pg") return false;
    return !starts_with_any(option, {"-W",
                                     "-g",
                                     "-pedantic",
                                     "-pipe",
                                     "-rdynamic",
                                     "--coverage",
                                     "-fdiagnostics",
                                     "-fcolor",
                                     "-fmessage",
                                     "-fdebug",
                                     "-fprofile",
                                     "-ftest-coverage",
                                     "-flto",
                                     "-ffat-lto",
                                     "-fuse-ld",
                                     "-ffunction-sections",
                                     "-fdata-sections",
                                     "-fmax-errors",
                                     "-ferror-limit",
                                     "-fuse-linker-plugin",
                                     "-frecord-",
                                     "-frandom-seed",
                                     "-fpch-",
                                     "-ftime-",
                                     "-fopt-info",
                                     "-fcoverage-",
                                     "--param",
                                     "-static",
                                     "-shared",
                                     "-nostdlib",
                                     "-nodefaultlibs",
                                     "-nostartfiles",
                                     "-rtlib",
                                     "-save-temps",
                                     "-M",
                                     "-z",
                                     "-l",
                                     "-L",
                                     "-Q"});
}

/// Whether a word that is not in nvcc's table is an option of the host compiler, which nvcc forwards under CMake.
bool is_forwarded_option(std::string_view word) {
    if (starts_with_any(word, {"-fdevice", "-forward", "-gen-"})) return false;
    return host_option_takes_next(word) || !host_path_option(word).empty() || !bears_on_preprocessing(word) ||
           starts_with_any(word, {"-W", "-f", "-m", "-p", "-stdlib=", "-nostdinc", "-no-canonical", "-ansi", "-B",
                                  "-specs=", "--specs=", "--gcc-toolchain="});
}

/// Whether a bare word names a file. If it does not, it may be the value of an option that is newer than the table.
bool looks_like_a_file(const fs::path& word) {
    const std::string extension = word.extension().string();
    return extension.size() > 1 && is_letter(extension[1]);
}

/// Turns a host option that adds an include folder or sets macros into nvcc's own flags, whose values may hold any
/// character. Returns no flags for any other option.
std::vector<Flag> as_nvcc_flags(const Flag& flag) {
    if (flag.role != FlagRole::host_options) return {};
    const std::string option = flag.value.value_or("");
    if (const auto name = host_path_option(option); name == "-I" || name == "-isystem")
        return {{std::string(name), option.substr(name.size()), FlagRole::path}};

    std::string_view list = option;
    const auto items = consume(list, "-Wp,") ? split(list, ',') : std::vector{list};
    std::vector<Flag> macros;
    for (const std::string_view item : items) {
        if (item.size() <= 2 || !starts_with_any(item, {"-D", "-U"})) return {};
        macros.push_back({std::string(item.substr(0, 2)), std::string(item.substr(2)), FlagRole::macro});
    }
    return macros;
}

/// Sorts the words of a command into the flags to keep and those to drop, each with its reason.
class CommandImporter {
public:
    explicit CommandImporter(fs::path folder) : folder_(std::move(folder)) {}

    void drop(std::span<const std::string> words, std::string_view reason) {
        if (!words.empty()) command.dropped.push_back({printable(join_shell_words(words)), std::string(reason)});
    }

    Result<> read_nvcc(std::span<const std::string> given) {
        WB_TRY(words, expand_response_files(given, folder_));
        std::vector<std::string> kept;
        for (std::span<const std::string> rest = words; !rest.empty();) rest = rest.subspan(read_option(rest, kept));
        WB_TRY(flags, read_flags(kept, folder_));

        // nvcc gives the host's options to the preprocessor before its own, so their macros and folders come first.
        std::vector<Flag> own;
        for (Flag& flag : flags) {
            const auto same = as_nvcc_flags(flag);
            std::ranges::copy(to_words(same), std::back_inserter(command.flags));
            if (same.empty()) own.push_back(std::move(flag));
        }
        const auto real_targets = targets_in(own);
        for (Flag& flag : own) keep_or_drop(std::move(flag), real_targets);
        return {};
    }

    Result<> read_other(std::span<const std::string> given) {
        WB_TRY(translated, translate_other_compiler(given, folder_));
        command.flags = std::move(translated.flags);
        std::ranges::move(translated.dropped, std::back_inserter(command.dropped));
        return {};
    }

    ImportedCommand command;

private:
    /// Adds the option that `words` start with to `kept`, as nvcc's flags. Returns how many of the words it takes.
    std::size_t read_option(std::span<const std::string> words, std::vector<std::string>& kept) {
        const std::string& word = words.front();
        const bool has_next = words.size() > 1;
        if (const FlagSyntax* syntax = find_flag_syntax(word); syntax != nullptr && !is_host_warning(words)) {
            const bool is_bare = word == syntax->short_name || word == syntax->long_name;
            const bool value_is_next = syntax->value != FlagSyntax::none && is_bare && has_next;
            const auto option = words.first(value_is_next ? 2 : 1);
            const std::string_view value = option.size() == 2 ? words[1] : after(word, "=");
            // A build system may write an -X option with an empty value, or with several options in one word.
            if (syntax->short_name.starts_with("-X") && trim(value).empty()) return option.size();
            if (syntax->short_name == "-Xcudafe") {
                kept.insert(kept.end(), {"-Xcudafe", replace_all(trim(value), " ", ",")});
            } else {
                kept.insert(kept.end(), option.begin(), option.end());
            }
            return option.size();
        }
        if (is_forwarded_option(word)) {
            const auto option = words.first(host_option_takes_next(word) && has_next ? 2 : 1);
            for (const std::string& each : option)
                std::ranges::copy(Flag{"-Xcompiler", each, FlagRole::host_options}.words(), std::back_inserter(kept));
            return option.size();
        }
        if (word == "-xcu" || (word.starts_with("-o") && looks_like_a_file(word))) {
            drop({&word, 1}, makes_other_output);
            return 1;
        }
        if (!word.starts_with('-')) {
            drop({&word, 1}, "is an input file");
            return 1;
        }
        // Whether this is a newer option of nvcc or one of the host compiler is for nvcc to say.
        has_unknown_option_ = true;
        const bool next_may_be_value = has_next && !words[1].starts_with('-') && !looks_like_a_file(words[1]);
        const auto option = words.first(next_may_be_value ? 2 : 1);
        kept.insert(kept.end(), option.begin(), option.end());
        return option.size();
    }

    /// nvcc's own -Werror takes a kind of warning, and the host's does not.
    static bool is_host_warning(std::span<const std::string> rest) {
        return rest[0] == "-Werror" && (rest.size() == 1 || rest[1].starts_with('-') || contains(rest[1], "."));
    }

    static std::string_view reason_to_drop(const Flag& flag) {
        const std::string value = flag.value.value_or("");
        if (flag.role == FlagRole::no_effect || flag.name == "-fdevice-syntax-only") return makes_other_output;
        if (flag.name == "-Werror" || flag.name == "-brief-diag") return only_warns;
        if (flag.name == "-dlto" || flag.name == "-lto" || flag.name == "-ltoir" || flag.name == "-gen-opt-lto")
            return "defers code generation to the link, so the figures are without link-time optimisation";
        if (flag.role == FlagRole::host_options && !bears_on_preprocessing(value)) {
            if (value.starts_with("-W") && !value.starts_with("-Wl")) return only_warns;
            return "affects only host code";
        }
        if (flag.role == FlagRole::host_compiler && !find_program(value) && !is_folder(value))
            return "names a compiler that is not on this machine";
        if (flag.role == FlagRole::target && !contains(value, "_")) return "does not name a specific target";
        return "";
    }

    void keep_or_drop(Flag flag, std::span<const Target> real_targets) {
        std::string_view reason = reason_to_drop(flag);
        if (flag.role == FlagRole::target && reason.empty() && targets_in({&flag, 1}).empty()) {
            // This flag asks only for PTX. The code is still meant for that target, so the flag is turned into one that
            // names its cubin, unless another flag does so.
            auto rest = after(*flag.value, "compute_");
            const auto target = Target::parse(consume_while(rest, is_word_char));
            if (flag.name == "-gencode" && (!target || std::ranges::count(real_targets, *target) > 0)) {
                reason = "adds only PTX";
            } else if (target && (flag.name == "-gencode" || real_targets.empty())) {
                flag = {"-gencode", fmt::format("arch=compute_{},code={}", after(target->name(), "_"), target->name()),
                        FlagRole::target};
            }
        }
        if (!reason.empty()) {
            drop(flag.words(), reason);
        } else if (has_unknown_option_ || !flag.name.starts_with("-forward-unknown")) {
            std::ranges::copy(flag.words(), std::back_inserter(command.flags));
        }
    }

    fs::path folder_;
    bool has_unknown_option_ = false;
};

}  // namespace

std::size_t position_of_nvcc(std::span<const std::string> words) {
    const auto found = std::ranges::find_if(words, [](std::string_view word) {
        // A notebook runs a command behind an exclamation mark.
        consume(word, "!");
        const auto name = word.substr(word.find_last_of("/\\") + 1);
        return !word.starts_with('-') && (name == "nvcc" || name == "nvcc.exe");
    });
    return static_cast<std::size_t>(found - words.begin());
}

Result<ImportedCommand> import_command(std::span<const std::string> words, fs::path folder) {
    std::size_t compiler = position_of_nvcc(words);
    const bool is_nvcc = compiler < words.size();
    if (!is_nvcc) {
        // Any other compiler is taken to be the word before the first option or response file.
        const auto option = std::ranges::find_if(
            words, [](const std::string& word) { return word.starts_with('-') || word.starts_with('@'); });
        compiler = option == words.begin() ? words.size() : static_cast<std::size_t>(option - words.begin()) - 1;
    }
    if (compiler >= words.size()) return fail(ErrorKind::bad_input, "the command names no compiler");
    auto leading = words.first(compiler);
    if (leading.size() >= 3 && leading[0] == "cd" && leading[2] == "&&") {
        folder = absolute_path(folder / leading[1]);
        leading = leading.subspan(3);
    }
    CommandImporter importer(std::move(folder));
    importer.command.compiler = words[compiler];
    importer.drop(leading, "only starts the compiler");
    const auto rest = words.subspan(compiler + 1);
    const auto end = std::ranges::find_if(rest, ends_the_command);
    WB_CHECK(is_nvcc ? importer.read_nvcc({rest.begin(), end}) : importer.read_other({rest.begin(), end}));
    importer.drop({end, rest.end()}, "is not part of the compile");
    return std::move(importer.command);
}

Result<ImportedCommand> read_typed_flags(std::string_view text, const fs::path& folder) {
    // Inside a word, a character that only looks like ASCII may be part of a path or a value, so it is let through.
    auto pasted = find_lookalikes(text, TextKind::code);
    std::erase_if(pasted, [text](const Lookalike& each) {
        const auto rest = text.substr(each.offset + each.bytes);
        const bool starts_word = each.offset == 0 || contains(" \t\n-=", text.substr(each.offset - 1, 1));
        return !starts_word && each.plain != " " && each.plain != "\"" && !rest.empty();
    });
    if (!pasted.empty()) {
        return fail(ErrorKind::bad_input, "the flags contain {}, perhaps pasted from a web page",
                    lookalike_names(pasted));
    }
    WB_TRY(words, split_shell_words(text));
    if (words.empty() || words.front().starts_with('-') || position_of_nvcc(words) == words.size())
        return ImportedCommand{.flags = std::move(words)};
    // A one-line field turns the line ends of a pasted command into spaces, behind their backslashes.
    for (auto& word : words) word = trim(word);
    std::erase(words, "");
    return import_command(words, folder);
}

std::string dropped_text(std::span<const DroppedFlag> dropped) {
    std::vector<std::string> reasons;
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [words, reason] : dropped) {
        if (!by_reason.contains(reason)) reasons.push_back(reason);
        by_reason[reason].push_back(words);
    }
    for (auto& reason : reasons) reason = fmt::format("{}  ({})", join(by_reason[reason], " "), reason);
    return join(reasons, "\n");
}

}  // namespace warpbench
