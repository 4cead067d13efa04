#pragma once

#include "compile/flags/flags.hpp"

namespace warpbench {

struct DroppedFlag {
    std::string words;
    std::string reason;

    bool operator==(const DroppedFlag&) const = default;
};

/// The flags that Warpbench takes from a build system's command, and those that it leaves out.
struct ImportedCommand {
    std::string compiler{};            ///< as written; empty for flags alone
    std::vector<std::string> flags{};  ///< with response files expanded, and paths absolute
    std::vector<DroppedFlag> dropped{};

    bool operator==(const ImportedCommand&) const = default;
};

/// Returns the index of nvcc among a command's words, or `words.size()` if it is not there.
std::size_t position_of_nvcc(std::span<const std::string> words);

/// Reads a command that runs in `folder`. Of a compiler other than nvcc, only includes, macros and -std are kept.
Result<ImportedCommand> import_command(std::span<const std::string> words, fs::path folder);

/// Reads text that the user typed or pasted: either flags, which are taken as they are, or a whole nvcc command.
Result<ImportedCommand> read_typed_flags(std::string_view text, const fs::path& folder);

/// Writes one line for each reason, with the flags that were dropped for it.
std::string dropped_text(std::span<const DroppedFlag> dropped);

}  // namespace warpbench
