#include "project/torch_config.hpp"

#include "compile/build_inputs.hpp"
#include "compile/flags/torch_folders.hpp"
#include "project/compile_database.hpp"
#include "project/installed_torch.hpp"
#include "project/torch_flags.hpp"
#include "project/torch_includes.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

namespace warpbench {
namespace {

std::vector<fs::path> folders_in_flags(std::span<const std::string> flags, const fs::path& folder) {
    return search_folders(read_flags(flags, folder).value_or(std::vector<Flag>{}));
}

std::string list_of_folders(std::span<const fs::path> folders) {
    std::vector<std::string> names(folders.begin(), folders.end());
    return join_with_and(names);
}

std::string torch_name(const InstalledTorch& torch) {
    const std::string version = torch_version(torch);
    return fmt::format("{} in {}", version.empty() ? "the PyTorch" : "PyTorch " + version, torch.headers.string());
}

/// Returns a line for each thing that this PyTorch lacks and that a source may need.
std::vector<std::string> gaps_of_torch(const InstalledTorch& torch) {
    std::vector<std::string> lines;
    if (!was_built_with_cuda(torch)) {
        lines.emplace_back(
            "This PyTorch was built without CUDA. Its headers do for most kernels; if one is missing, install a CUDA "
            "build");
    }
    if (torch.python_headers.empty())
        lines.emplace_back("No Python.h was found, which torch/extension.h needs. Install python3-dev or its like");
    return lines;
}

Diagnostic torch_diagnostic(Severity severity, const std::string& message, std::span<const std::string> lines) {
    return {.severity = severity, .message = printable(message), .detail = printable(join(lines, "\n"))};
}

std::vector<std::string> remedy_for_no_torch(const TorchSearch& search) {
    return {"Looked in " + list_of_folders(search.places),
            "Activate the environment that has PyTorch, or set LIBTORCH to the folder of that environment or of a "
            "libtorch"};
}

/// Returns the flags for the targets of TORCH_CUDA_ARCH_LIST, and adds a line to `lines` if that variable has a say.
std::vector<std::string> targets_of_environment(std::vector<std::string>& lines) {
    const auto flags = torch_target_flags(environment_variable("TORCH_CUDA_ARCH_LIST").value_or(""));
    if (!flags) {
        lines.push_back("TORCH_CUDA_ARCH_LIST is ignored: " + flags.error().message);
        return {};
    }
    if (!flags->empty()) lines.emplace_back("The targets are those of TORCH_CUDA_ARCH_LIST");
    return *flags;
}

DatabaseEntry assumed_entry(const InstalledTorch& torch, const TorchIncludes& includes,
                            std::vector<std::string>& lines) {
    DatabaseEntry entry;
    std::vector<std::string>& flags = entry.config.flags;
    flags = torch_header_flags(torch);
    std::ranges::copy(torch_extension_flags(torch), std::back_inserter(flags));
    std::ranges::copy(targets_of_environment(lines), std::back_inserter(flags));
    // These are searched last, so that a wrong guess hides no header of the toolkit or of the user's own flags.
    for (const fs::path& folder : includes.guessed_folders) {
        const Flag flag{"-Xcompiler", std::string(last_include_flag) + folder.string(), FlagRole::host_options};
        std::ranges::copy(flag.words(), std::back_inserter(flags));
    }
    if (!includes.guessed_folders.empty())
        lines.push_back("Headers that are found nowhere else come from " + list_of_folders(includes.guessed_folders));
    entry.targets = requested_targets(entry.config, "/");
    return entry;
}

/// Returns a folder of PyTorch that the entry names, if none of its folders has PyTorch's headers.
fs::path missing_torch_folder(std::span<const fs::path> folders) {
    const auto named = std::ranges::find_if(folders, is_named_like_a_torch_folder);
    if (named == folders.end() || std::ranges::any_of(folders, has_torch_headers)) return {};
    return *named;
}

}  // namespace

bool flags_supply_torch(std::span<const std::string> flags, const fs::path& folder) {
    return std::ranges::any_of(folders_in_flags(flags, folder), has_torch_headers);
}

void assume_torch_flags(ImportedConfig& imported, const Project& project, const fs::path& source) {
    std::vector<std::string> own_flags;
    for (const ConfigSpec& config : project.configs) std::ranges::copy(config.flags, std::back_inserter(own_flags));
    const auto folders = folders_in_flags(own_flags, source.parent_path());
    if (std::ranges::any_of(folders, has_torch_headers)) return;
    const auto includes = torch_includes_of(source, folders);
    if (!includes) return;

    const TorchSearch search = find_torch(source);
    if (!search.found) {
        const auto message =
            fmt::format("{} includes PyTorch's headers, and no PyTorch was found", source.filename().string());
        imported.torch_note = torch_diagnostic(Severity::note, message, remedy_for_no_torch(search));
        return;
    }
    if (includes->is_optional) {
        // The usual flags take operators away from __half, which the source may use when it is built without PyTorch.
        imported.entries = {DatabaseEntry{{.flags = torch_header_flags(*search.found)}}};
        const auto message = fmt::format("{} includes PyTorch only under a macro, so it gets just the headers of {}",
                                         source.filename().string(), torch_name(*search.found));
        imported.torch_note = torch_diagnostic(Severity::note, message, gaps_of_torch(*search.found));
        return;
    }
    std::vector<std::string> lines{
        "The flags that setup.py or load() adds are not known. Build the extension once with ninja installed, or "
        "give them yourself"};
    std::ranges::copy(gaps_of_torch(*search.found), std::back_inserter(lines));
    imported.entries = {assumed_entry(*search.found, *includes, lines)};
    imported.torch_note =
        torch_diagnostic(Severity::note, "the flags are those of an extension of " + torch_name(*search.found), lines);

    // The note above says how to get the flags of a setup.py, for which no compile_commands.json is needed.
    const auto build = build_file_near(source);
    if (imported.database.empty() && build && build->path.filename() == "setup.py") imported.absence.clear();
}

void replace_missing_torch(ImportedConfig& imported) {
    for (DatabaseEntry& entry : imported.entries) {
        const auto folders = folders_in_flags(entry.config.flags, "/");
        const fs::path missing = missing_torch_folder(folders);
        if (missing.empty()) continue;

        const TorchSearch search = find_torch(imported.file);
        const auto cause =
            fmt::format("the PyTorch that {} names is gone from {}", imported.database.string(), missing.string());
        std::vector<std::string> lines{
            "pip deletes the environment that it builds in, unless given --no-build-isolation"};
        if (search.found) {
            std::ranges::copy(torch_header_flags(*search.found), std::back_inserter(entry.config.flags));
            std::ranges::copy(gaps_of_torch(*search.found), std::back_inserter(lines));
            imported.torch_note = torch_diagnostic(
                Severity::note, fmt::format("{}, so {} is used", cause, torch_name(*search.found)), lines);
        } else if (torch_includes_of(imported.file, folders)) {
            std::ranges::copy(remedy_for_no_torch(search), std::back_inserter(lines));
            imported.torch_note = torch_diagnostic(Severity::warning, cause + ", and no other was found", lines);
        }
    }
}

}  // namespace warpbench
