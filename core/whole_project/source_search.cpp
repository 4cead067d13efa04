/// Finds the sources of a project: those of its compile database, or else the .cu files in its folders.
#include "project/project_folders.hpp"
#include "project/torch_ninja.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"
#include "whole_project/sources.hpp"

#include <algorithm>
#include <map>

namespace warpbench {
namespace {

bool is_cu_file(const fs::path& file) {
    return to_lower(file.extension().string()) == ".cu";
}

/// nvcc hands a .cpp file to the host compiler, unless it is told the language.
bool is_cuda_command(const CompileCommand& command) {
    if (is_cu_file(command.file)) return true;
    const std::string words = ' ' + command.text + join(command.arguments, " ");
    const auto forms = {" -x cu", " -x=cu", " -xcu", " --x cu", " --x=cu"};
    return std::ranges::any_of(forms, [&words](const char* form) { return contains(words, form); });
}

/// Hidden folders, build folders and those of installed packages hold .cu files that are not the project's.
bool holds_only_others_files(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.starts_with('.') || is_one_of(name, {"CMakeFiles", "node_modules", "site-packages"}) ||
           holds_build_output(folder) || is_file(folder / "pyvenv.cfg") || is_folder(folder / "conda-meta");
}

/// Returns the .cu files below a folder. Symlinks to folders are not followed.
Result<std::vector<fs::path>> cu_files_below(const fs::path& root, const std::stop_token& stop) {
    std::vector<fs::path> files;
    std::size_t entries = 0;
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (stop.stop_requested()) return cancelled();
        if (++entries > most_entries_searched) {
            return fail(ErrorKind::bad_input, "{} holds more than {} files; name a folder in it, or a compile database",
                        root.string(), most_entries_searched);
        }
        std::error_code ignored;
        if (entry->is_directory(ignored)) {
            if (holds_only_others_files(entry->path())) entry.disable_recursion_pending();
        } else if (is_cu_file(entry->path()) && !entry->path().filename().native().starts_with('.')) {
            files.push_back(entry->path());
        }
    }
    if (error) return fail(ErrorKind::bad_input, "cannot search {}: {}", root.string(), error.message());
    std::ranges::sort(files);
    return files;
}

/// Returns the outermost repository below `root` that holds a file, or an empty path.
fs::path nested_repository_of(const fs::path& file, const fs::path& root) {
    fs::path found;
    for (fs::path folder = file.parent_path(); folder != root; folder = folder.parent_path()) {
        if (is_top_of_repository(folder)) found = folder;
    }
    return found;
}

fs::path common_folder(fs::path folder, const fs::path& other) {
    while (!lies_within(other, folder)) folder = folder.parent_path();
    return folder;
}

/// Finds the top folder of a database's project. The database may lie in a build folder anywhere, so the search starts
/// at the folder that holds all the sources outside the build folder, and goes up from there.
fs::path root_of_database(const fs::path& database, std::span<const CompileCommand> commands) {
    const fs::path build_folder = database.parent_path();
    std::optional<fs::path> sources_folder;
    for (const CompileCommand& command : commands) {
        if (!lies_within(command.file, build_folder))
            sources_folder = common_folder(sources_folder.value_or(command.file.parent_path()), command.file);
    }
    fs::path start = sources_folder.value_or(build_folder);
    for (fs::path folder = start; folder.has_relative_path() && folder != home_folder();
         folder = folder.parent_path()) {
        if (is_top_of_repository(folder) || is_file(folder / shared_settings_name)) return folder;
        if (lies_within(build_folder, folder) && folder != build_folder) {
            const bool is_beside_the_sources = folder == build_folder.parent_path() || folder == start;
            return is_beside_the_sources && sources_folder ? folder : start;
        }
        if (folder == build_folder) return folder;
    }
    return start;
}

Result<std::vector<CompileCommand>> cuda_commands_in(const fs::path& database) {
    WB_TRY(commands, load_compile_database(database));
    std::erase_if(commands, std::not_fn(is_cuda_command));
    return std::move(commands);
}

enum class SourcesOutside : std::uint8_t { taken, left_out };

/// Groups the commands by source. The database may reach the project's folder through a symlink, so a source whose path
/// is not below `root` is also tried by its real path.
std::vector<ProjectSource> sources_of_commands(std::vector<CompileCommand> commands, const fs::path& root,
                                               SourcesOutside outside) {
    const fs::path real_root = real_path(root);
    std::map<std::string, ProjectSource> by_name;
    for (CompileCommand& command : commands) {
        const fs::path real = real_path(command.file.parent_path()) / command.file.filename();
        const bool is_spelt_alike = lies_within(command.file, root);
        if (!is_spelt_alike && !lies_within(real, real_root) && outside == SourcesOutside::left_out) continue;
        const std::string name =
            is_spelt_alike ? command.file.lexically_relative(root) : real.lexically_relative(real_root);
        ProjectSource& source = by_name.try_emplace(name, ProjectSource{name, command.file}).first->second;
        source.commands.push_back(std::move(command));
    }
    std::vector<ProjectSource> sources;
    sources.reserve(by_name.size());
    for (auto& [name, source] : by_name) sources.push_back(std::move(source));
    return sources;
}

/// Takes the sources of the named database, or else of the nearest that has some in the project's folder.
Result<> take_sources_of_database(WholeProject& project, const std::optional<fs::path>& named) {
    if (named && named->empty()) return {};
    std::vector<fs::path> databases;
    if (named) {
        databases = databases_named_by(*named);
    } else {
        // Only JSON databases are taken. PyTorch writes a ninja file for one extension at a time, so each source looks
        // for its own. The name source.cu only marks the folder in which the search starts.
        databases = databases_near(project.root / "source.cu");
        std::erase_if(databases, [](const fs::path& each) { return each.extension() != ".json"; });
    }
    for (const fs::path& database : databases) {
        // A database that cannot be read is an error, because without its flags every figure would be wrong.
        WB_TRY(commands, cuda_commands_in(database));
        if (commands.empty()) continue;
        project.sources = sources_of_commands(std::move(commands), project.root, SourcesOutside::left_out);
        project.database_of_other_sources = project.sources.empty() ? database : fs::path();
        if (project.sources.empty()) continue;
        project.database = database;
        return {};
    }
    if (!named) return {};
    return fail(ErrorKind::bad_input, "{} has no CUDA source in {}", databases.front().string(), project.root.string());
}

Result<> search_folders_of(WholeProject& project, const std::stop_token& stop) {
    WB_TRY(files, cu_files_below(project.root, stop));
    std::set<std::string> listed;
    for (const ProjectSource& source : project.sources) listed.insert(source.name);
    const SourceFilter asked_for{project.filter.files};
    for (const fs::path& file : files) {
        const std::string name = file.lexically_relative(project.root);
        if (listed.contains(name) || project.settings.fits(file, project.settings.excluded)) continue;
        const fs::path nested = nested_repository_of(file, project.root);
        const bool is_asked_for = asked_for.is_set() && asked_for.takes(name);
        if (!project.database.empty()) {
            if (nested.empty() && project.filter.takes(name)) project.files_without_entry.push_back(file);
        } else if (nested.empty() || is_asked_for) {
            project.sources.push_back({name, file});
        } else if (!asked_for.is_set() && std::ranges::count(project.nested_repositories, nested) == 0) {
            project.nested_repositories.push_back(nested);
        }
    }
    return {};
}

Result<> check_has_sources(const WholeProject& project) {
    const std::string root = project.root.string();
    if (project.sources.empty() && !project.nested_repositories.empty())
        return fail(ErrorKind::bad_input,
                    "{} has CUDA sources only in submodules or nested repositories; name one of those", root);
    if (project.sources.empty()) return fail(ErrorKind::bad_input, "{} has no CUDA sources", root);
    return {};
}

bool is_database_file(const fs::path& path) {
    return to_lower(path.extension().string()) == ".json" || is_ninja_file(path);
}

}  // namespace

bool is_whole_project(const fs::path& path) {
    if (is_folder(path) || is_database_file(path)) return true;
    if (path.filename() != shared_settings_name) return false;
    const auto settings = load_shared_settings(absolute_path(path).parent_path());
    return !settings || settings->path == absolute_path(path);
}

Result<WholeProject> open_whole_project(const fs::path& path, const std::optional<fs::path>& named_database,
                                        SourceFilter filter, const std::stop_token& stop) {
    const fs::path named = absolute_path(path);
    WholeProject project{.root = is_folder(named) ? named : named.parent_path(),
                         .named_database = named_database,
                         .filter = std::move(filter)};
    // A build folder stands for its database, as it does for --compile-commands.
    const bool is_build_folder =
        is_folder(named) && holds_build_output(named) && is_file(named / "compile_commands.json");
    const bool is_database = is_build_folder || (!is_folder(named) && is_database_file(named));
    if (is_database) {
        project.database = is_build_folder ? named / "compile_commands.json" : named;
        project.named_database = project.database;
        WB_TRY(commands, cuda_commands_in(project.database));
        if (commands.empty()) return fail(ErrorKind::bad_input, "{} has no CUDA sources", project.database.string());
        project.root = root_of_database(project.database, commands);
        project.sources = sources_of_commands(std::move(commands), project.root, SourcesOutside::taken);
    }
    WB_TRY(settings, load_shared_settings(project.root));
    project.settings = std::move(settings);
    if (!is_database) {
        WB_CHECK(
            take_sources_of_database(project, named_database ? named_database : project.settings.compile_commands));
        WB_CHECK(search_folders_of(project, stop));
    }
    std::erase_if(project.sources, [&project](const ProjectSource& source) {
        return project.settings.fits(project.root / source.name, project.settings.excluded);
    });
    WB_CHECK(check_has_sources(project));
    return project;
}

}  // namespace warpbench
