#include "project/import_config.hpp"

#include "compile/build_inputs.hpp"
#include "compile/flags/torch_folders.hpp"
#include "project/compile_database.hpp"
#include "project/includer_search.hpp"
#include "project/torch_config.hpp"
#include "project/torch_ninja.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace warpbench {
namespace {

bool is_command_of(const CompileCommand& command, const fs::path& file, const fs::path& real) {
    return command.file == file || (command.file.filename() == real.filename() && real_path(command.file) == real);
}

/// PyTorch's thousands of headers include none of the user's, so a search for an includer leaves their folders out.
std::vector<Flag> flags_without_torch(const std::vector<std::string>& words, const fs::path& working_folder) {
    auto flags = read_flags(words, working_folder).value_or(std::vector<Flag>{});
    std::erase_if(flags, [](const Flag& flag) {
        const fs::path folder = include_folder_of(flag);
        return !folder.empty() && is_torch_or_python_folder(folder);
    });
    return flags;
}

/// Finds the source's own command, or else that of a file that includes it. Returns null when there is neither.
const CompileCommand* command_for(const fs::path& source, std::vector<CompileCommand>& commands,
                                  const std::stop_token& stop) {
    // Commands of nvcc come first, and among them the likeliest includers.
    std::multimap<std::pair<bool, std::ptrdiff_t>, CompileCommand, std::greater<>> ranked;
    for (CompileCommand& command : commands) {
        const std::pair rank(command.uses_nvcc(), nearness_to_header(command.file, source));
        ranked.emplace(rank, std::move(command));
    }
    std::ranges::move(ranked | std::views::values, commands.begin());
    const fs::path real = real_path(source);
    const auto own = std::ranges::find_if(
        commands, [&](const CompileCommand& command) { return is_command_of(command, source, real); });
    if (own != commands.end()) return &*own;
    IncluderSearch search(source);
    const bool is_cuda_source = to_lower(source.extension().string()) == ".cu";
    // Thousands of commands have the same flags, and reading flags looks at the disk.
    std::map<std::pair<std::string, std::vector<std::string>>, std::vector<Flag>> flags_by_words;
    for (const CompileCommand& command : commands) {
        if (stop.stop_requested() || (is_cuda_source && !command.uses_nvcc())) break;
        const auto words = command.read().value_or(ImportedCommand{}).flags;
        const auto [flags, is_new] = flags_by_words.try_emplace({command.folder.native(), words});
        if (is_new) flags->second = flags_without_torch(words, command.folder);
        if (search.includes_it(command.file, flags->second)) return &command;
    }
    return nullptr;
}

/// A database's nvcc is used only if it is one of the toolkits that are known here, so that it is never run unasked.
void fit_to_toolkits(DatabaseEntry& entry, const std::string& compiler, const ToolkitSet& toolkits) {
    const bool is_nvcc = position_of_nvcc({&compiler, 1}) == 0;
    const Toolkit* toolkit = is_nvcc && compiler.starts_with('/') ? find_toolkit(toolkits, compiler) : nullptr;
    if (toolkit != nullptr) {
        entry.config.toolkit = toolkit->root.string();
    } else if (compiler != "nvcc") {
        entry.dropped.insert(
            entry.dropped.begin(),
            {printable(compiler), is_nvcc ? "is not one of the toolkits that Warpbench found; add its folder to use it"
                                          : "is a compiler other than nvcc"});
    }
}

Result<DatabaseEntry> entry_of(const CompileCommand& command, const ToolkitSet& toolkits) {
    WB_TRY(read, command.read());
    DatabaseEntry entry{{.flags = std::move(read.flags)}, std::move(read.dropped)};
    entry.targets = requested_targets(entry.config, command.folder);
    fit_to_toolkits(entry, read.compiler, toolkits);
    return entry;
}

/// Returns an entry's toolkit and each of its flags, as a user would read them.
std::vector<std::string> parts_of_entry(const DatabaseEntry& entry) {
    std::vector<std::string> parts;
    if (!entry.config.toolkit.empty()) parts.push_back(entry.config.toolkit + "/bin/nvcc");
    for (const Flag& flag : read_flags(entry.config.flags, "/").value_or(std::vector<Flag>{}))
        parts.push_back(join(flag.words(), " "));
    return parts;
}

void tell_entries_apart(std::vector<DatabaseEntry>& entries) {
    if (entries.size() < 2) return;
    std::map<std::string, std::size_t> entries_with;
    for (const DatabaseEntry& entry : entries) {
        const auto parts = parts_of_entry(entry);
        for (const std::string& part : std::set(parts.begin(), parts.end())) ++entries_with[part];
    }
    for (DatabaseEntry& entry : entries) {
        auto parts = parts_of_entry(entry);
        std::erase_if(parts, [&](const std::string& part) { return entries_with[part] == entries.size(); });
        entry.distinction = parts.empty() ? "only the flags common to all entries" : printable(join(parts, " "));
    }
}

bool compiles_cuda(const CompileCommand& command) {
    return command.file.extension() == ".cu";
}

Result<ImportedConfig> import_from(const fs::path& database, const fs::path& source, const ToolkitSet& toolkits,
                                   const std::stop_token& stop) {
    WB_TRY(commands, load_compile_database(database));
    const CompileCommand* command = command_for(source, commands, stop);
    if (stop.stop_requested()) return cancelled();
    if (command != nullptr) return import_entries(database, *command, commands, toolkits);

    ImportedConfig none{database};
    if (is_ninja_file(database)) {
        // A ninja file that `cpp_extension.load` wrote is for a single extension, so it is no surprise that it lacks
        // this source.
        if (!is_setuptools_folder(database.parent_path())) return ImportedConfig{};
        none.absence = fmt::format("{} has no entry for {}. It holds only the extension that setup.py built last",
                                   database.string(), source.filename().string());
        return none;
    }
    // If the database has other files and no CUDA at all, it was never meant to have this source, so nothing is said.
    if (commands.empty() || std::ranges::any_of(commands, compiles_cuda)) {
        none.absence = fmt::format(
            "{} has no entry for {}, so no flags are taken from the build. Regenerate the database with your build "
            "system",
            database.string(), source.filename().string());
    }
    return none;
}

std::string absence_of_database(const fs::path& source) {
    const auto build = build_file_near(source);
    if (!build) return "";
    return fmt::format("no compile_commands.json was found, so the flags of {} are not used. Make one with {}",
                       build->path.string(), build->database_maker);
}

}  // namespace

Result<ImportedConfig> import_entries(const fs::path& database, const CompileCommand& first,
                                      std::span<const CompileCommand> commands, const ToolkitSet& toolkits) {
    ImportedConfig imported{database, first.file};
    const fs::path real = real_path(first.file);
    const auto subject = fmt::format("the command for {} in {}", first.file.filename().string(), database.string());
    std::optional<Error> unread;
    for (const CompileCommand& command : commands) {
        if (!is_command_of(command, first.file, real) || command.uses_nvcc() != first.uses_nvcc()) continue;
        auto entry = about(subject, entry_of(command, toolkits));
        if (!entry) {
            unread = entry.error();
        } else if (std::ranges::count(imported.entries, entry->config, &DatabaseEntry::config) == 0) {
            imported.entries.push_back(std::move(*entry));
        }
    }
    if (unread && imported.entries.empty()) return fail(*unread);
    if (unread) imported.problem = "one of the file's entries is left out: " + unread->message;
    if (is_ninja_file(database)) fit_to_installed_torch(imported);
    tell_entries_apart(imported.entries);
    return imported;
}

Result<ImportedConfig> import_config(const Project& project, const fs::path& source, const ToolkitSet& toolkits,
                                     const std::stop_token& stop) {
    if (const auto& named = project.compile_commands) {
        if (named->empty()) return ImportedConfig{};
        const auto databases = databases_named_by(*named);
        for (const fs::path& database : databases) {
            WB_TRY(imported, import_from(database, source, toolkits, stop));
            if (!imported.file.empty()) return imported;
        }
        return fail(ErrorKind::bad_input, "{} has no command for {}, nor for a file that includes it",
                    databases.front().string(), source.string());
    }
    ImportedConfig none;
    for (const fs::path& database : databases_near(source)) {
        auto imported = import_from(database, source, toolkits, stop);
        if (stop.stop_requested() || (imported && !imported->file.empty())) return imported;
        if (none.database.empty()) none.database = imported ? imported->database : database;
        if (!imported && none.problem.empty())
            none.problem = "no flags are taken from the build: " + imported.error().message;
        if (imported && none.absence.empty()) none.absence = imported->absence;
    }
    if (none.database.empty()) none.absence = absence_of_database(source);
    assume_torch_flags(none, project, source);
    return none;
}

}  // namespace warpbench
