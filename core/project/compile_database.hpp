#pragma once

#include "compile/flags/imported_command.hpp"

#include <optional>

namespace warpbench {

constexpr std::uint64_t max_database_bytes = 256 * mebibyte;

/// One entry of a compile_commands.json, or one compile of the build.ninja that PyTorch writes.
struct CompileCommand {
    fs::path folder;
    fs::path file;                       ///< absolute
    std::string text;                    ///< "command", which is split only when it is needed
    std::vector<std::string> arguments;  ///< "arguments", which an entry may have instead

    bool uses_nvcc() const;
    Result<ImportedCommand> read() const;
};

/// Entries that lack a file or a command are passed over. `path` names the file in errors and anchors relative paths.
Result<std::vector<CompileCommand>> parse_compile_database(std::string_view text, const fs::path& path);
/// Reads a compile_commands.json, or PyTorch's build.ninja.
Result<std::vector<CompileCommand>> load_compile_database(const fs::path& path);

/// Finds databases in the folders above a source and in their build folders, nearest first, up to the top of its
/// repository. PyTorch's ninja files, those in its cache too, come after all others, with the newest first.
std::vector<fs::path> databases_near(const fs::path& source);
/// Returns the databases that a file or a folder stands for when the user names it. There is at least one, though it
/// may not exist.
std::vector<fs::path> databases_named_by(const fs::path& path);

/// Returns the folders above a source, nearest first, up to the top of its repository.
std::vector<fs::path> project_folders_of(const fs::path& source);

/// The file of a build system, such as a Makefile.
struct BuildFile {
    fs::path path;
    std::string_view database_maker;  ///< the command or the tool that writes a database for that system
};

/// Finds the nearest build file in the folders above a source, up to the top of its repository. A build file in the
/// home folder counts only for a source that lies directly in that folder.
std::optional<BuildFile> build_file_near(const fs::path& source);

}  // namespace warpbench
