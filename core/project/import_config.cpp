#include "project/import_config.hpp"

#include "compile/build_inputs.hpp"
#include "compile/library_headers.hpp"
#include "parse/source/includes.hpp"
#include "project/compile_database.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

/// Follows includes from one file after another, and reads no file twice.
class IncluderSearch {
public:
    explicit IncluderSearch(const fs::path& header) : header_(real_path(header)) {}

    bool includes_it(const CompileCommand& command) {
        const auto flags = flags_of(command);
        auto folders = search_folders(flags);
        std::erase_if(folders, [this](const fs::path& folder) { return is_toolkit_folder(folder); });
        // A file that did not lead to the header before will not do so now, if the search folders are the same.
        std::set<fs::path>& seen = seen_[folders];
        std::vector<fs::path> pending{command.file};
        for (const Flag& flag : flags) {
            if (flag.name == "-include") pending.push_back(locate_include({*flag.value, true}, command.file, folders));
        }
        while (!pending.empty()) {
            const fs::path file = std::move(pending.back());
            pending.pop_back();
            if (file.empty() || !seen.insert(file).second) continue;
            if (file.filename() == header_.filename() && real_path(file) == header_) return true;
            for (const IncludeName& name : includes_of(file)) pending.push_back(locate_include(name, file, folders));
        }
        return false;
    }

private:
    /// Returns no flags for a command that cannot be read.
    static std::vector<Flag> flags_of(const CompileCommand& command) {
        const auto read = command.read();
        if (!read) return {};
        return read_flags(read->flags, command.folder).value_or(std::vector<Flag>{});
    }

    bool is_toolkit_folder(const fs::path& folder) {
        const auto [entry, is_new] = is_toolkit_folder_.try_emplace(folder);
        if (is_new) entry->second = !release_of_include_folder(folder).empty();
        return entry->second;
    }

    const std::vector<IncludeName>& includes_of(const fs::path& file) {
        const auto [entry, is_new] = includes_.try_emplace(file);
        if (is_new) entry->second = include_names(read_text_file(file, max_source_bytes).value_or(DecodedText{}).text);
        return entry->second;
    }

    fs::path header_;
    std::map<fs::path, std::vector<IncludeName>> includes_;
    std::map<std::vector<fs::path>, std::set<fs::path>> seen_;
    std::map<fs::path, bool> is_toolkit_folder_;
};

/// Finds the source's own command, or else that of a file that includes it. Returns null when there is neither.
const CompileCommand* command_for(const fs::path& source, std::vector<CompileCommand>& commands,
                                  const std::stop_token& stop) {
    // Commands of nvcc come first, and among them the likeliest includers: a namesake, then files of nearby folders.
    const auto rank = [&source](const CompileCommand& command) {
        const auto shared = std::ranges::mismatch(command.file.native(), source.native()).in2 - source.native().begin();
        return std::pair(command.uses_nvcc(),
                         command.file.stem() == source.stem() ? std::ssize(source.native()) : shared);
    };
    std::ranges::stable_sort(commands, std::greater{}, rank);
    const fs::path real = real_path(source);
    const auto own = std::ranges::find_if(commands, [&](const CompileCommand& command) {
        return command.file == source ||
               (command.file.filename() == real.filename() && real_path(command.file) == real);
    });
    if (own != commands.end()) return &*own;
    IncluderSearch search(source);
    const bool is_cuda_source = to_lower(source.extension().string()) == ".cu";
    for (const CompileCommand& command : commands) {
        if (stop.stop_requested() || (is_cuda_source && !command.uses_nvcc())) break;
        if (search.includes_it(command)) return &command;
    }
    return nullptr;
}

/// Drops the flags that choose targets if the toolkit has none of those targets.
void drop_unsupported_targets(ImportedConfig& imported, const Toolkit& toolkit) {
    auto flags = read_flags(imported.config.flags, "/").value_or(std::vector<Flag>{});
    const auto targets = targets_in(flags);
    if (targets.empty()) return;
    if (std::ranges::any_of(targets, [&toolkit](Target target) { return toolkit.supports(target); })) return;
    const auto names_target = [](const Flag& flag) { return flag.role == FlagRole::target; };
    for (const Flag& flag : flags) {
        if (names_target(flag))
            imported.dropped.push_back({join(flag.words(), " "), "is no target of CUDA " + toolkit.version});
    }
    imported.dropped_targets = requested_targets(imported.config, "/");
    std::erase_if(flags, names_target);
    imported.config.flags = to_words(flags);
}

/// A database's nvcc is used only if it is one of the toolkits that are known here, so that it is never run unasked.
void fit_to_toolkits(ImportedConfig& imported, const std::string& compiler, const ToolkitSet& toolkits) {
    const bool is_nvcc = position_of_nvcc({&compiler, 1}) == 0;
    const Toolkit* toolkit = is_nvcc && compiler.starts_with('/') ? find_toolkit(toolkits, compiler) : nullptr;
    if (toolkit != nullptr) {
        imported.config.toolkit = toolkit->root.string();
    } else if (compiler != "nvcc") {
        imported.dropped.insert(
            imported.dropped.begin(),
            {printable(compiler),
             is_nvcc ? "is not among the toolkits here; add its folder to use it" : "is another compiler than nvcc"});
    }
    if (toolkit == nullptr) toolkit = find_toolkit(toolkits, "");
    if (toolkit != nullptr) drop_unsupported_targets(imported, *toolkit);
}

Result<ImportedConfig> import_from(const fs::path& database, const fs::path& source, const ToolkitSet& toolkits,
                                   const std::stop_token& stop) {
    WB_TRY(content, read_text_file(database, max_database_bytes));
    WB_TRY(commands, parse_compile_database(content.text, database));
    const CompileCommand* command = command_for(source, commands, stop);
    if (stop.stop_requested()) return cancelled();
    if (command == nullptr) return ImportedConfig{database};
    WB_TRY(read, about(fmt::format("the command for {} in {}", command->file.filename().string(), database.string()),
                       command->read()));
    ImportedConfig imported{database, command->file, {.flags = std::move(read.flags)}, std::move(read.dropped)};
    fit_to_toolkits(imported, read.compiler, toolkits);
    return imported;
}

}  // namespace

Result<ImportedConfig> import_config(const Project& project, const fs::path& source, const ToolkitSet& toolkits,
                                     const std::stop_token& stop) {
    if (const auto& named = project.compile_commands) {
        if (named->empty()) return ImportedConfig{};
        const fs::path database = is_folder(*named) ? *named / "compile_commands.json" : *named;
        WB_TRY(imported, import_from(database, source, toolkits, stop));
        if (!imported.entry.empty()) return imported;
        return fail(ErrorKind::bad_input, "{} has no command for {}, nor for a file that includes it",
                    database.string(), source.string());
    }
    ImportedConfig none;
    for (const fs::path& database : databases_near(source)) {
        auto imported = import_from(database, source, toolkits, stop);
        if (stop.stop_requested() || (imported && !imported->entry.empty())) return imported;
        if (none.database.empty()) none.database = database;
        if (!imported && none.problem.empty())
            none.problem = "no flags are taken from the build: " + imported.error().message;
    }
    return none;
}

}  // namespace warpbench
