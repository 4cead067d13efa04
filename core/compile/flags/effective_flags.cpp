#include "compile/flags/effective_flags.hpp"

#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the NN of the compute_NN that the flags make the target's code from, or an empty string if they name none.
std::string virtual_target_for(std::span<const Flag> flags, Target target) {
    const auto compute_in = [](const Flag& flag) {
        auto rest = after(*flag.value, flag.name == "-gencode" ? "arch=compute_" : "compute_");
        return std::string(consume_while(rest, is_word_char));
    };
    const auto arch = std::ranges::find(flags, "-arch", &Flag::name);
    for (const auto& flag : flags) {
        if (std::ranges::count(targets_in({&flag, 1}), target) == 0) continue;
        if (flag.name == "-gencode") return compute_in(flag);
        if (flag.name == "-code" && arch != flags.end()) return compute_in(*arch);
    }
    return {};
}

/// Splits NVCC_APPEND_FLAGS and its like as nvcc does: at blanks outside double quotes, which stay in the words.
Result<std::vector<std::string>> split_flags_variable(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char character : text) {
        const bool is_escaped = quoted && words.back().ends_with('\\');
        if (character == '"' && !is_escaped) quoted = !quoted;
        if (!quoted && is_space(character)) {
            words.emplace_back();
        } else {
            words.back() += character;
        }
    }
    if (quoted) return fail(ErrorKind::bad_input, "nvcc would find an unclosed \" in: {}", text);
    std::erase(words, "");
    return words;
}

Result<std::vector<std::string>> words_of_variable(const char* name, EffectiveFlags& effective) {
    const auto text = environment_variable(name).value_or("");
    // nvcc would resolve the paths in these flags from the current folder.
    const fs::path base = absolute_path(".");
    WB_TRY(words, about(name, split_flags_variable(text)));
    WB_TRY(flags, about(name, read_flags(words, base)));
    std::ranges::move(response_files_in(words, base), std::back_inserter(effective.options_files));
    if (!flags.empty())
        effective.notes.push_back({Severity::note, fmt::format("{} adds these flags: {}", name, printable(text))});
    return to_words(flags);
}

}  // namespace

Result<EffectiveFlags> effective_flags(const Config& config, const fs::path& source_folder) {
    EffectiveFlags result;
    WB_TRY(words, words_of_variable("NVCC_PREPEND_FLAGS", result));
    WB_TRY(appended, words_of_variable("NVCC_APPEND_FLAGS", result));
    words.insert(words.end(), config.flags.begin(), config.flags.end());
    words.insert(words.end(), appended.begin(), appended.end());
    WB_TRY(flags, read_flags(words, source_folder));
    std::ranges::move(response_files_in(words, source_folder), std::back_inserter(result.options_files));

    const auto named = targets_in(flags);
    if (!named.empty() && std::ranges::find(named, config.target) == named.end()) {
        return fail(ErrorKind::bad_input, "the flags ask for {} but the target is {}; change one of them",
                    named.front().name(), config.target.name());
    }
    // Code made from an older virtual target sees that target's __CUDA_ARCH__.
    if (const auto compute = virtual_target_for(flags, config.target);
        !compute.empty() && "sm_" + compute != config.target.name()) {
        result.flags.push_back(
            {"-gencode", fmt::format("arch=compute_{},code={}", compute, config.target.name()), FlagRole::target});
    }
    std::vector<Flag> dropped;
    for (auto& flag : flags) {
        // Flags that the build supplies anyway are dropped without a note. They ask for the resource report, or for the
        // chosen target.
        if (flag.name == "-res-usage" || (flag.role == FlagRole::target && named.size() == 1)) continue;
        if (std::ranges::count(targets_in({&flag, 1}), config.target) > 0) continue;
        if (flag.role == FlagRole::no_effect || flag.role == FlagRole::target) {
            dropped.push_back(std::move(flag));
        } else {
            result.flags.push_back(std::move(flag));
        }
    }
    if (!dropped.empty()) {
        result.notes.push_back(
            {Severity::note, fmt::format("these flags are left out, because Warpbench builds only a cubin for {}: {}",
                                         config.target.name(), join_shell_words(to_words(dropped)))});
    }

    for (const auto& [name, value] : config.defines) {
        result.flags.push_back({"-D", fmt::format("{}={}", name, value), FlagRole::macro});
    }
    if (std::ranges::count(result.flags, FlagRole::target, &Flag::role) == 0) {
        result.flags.insert(result.flags.begin(), {"-arch", config.target.name(), FlagRole::target});
    }
    // -G has line information of its own, and warns if asked for more.
    if (std::ranges::none_of(result.flags, [](const Flag& f) { return f.name == "-G" || f.name == "-lineinfo"; })) {
        result.flags.push_back({"-lineinfo"});
    }
    return result;
}

}  // namespace warpbench
