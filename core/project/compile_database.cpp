#include "project/compile_database.hpp"

#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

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

/// Looks up to `levels` folders deep, because presets make folders such as build/release and out/build/release.
void add_databases_in(const fs::path& folder, int levels, std::vector<fs::path>& found) {
    if (const fs::path file = folder / "compile_commands.json"; is_file(file)) {
        found.push_back(file);
        return;
    }
    if (levels == 0) return;
    for (const fs::path& inner : list_folder(folder))
        add_databases_in(inner, is_build_folder(inner) ? levels - 1 : 0, found);
}

/// Returns the folders above a source, nearest first, up to the top of its repository.
std::vector<fs::path> project_folders_of(const fs::path& source) {
    std::vector<fs::path> folders;
    for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        folders.push_back(folder);
        if (is_folder(folder / ".git")) break;
    }
    return folders;
}

}  // namespace

bool CompileCommand::uses_nvcc() const {
    return contains(text, "nvcc") || position_of_nvcc(arguments) < arguments.size();
}

Result<ImportedCommand> CompileCommand::read() const {
    WB_TRY(words, arguments.empty() ? split_shell_words(text) : arguments);
    return import_command(words, folder);
}

Result<std::vector<CompileCommand>> parse_compile_database(std::string_view text, const fs::path& path) {
    nlohmann::json root;
    try {
        root = nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& error) {
        return fail(ErrorKind::bad_input, "{} is not valid JSON: {}", path.string(),
                    printable(before(after(error.what(), "] "), "; last read")));
    }
    if (!root.is_array()) return fail(ErrorKind::bad_input, "{} is not a list of compile commands", path.string());
    std::vector<CompileCommand> commands;
    for (const nlohmann::json& entry : root) {
        const fs::path folder = absolute_path(path.parent_path() / text_at(entry, "directory"));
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
    return parse_compile_database(content.text, path);
}

std::vector<fs::path> databases_near(const fs::path& source) {
    std::vector<fs::path> found;
    for (const fs::path& folder : project_folders_of(source)) {
        add_databases_in(folder, 0, found);
        for (const fs::path& inner : list_folder(folder)) {
            if (is_build_folder(inner)) add_databases_in(inner, 2, found);
        }
    }
    return found;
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
