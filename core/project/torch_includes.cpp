#include "project/torch_includes.hpp"

#include "compile/build_inputs.hpp"
#include "model/snapshot.hpp"
#include "parse/source/includes.hpp"
#include "project/compile_database.hpp"
#include "project/project_folders.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace warpbench {
namespace {

constexpr std::size_t most_files_scanned = 40;

/// Reads only the start of a header, where its includes are. A source is read whole, since it may keep its binding to
/// PyTorch at its end.
std::string start_of_header(const fs::path& header) {
    constexpr std::uint64_t bytes = 8192;
    return decode_text(read_start_of_file(header, bytes).value_or("")).value_or(DecodedText{}).text;
}

bool is_torch_header(std::string_view name) {
    return contains(name, "/") && is_one_of(before(name, "/"), {"torch", "ATen", "c10", "THC"});
}

/// Returns the numbers of the lines that are compiled only if some macro is set, as behind `#ifdef WITH_TORCH`.
std::set<int> optional_directive_lines(std::string_view text) {
    std::set<int> lines;
    std::vector<bool> needs_a_macro;  // for each condition that is open
    int number = 0;
    for (std::string_view line : split_lines(text)) {
        ++number;
        consume_while(line, is_space);
        if (!consume(line, "#")) continue;
        consume_while(line, is_space);
        const std::string_view directive = consume_while(line, is_letter);
        if (directive.starts_with("if")) needs_a_macro.push_back(directive != "ifndef" && !trim(line).starts_with('!'));
        if (needs_a_macro.empty()) continue;
        if (directive == "else") needs_a_macro.back() = !needs_a_macro.back();
        if (directive == "endif") needs_a_macro.pop_back();
        if (std::ranges::count(needs_a_macro, true) > 0) lines.insert(number);
    }
    return lines;
}

struct ScannedFile {
    fs::path path;
    bool is_optional = false;
};

/// Follows a source's includes, nearest first, and notes which of the `guesses` they needed.
TorchIncludes scan_for_torch(const fs::path& source, std::span<const fs::path> folders,
                             std::span<const fs::path> guesses) {
    TorchIncludes includes;
    std::map<std::string, fs::path> guessed_headers;
    const auto guess = [&](const std::string& name) -> fs::path {
        const auto [known, is_new] = guessed_headers.try_emplace(name);
        if (!is_new) return known->second;
        const auto folder = std::ranges::find_if(guesses, [&](const fs::path& each) { return is_file(each / name); });
        if (folder == guesses.end()) return {};
        if (std::ranges::count(includes.guessed_folders, *folder) == 0) includes.guessed_folders.push_back(*folder);
        known->second = absolute_path(*folder / name);
        return known->second;
    };

    std::vector<ScannedFile> files{{source}};
    for (std::size_t i = 0; i < files.size(); ++i) {
        const ScannedFile file = files[i];
        const std::string text =
            i == 0 ? read_text_file(source, max_source_bytes).value_or(DecodedText{}).text : start_of_header(file.path);
        const std::set<int> optional_lines = optional_directive_lines(text);
        for (const IncludeName& include : include_names(text)) {
            const bool is_optional = file.is_optional || optional_lines.contains(include.line);
            fs::path header = locate_include(include, file.path, folders);
            if (header.empty()) header = guess(include.name);
            if (header.empty() && is_torch_header(include.name))
                includes.use = std::max(includes.use, is_optional ? TorchUse::optional : TorchUse::required);
            if (header.empty() || files.size() == most_files_scanned) continue;
            if (std::ranges::count(files, header, &ScannedFile::path) == 0) files.push_back({header, is_optional});
        }
    }
    return includes;
}

/// Returns the folders that a setup.py commonly names: those above the source, the repository's submodules, and the
/// `include` of each.
std::vector<fs::path> usual_include_folders(std::span<const fs::path> project_folders) {
    std::vector<fs::path> roots(project_folders.begin(), project_folders.end());
    const std::string submodules = read_file(roots.back() / ".gitmodules", mebibyte).value_or("");
    for (const std::string_view line : split_lines(submodules)) {
        if (trim(before(line, "=")) == "path")
            roots.push_back(absolute_path(project_folders.back() / trim(after(line, "="))));
    }
    std::vector<fs::path> folders;
    for (const fs::path& root : roots) {
        folders.push_back(root);
        if (is_folder(root / "include")) folders.push_back(root / "include");
    }
    return folders;
}

/// Returns the folders above a source up to the top of its repository, or else up to its outermost setup.py. With
/// neither, nothing says that a folder above its own belongs to the same project.
std::vector<fs::path> folders_of_extension(const fs::path& source) {
    auto folders = project_folders_of(source);
    const auto is_top = [](const fs::path& folder) {
        return folder != home_folder() && (is_top_of_repository(folder) || is_file(folder / "setup.py"));
    };
    while (folders.size() > 1 && !is_top(folders.back())) folders.pop_back();
    return folders;
}

bool has_setup_for_torch(const fs::path& folder) {
    const fs::path setup = folder / "setup.py";
    return is_file(setup) && contains(read_file(setup, mebibyte).value_or(""), "cpp_extension");
}

}  // namespace

TorchIncludes torch_includes_of(const fs::path& source, std::span<const fs::path> folders) {
    const auto project_folders = folders_of_extension(source);
    if (project_folders.empty()) return scan_for_torch(source, folders, {});
    // Guessing takes time, which a project that shows no sign of PyTorch is spared.
    const bool has_setup = std::ranges::any_of(project_folders, has_setup_for_torch);
    if (!has_setup && scan_for_torch(source, folders, {}).use == TorchUse::none) return {};
    auto includes = scan_for_torch(source, folders, usual_include_folders(project_folders));
    if (has_setup && includes.use == TorchUse::optional) includes.use = TorchUse::required;
    return includes;
}

}  // namespace warpbench
