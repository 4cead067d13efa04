#pragma once

#include "compile/flags.hpp"

namespace warpbench {

struct DroppedFlag {
    std::string words;
    std::string reason;

    bool operator==(const DroppedFlag&) const = default;
};

/// What a build system's command comes to.
struct ImportedCommand {
    std::string compiler{};            ///< as written; empty for flags alone
    std::vector<std::string> flags{};  ///< with response files expanded, and paths absolute
    std::vector<DroppedFlag> dropped{};

    bool operator==(const ImportedCommand&) const = default;
};

/// Where nvcc is among a command's words; their number if it is not.
std::size_t position_of_nvcc(std::span<const std::string> words);

/// Reads a command that runs in `folder`. Of a compiler other than nvcc, only includes, macros and -std are kept.
Result<ImportedCommand> import_command(std::span<const std::string> words, fs::path folder);

/// Text that the user typed or pasted: flags, which are taken as they are, or a whole nvcc command.
Result<ImportedCommand> read_typed_flags(std::string_view text, const fs::path& folder);

/// One line for each reason, with its flags.
std::string dropped_text(std::span<const DroppedFlag> dropped);

}  // namespace warpbench
