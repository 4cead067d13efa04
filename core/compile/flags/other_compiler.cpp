#include "compile/flags/other_compiler.hpp"

#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

using Translation = std::pair<std::string_view, std::string_view>;

/// The options that take a path or a macro, each with the nearest of nvcc's. They are matched as prefixes, so a longer
/// name such as -include-pch must come before -include.
constexpr auto preprocessor_options = std::to_array<Translation>({
    {"-isystem-after", last_include_flag},
    {"-isystem", "-isystem"},
    {"-cxx-isystem", "-isystem"},
    {"-idirafter", last_include_flag},
    {"-iquote", "-I"},
    {"--include-directory", "-I"},
    {"-I", "-I"},
    {"-include-pch", "-include"},
    {"-include", "-include"},
    {"--include", "-include"},
    {"-imacros", "-include"},
    {"--define-macro", "-D"},
    {"-D", "-D"},
    {"--undefine-macro", "-U"},
    {"-U", "-U"},
});

/// nvcc knows only the final names of the standards, and none after C++20.
constexpr auto standard_names = std::to_array<Translation>({
    {"98", "03"},
    {"03", "03"},
    {"0x", "11"},
    {"11", "11"},
    {"1y", "14"},
    {"14", "14"},
    {"1z", "17"},
    {"17", "17"},
    {"2a", "20"},
    {"20", "20"},
});

/// Unwraps the options that -Xclang, -Wp and their like pass to a part of the compiler. Options for host code alone are
/// added to `others` instead.
std::vector<std::string> without_wrappers(std::span<const std::string> words, std::vector<std::string>& others) {
    std::vector<std::string> plain;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string_view word = words[i];
        if (word == "-Xarch_host" && i + 1 < words.size()) {
            others.insert(others.end(), {words[i], words[i + 1]});
            ++i;
        } else if (consume(word, "-Wp,")) {
            for (const auto option : split(word, ',')) plain.emplace_back(option);
        } else if (word != "-Xclang" && word != "-Xpreprocessor" && word != "-Xarch_device") {
            plain.push_back(words[i]);
        }
    }
    return plain;
}

class OtherCompilerReader {
public:
    explicit OtherCompilerReader(fs::path folder) : folder_(std::move(folder)) {}

    Result<ImportedCommand> read(std::span<const std::string> arguments) {
        WB_TRY(expanded, expand_response_files(arguments, folder_));
        const auto words = without_wrappers(expanded, others_);
        for (std::span rest(words); !rest.empty();) rest = rest.subspan(read_option(rest));
        if (!others_.empty())
            dropped_.push_back({printable(join_shell_words(others_)), "is for a compiler other than nvcc"});

        WB_TRY(flags, read_flags(kept_, folder_));
        // CMake names both a header and its precompiled form. The header may have no guard, so it is included only
        // once.
        std::vector<Flag> distinct;
        for (Flag& flag : flags) {
            if (flag.name != "-include" || std::ranges::count(distinct, flag) == 0) distinct.push_back(std::move(flag));
        }
        return ImportedCommand{.flags = to_words(distinct), .dropped = std::move(dropped_)};
    }

private:
    /// Reads the option that `words` start with, and returns how many of them it takes.
    std::size_t read_option(std::span<const std::string> words) {
        std::string_view word = words.front();
        for (const auto& [name, of_nvcc] : preprocessor_options) {
            if (!word.starts_with(name)) continue;
            std::string_view value = word.substr(name.size());
            if (value.empty() && words.size() > 1) {
                keep_value(name, of_nvcc, words[1]);
                return 2;
            }
            if (name.starts_with("--") && !consume(value, "=")) continue;
            if (value.empty()) break;
            keep_value(name, of_nvcc, std::string(value));
            return 1;
        }
        if (word.starts_with("--std=")) word.remove_prefix(1);
        if (consume(word, "-std=c++") || consume(word, "-std=gnu++")) {
            keep_standard(words.front(), word);
        } else if (consume(word, "--cuda-gpu-arch=") || consume(word, "--offload-arch=")) {
            for (const auto name : split(word, ',')) keep_target(name);
        } else {
            others_.push_back(words.front());
        }
        return 1;
    }

    void keep_value(std::string_view name, std::string_view of_nvcc, std::string value) {
        if (name == "-include-pch") {
            // nvcc cannot read a precompiled header, but the header that it was made from is often beside it.
            const fs::path header = fs::path(value).replace_extension();
            if (!is_file(folder_ / header)) {
                others_.insert(others_.end(), {std::string(name), value});
                return;
            }
            value = header.string();
        }
        const FlagRole role = of_nvcc == "-D" || of_nvcc == "-U" ? FlagRole::macro : FlagRole::path;
        Flag flag{std::string(of_nvcc), value, role};
        if (of_nvcc == last_include_flag) flag = {"-Xcompiler", flag.name + value, FlagRole::host_options};
        std::ranges::copy(flag.words(), std::back_inserter(kept_));
    }

    void keep_standard(const std::string& option, std::string_view year) {
        const auto* known = std::ranges::find(standard_names, year, &Translation::first);
        if (known != standard_names.end()) {
            kept_.push_back(fmt::format("-std=c++{}", known->second));
            return;
        }
        kept_.emplace_back("-std=c++20");
        dropped_.push_back({printable(option), "is not a standard that nvcc knows, so C++20 is used"});
    }

    void keep_target(std::string_view name) {
        if (name.starts_with("sm_")) {
            kept_.push_back(fmt::format("-gencode=arch=compute_{},code={}", after(name, "sm_"), name));
        } else {
            dropped_.push_back({printable(fmt::format("--offload-arch={}", name)), "does not name a specific target"});
        }
    }

    fs::path folder_;
    std::vector<std::string> kept_;
    std::vector<std::string> others_;
    std::vector<DroppedFlag> dropped_;
};

}  // namespace

Result<ImportedCommand> translate_other_compiler(std::span<const std::string> arguments, const fs::path& folder) {
    return OtherCompilerReader(folder).read(arguments);
}

}  // namespace warpbench
