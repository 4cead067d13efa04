#include "project/compile_database.hpp"

#include "parse/json_check.hpp"
#include "project/torch_ninja.hpp"
#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>

namespace warpbench {
namespace {

std::string text_at(const nlohmann::json& entry, const char* key) {
    const auto found = entry.find(key);
    return found != entry.end() && found->is_string() ? found->get<std::string>() : "";
}

bool is_build_folder(const fs::path& folder) {
    const std::string name = to_lower(folder.filename().string());
    return (contains(name, "build") || name == "out") && is_folder(folder);
}

struct FoundDatabases {
    std::vector<fs::path> json_files;
    std::vector<fs::path> ninja_files;

    /// Looks up to `levels` folders deep, because presets make folders such as build/release and out/build/release.
    void add_those_in(const fs::path& folder, int levels) {
        const bool has_json = is_file(folder / "compile_commands.json");
        if (has_json) json_files.push_back(folder / "compile_commands.json");
        if (is_torch_ninja(folder / "build.ninja")) ninja_files.push_back(folder / "build.ninja");
        if (levels == 0) return;
        for (const fs::path& inner : list_folder(folder)) {
            // setup.py may share its build folder with CMake.
            if (is_setuptools_folder(inner)) {
                add_those_in(inner, levels - 1);
            } else if (!has_json && is_folder(inner)) {
                add_those_in(inner, is_build_folder(inner) ? levels - 1 : 0);
            }
        }
    }

    /// Returns the JSON files, and then the ninja files with the newest first. PyTorch writes a ninja file for each
    /// version of Python, and the newest belongs to the version in use.
    std::vector<fs::path> in_order() {
        std::ranges::stable_sort(ninja_files, std::greater{}, last_change);
        std::vector<fs::path> all = json_files;
        for (const fs::path& file : ninja_files) {
            if (std::ranges::count(all, file) == 0) all.push_back(file);
        }
        return all;
    }
};

}  // namespace

bool CompileCommand::uses_nvcc() const {
    return contains(text, "nvcc") || position_of_nvcc(arguments) < arguments.size();
}

Result<ImportedCommand> CompileCommand::read() const {
    WB_TRY(words, arguments.empty() ? split_shell_words(text) : arguments);
    return import_command(words, folder);
}

Result<std::vector<CompileCommand>> parse_compile_database(std::string_view text, const fs::path& path) {
    WB_CHECK(check_json(text, path, JsonKeys::unchecked));
    const auto root = nlohmann::json::parse(text);
    if (!root.is_array()) return fail(ErrorKind::bad_input, "{} is not a list of compile commands", path.string());
    std::vector<CompileCommand> commands;
    std::map<std::string, fs::path> folders;
    for (const nlohmann::json& entry : root) {
        const auto [known, is_new] = folders.try_emplace(text_at(entry, "directory"));
        if (is_new) known->second = absolute_path(path.parent_path() / known->first);
        const fs::path& folder = known->second;
        const std::string file = text_at(entry, "file");
        CompileCommand command{folder, absolute_path(folder / file), text_at(entry, "command"), {}};
        if (const auto words = entry.find("arguments"); words != entry.end() && words->is_array()) {
            for (const nlohmann::json& word : *words)
                command.arguments.push_back(word.is_string() ? word.get<std::string>() : "");
        }
        if (!file.empty() && (!command.text.empty() || !command.arguments.empty()))
            commands.push_back(std::move(command));
    }
    return commands;
}

Result<std::vector<CompileCommand>> load_compile_database(const fs::path& path) {
    WB_TRY(content, read_text_file(path, max_database_bytes));
    if (is_ninja_file(path)) return parse_torch_ninja(content.text, path);
    return parse_compile_database(content.text, path);
}

std::vector<fs::path> project_folders_of(const fs::path& source) {
    std::vector<fs::path> folders;
    for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        folders.push_back(folder);
        if (is_folder(folder / ".git")) break;
    }
    return folders;
}

std::vector<fs::path> databases_near(const fs::path& source) {
    FoundDatabases found;
    const auto folders = project_folders_of(source);
    for (const fs::path& folder : folders) {
        found.add_those_in(folder, 0);
        for (const fs::path& inner : list_folder(folder)) {
            if (is_build_folder(inner)) found.add_those_in(inner, 2);
        }
    }
    // A header's includer may be anywhere in its repository.
    const bool is_in_repository = !folders.empty() && is_folder(folders.back() / ".git");
    std::ranges::copy(cached_torch_ninjas_for(is_in_repository ? folders.back() : source.parent_path()),
                      std::back_inserter(found.ninja_files));
    return found.in_order();
}

std::vector<fs::path> databases_named_by(const fs::path& path) {
    if (!is_folder(path)) return {path};
    const fs::path json_file = path / "compile_commands.json";
    if (is_file(json_file)) return {json_file};
    FoundDatabases found;
    found.add_those_in(path, 2);
    found.json_files.clear();
    if (found.ninja_files.empty()) return {json_file};
    return found.in_order();
}

std::optional<BuildFile> build_file_near(const fs::path& source) {
    constexpr std::string_view for_make = "`bear -- make -B`";
    constexpr std::string_view for_bazel = "an extractor of compile commands for Bazel";
    // CMake and Meson come first, because they write the other kinds of file.
    constexpr auto makers = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"CMakeLists.txt", "`cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`"},
        {"meson.build", "`meson setup build`"},
        {"xmake.lua", "`xmake project -k compile_commands`"},
        {"build.ninja", "`ninja -t compdb > compile_commands.json`"},
        {"GNUmakefile", for_make},
        {"Makefile", for_make},
        {"makefile", for_make},
        {"setup.py", "`bear -- python setup.py build_ext --force`"},
        {"SConstruct", "`bear -- scons`"},
        {"BUILD.bazel", for_bazel},
        {"BUILD", for_bazel},
        {"MODULE.bazel", for_bazel},
        {"WORKSPACE", for_bazel},
    });
    for (const fs::path& folder : project_folders_of(source)) {
        if (folder == home_folder() && folder != source.parent_path()) break;
        for (const auto& [name, maker] : makers) {
            if (is_file(folder / name)) return BuildFile{folder / name, maker};
        }
    }
    return std::nullopt;
}

}  // namespace warpbench
