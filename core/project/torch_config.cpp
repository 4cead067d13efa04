#include "project/torch_config.hpp"

#include "compile/build_inputs.hpp"
#include "compile/flags/torch_folders.hpp"
#include "project/compile_database.hpp"
#include "project/installed_torch.hpp"
#include "project/torch_flags.hpp"
#include "project/torch_includes.hpp"
#include "project/torch_ninja.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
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
    if (!was_built_with_cuda(torch.headers)) {
        lines.emplace_back(
            "This PyTorch was built without CUDA. Its headers are enough for most kernels; if one is missing, install "
            "a CUDA build");
    }
    if (torch.python_headers.empty())
        lines.emplace_back(
            "No Python.h was found, which torch/extension.h needs. Install python3-dev, or your system's equivalent");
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

/// Returns the folder of the headers that setup.py's last extension was built with, or else an empty path.
fs::path torch_headers_named_in(const fs::path& database) {
    if (!is_ninja_file(database)) return {};
    const auto commands = load_compile_database(database);
    if (!commands || commands->empty()) return {};
    const auto folders = folders_in_flags(commands->front().read().value_or(ImportedCommand{}).flags, "/");
    const auto found = std::ranges::find_if(folders, has_torch_headers);
    return found == folders.end() ? fs::path() : *found;
}

/// The flags that a source gets in place of a build's, and the note that tells the user that they are assumed.
struct AssumedFlags {
    std::vector<std::string> flags{};
    std::string message{};
    std::vector<std::string> details{};

    void add(std::span<const std::string> words) { flags.insert(flags.end(), words.begin(), words.end()); }

    void add_targets_of_environment() {
        const auto words = torch_target_flags(environment_variable("TORCH_CUDA_ARCH_LIST").value_or(""));
        if (!words) {
            details.push_back("TORCH_CUDA_ARCH_LIST is ignored: " + words.error().message);
        } else if (!words->empty()) {
            add(*words);
            details.emplace_back("The targets are those of TORCH_CUDA_ARCH_LIST");
        }
    }

    /// Guessed folders are searched last, so that a wrong guess hides no header of the toolkit or of the user's flags.
    void add_guessed_folders(std::span<const fs::path> folders) {
        for (const fs::path& folder : folders)
            add(Flag{"-Xcompiler", std::string(last_include_flag) + folder.string(), FlagRole::host_options}.words());
        if (!folders.empty())
            details.push_back("Headers that are not found elsewhere are looked for in " + list_of_folders(folders));
    }
};

AssumedFlags flags_for_use(TorchUse use, const TorchSearch& search, const std::string& file_name) {
    const std::string unknown_flags =
        "The flags that setup.py or load() adds are not known. Build the extension once with ninja installed, or give "
        "them yourself";
    if (use == TorchUse::none)
        return {{}, fmt::format("the include folders of {} are guessed", file_name), {unknown_flags}};
    if (!search.found) {
        return {{},
                fmt::format("{} includes PyTorch's headers, but no PyTorch was found", file_name),
                remedy_for_no_torch(search)};
    }
    const InstalledTorch& torch = *search.found;
    AssumedFlags assumed{.flags = torch_header_flags(torch), .details = gaps_of_torch(torch)};
    if (use == TorchUse::optional) {
        // The usual flags take operators away from __half, which the source may use when it is built without PyTorch.
        assumed.message =
            fmt::format("{} includes PyTorch only inside an #if, so it gets just the include folders of {}", file_name,
                        torch_name(torch));
        return assumed;
    }
    assumed.message = "using the usual extension flags of " + torch_name(torch);
    assumed.details.insert(assumed.details.begin(), unknown_flags);
    assumed.add(torch_extension_flags(torch));
    assumed.add_targets_of_environment();
    return assumed;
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
    const TorchIncludes includes = torch_includes_of(source, folders);
    if (includes.use == TorchUse::none && includes.guessed_folders.empty()) return;

    TorchSearch search;
    if (includes.use != TorchUse::none) search = find_torch(source, torch_headers_named_in(imported.database));
    AssumedFlags assumed = flags_for_use(includes.use, search, source.filename().string());
    assumed.add_guessed_folders(includes.guessed_folders);
    imported.torch_note = torch_diagnostic(Severity::note, assumed.message, assumed.details);
    if (assumed.flags.empty()) return;
    DatabaseEntry entry{{.flags = std::move(assumed.flags)}};
    entry.targets = requested_targets(entry.config, "/");
    imported.entries.push_back(std::move(entry));

    // The note above says how to get the flags of a setup.py, for which no compile_commands.json is needed.
    const auto build = build_file_near(source);
    if (imported.database.empty() && build && build->path.filename() == "setup.py") imported.absence.clear();
}

void fit_to_installed_torch(ImportedConfig& imported) {
    for (DatabaseEntry& entry : imported.entries) {
        const auto folders = folders_in_flags(entry.config.flags, "/");
        if (const auto headers = std::ranges::find_if(folders, has_torch_headers); headers != folders.end()) {
            if (!was_built_with_cuda(*headers)) entry.config.flags.emplace_back(torch_without_cuda_flag);
            continue;
        }
        const auto missing = std::ranges::find_if(folders, is_named_like_a_torch_folder);
        if (missing == folders.end()) continue;

        const TorchSearch search = find_torch(imported.file);
        const auto cause =
            fmt::format("the PyTorch that {} names is gone from {}", imported.database.string(), missing->string());
        std::vector<std::string> lines{
            "pip deletes the environment that it builds in, unless given --no-build-isolation"};
        if (search.found) {
            std::ranges::copy(torch_header_flags(*search.found), std::back_inserter(entry.config.flags));
            std::ranges::copy(gaps_of_torch(*search.found), std::back_inserter(lines));
            imported.torch_note = torch_diagnostic(
                Severity::note, fmt::format("{}, so {} is used", cause, torch_name(*search.found)), lines);
        } else if (torch_includes_of(imported.file, folders).use != TorchUse::none) {
            std::ranges::copy(remedy_for_no_torch(search), std::back_inserter(lines));
            imported.torch_note = torch_diagnostic(Severity::warning, cause + ", and no other was found", lines);
        }
    }
}

}  // namespace warpbench
