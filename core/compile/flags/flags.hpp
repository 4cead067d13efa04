#pragma once

#include "model/config.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpbench {

enum class FlagRole : std::uint8_t {
    ordinary,
    macro,          ///< -D, -U
    path,           ///< -I, -isystem, -include
    host_options,   ///< -Xcompiler
    ptxas_options,  ///< -Xptxas
    host_compiler,  ///< -ccbin
    target,         ///< -arch, -code, -gencode
    options_file,
    no_effect,  ///< chooses a phase, an output or a link option, none of which bears on the cubin
    unknown,
};

/// The host preprocessor's option for a folder that is searched after all others. nvcc has none of its own.
constexpr std::string_view last_include_flag = "-idirafter";

/// One nvcc option with at most one value, under its short name however it was spelt.
struct Flag {
    std::string name;
    std::optional<std::string> value{};
    FlagRole role = FlagRole::ordinary;

    /// The words that give this flag to nvcc.
    std::vector<std::string> words() const;
    bool operator==(const Flag&) const = default;
};

/// Puts the words of each options file, and of each @FILE, in the place of the words that name it.
Result<std::vector<std::string>> expand_response_files(std::span<const std::string> words, const fs::path& base);
/// Returns the files that `expand_response_files` reads.
std::vector<fs::path> response_files_in(std::span<const std::string> words, const fs::path& base);

/// Reads nvcc's option syntax. Options files are expanded, lists are split, and relative paths are resolved from
/// `base`.
Result<std::vector<Flag>> read_flags(std::span<const std::string> words, const fs::path& base);

std::vector<std::string> to_words(std::span<const Flag> flags);

/// The targets that -arch, -code and -gencode name.
std::vector<Target> targets_in(std::span<const Flag> flags);

}  // namespace warpbench
