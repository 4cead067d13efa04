#include "compile/flags/imported_command.hpp"

#include "compile/flags/flag_table.hpp"
#include "parse/source/lookalikes.hpp"
#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::string_view makes_other_output = "concerns other files than the cubin";
constexpr std::string_view only_warns = "sets warnings, not code";

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [word](std::string_view prefix) { return word.starts_with(prefix); });
}

bool ends_the_command(std::string_view word) {
    return word == "&&" || word == "||" || word == ";" || word == "&" ||
           starts_with_any(word, {"|", ">", "2>", "&>", "#"});
}

/// The host compiler only preprocesses here, so its options matter just where they set a macro or find a header.
bool bears_on_preprocessing(std::string_view option) {
    return !starts_with_any(option, {"-W", "-g", "-pedantic", "-pipe", "-rdynamic", "--coverage", "-fdiagnostics",
                                     "-fcolor", "-fmessage", "-fdebug", "-fprofile", "-ftest-coverage", "-flto",
                                     "-ffat-lto", "-fuse-ld", "-ffunction-sections", "-fdata-sections"}) ||
           option.starts_with("-Wp,");
}

/// Turns -Xcompiler's -D and -I into nvcc's own flags, which do the same and may hold any character.
Flag as_nvcc_flag(Flag flag) {
    if (flag.role != FlagRole::host_options || flag.value->size() <= 2) return flag;
    if (flag.value->starts_with("-D")) return {"-D", flag.value->substr(2), FlagRole::macro};
    if (flag.value->starts_with("-I")) return {"-I", flag.value->substr(2), FlagRole::path};
    return flag;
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
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::string& word = words[i];
            const FlagSyntax* syntax = find_flag_syntax(word);
            if (syntax != nullptr && !is_host_warning(std::span(words).subspan(i))) {
                kept.push_back(word);
                const bool takes_next = syntax->value != FlagSyntax::none && i + 1 < words.size() &&
                                        (word == syntax->short_name || word == syntax->long_name);
                if (takes_next) kept.push_back(words[++i]);
            } else if (starts_with_any(word, {"-W", "-f", "-m", "-g", "-p", "-rdynamic", "--coverage", "--sysroot="}) &&
                       !starts_with_any(word, {"-fdevice", "-forward", "-gen-"})) {
                // These are the host compiler's options, which nvcc forwards under CMake.
                kept.insert(kept.end(), {"-Xcompiler", replace_all(word, ",", "\\,")});
            } else if (word.starts_with('-')) {
                kept.push_back(word);
            } else {
                drop({&word, 1}, "is an input file");
            }
        }
        WB_TRY(flags, read_flags(kept, folder_));
        const auto real_targets = targets_in(flags);
        for (Flag& flag : flags) sift(std::move(flag), real_targets);
        return {};
    }

    Result<> read_other(std::span<const std::string> given) {
        WB_TRY(words, expand_response_files(given, folder_));
        std::vector<std::string> kept;
        std::vector<std::string> others;
        for (std::size_t i = 0; i < words.size(); ++i) {
            std::string_view word = words[i];
            const auto names = {"-isystem", "-iquote", "-include", "-I", "-D", "-U"};
            const auto* name = std::ranges::find_if(names, [&word](const char* each) { return consume(word, each); });
            if (name != names.end() && (!word.empty() || i + 1 < words.size())) {
                kept.emplace_back(std::string_view(*name) == "-iquote" ? "-I" : *name);
                if (word.empty()) word = words[++i];
                kept.push_back(replace_all(word, ",", "\\,"));
            } else if (consume(word, "-std=c++") || consume(word, "-std=gnu++")) {
                kept.push_back(fmt::format("-std=c++{}", word));
            } else if (consume(word, "--cuda-gpu-arch=") || consume(word, "--offload-arch=")) {
                kept.push_back(fmt::format("-gencode=arch=compute_{},code={}", after(word, "sm_"), word));
            } else {
                others.push_back(words[i]);
            }
        }
        drop(others, "is for another compiler than nvcc");
        WB_TRY(flags, read_flags(kept, folder_));
        command.flags = to_words(flags);
        return {};
    }

    ImportedCommand command;

private:
    /// nvcc's own -Werror takes a kind of warning, and the host's does not.
    static bool is_host_warning(std::span<const std::string> rest) {
        return rest[0] == "-Werror" && (rest.size() == 1 || rest[1].starts_with('-') || contains(rest[1], "."));
    }

    static std::string_view reason_to_drop(const Flag& flag) {
        const std::string value = flag.value.value_or("");
        if (flag.role == FlagRole::no_effect) return makes_other_output;
        if (flag.name == "-Werror") return only_warns;
        if (flag.name == "-dlto" || flag.name == "-lto" || flag.name == "--dlink-time-opt" ||
            flag.name == "-gen-opt-lto")
            return "leaves the machine code to the link, so the figures are those without it";
        if (flag.role == FlagRole::host_options && !bears_on_preprocessing(value)) {
            if (value.starts_with("-W") && !value.starts_with("-Wl")) return only_warns;
            return "concerns host code only";
        }
        if (flag.role == FlagRole::host_compiler && !find_program(value) && !is_folder(value))
            return "names a compiler that is not on this machine";
        if (flag.role == FlagRole::target && !contains(value, "_")) return "names no one target";
        return "";
    }

    void sift(Flag given, std::span<const Target> real_targets) {
        Flag flag = as_nvcc_flag(std::move(given));
        std::string_view reason = reason_to_drop(flag);
        if (flag.role == FlagRole::target && reason.empty() && targets_in({&flag, 1}).empty()) {
            // Only PTX is asked for. Its target is still the one that the code is meant for.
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
        } else if (!flag.name.starts_with("-forward-unknown") && !flag.name.starts_with("--forward-unknown")) {
            std::ranges::copy(flag.words(), std::back_inserter(command.flags));
        }
    }

    fs::path folder_;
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
        // Any other compiler is taken to be the word before the first option.
        const auto option = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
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
        return fail(ErrorKind::bad_input, "the flags have {}, as text from a web page often does",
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
