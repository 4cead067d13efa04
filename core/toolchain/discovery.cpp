#include "toolchain/discovery.hpp"

#include "support/scratch_folder.hpp"
#include "support/text.hpp"
#include "toolchain/install.hpp"

#include <algorithm>
#include <future>
#include <set>

namespace warpbench {
namespace {

constexpr std::array<std::string_view, 2> disassembler_names{"nvdisasm", "cuobjdump"};

void append_paths(std::vector<fs::path>& to, const std::vector<fs::path>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

/// Lists folders newest first, by the version in their names. A name with no version, such as `cuda`, comes first.
std::vector<fs::path> versioned_folders(const fs::path& parent, std::string_view prefix) {
    auto folders = list_folder(parent);
    std::erase_if(folders, [&](const fs::path& path) { return !path.filename().string().starts_with(prefix); });
    std::ranges::stable_sort(folders, std::greater{}, [](const fs::path& path) {
        const std::string name = path.filename().string();
        std::string_view version = name;
        consume_while(version, [](char c) { return !is_digit(c); });
        constexpr std::pair<int, int> newer_than_any{1000, 0};
        return version.empty() ? newer_than_any : release_numbers(before(version, "-"));
    });
    return folders;
}

std::vector<fs::path> conda_prefixes() {
    std::vector<fs::path> prefixes = split_search_path(environment_variable("CONDA_PREFIX").value_or(""));
    const fs::path home = home_folder();
    const auto registered = read_file(home / ".conda/environments.txt", mebibyte).value_or("");
    for (const auto line : split_lines(registered)) append_paths(prefixes, split_search_path(line));

    auto roots = split_search_path(environment_variable("MAMBA_ROOT_PREFIX").value_or(""));
    for (const char* name : {".conda", "micromamba", ".local/share/mamba", "miniforge3", "miniconda3", "anaconda3"}) {
        roots.push_back(home / name);
    }
    roots.emplace_back("/opt/conda");
    for (const auto& root : roots) {
        prefixes.push_back(root);
        append_paths(prefixes, list_folder(root / "envs"));
    }
    // conda registers the scratch folder of a `toolkits install` while that is still under way.
    std::erase_if(prefixes, ScratchFolder::is_scratch);
    return prefixes;
}

std::vector<fs::path> system_candidates() {
    std::vector<fs::path> roots;
    for (const auto& folder : split_search_path(environment_variable("PATH").value_or(""))) {
        for (const char* name : {"nvcc", "nvdisasm", "cuobjdump"}) {
            if (is_executable(folder / name)) roots.push_back(real_path(folder / name).parent_path().parent_path());
        }
    }
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        append_paths(roots, split_search_path(environment_variable(variable).value_or("")));
    }
    append_paths(roots, versioned_folders("/usr/local", "cuda"));
    append_paths(roots, versioned_folders("/opt", "cuda"));
    append_paths(roots, conda_prefixes());
    return roots;
}

/// Returns a toolkit's real root, given its root, its bin folder or its nvcc, or a symlink to one of them. nvcc must
/// run from its real place to find its other parts.
fs::path canonical_root(const fs::path& folder) {
    for (const auto& nvcc : {folder / "bin" / "nvcc", folder / "nvcc", folder}) {
        const auto real = real_path(nvcc);
        if (real.filename() == "nvcc" && is_executable(real)) return real.parent_path().parent_path();
    }
    return real_path(folder);
}

std::vector<Tool> disassemblers_in(const fs::path& root, const std::stop_token& stop) {
    std::vector<Tool> tools;
    for (const auto name : disassembler_names) {
        if (!is_executable(root / "bin" / name)) continue;
        const Tool tool = identify_tool(name, root / "bin" / name, stop);
        if (!tool.version.empty()) tools.push_back(tool);
    }
    return tools;
}

/// Picks the closest release that can read what the toolkit's ptxas writes: an older disassembler misreads newer
/// cubins, and a later major version has dropped targets. Among equals, the toolkit's own tool wins.
std::optional<Tool> matching_tool(std::string_view name, const Toolkit& toolkit, std::span<const Tool> tools) {
    const auto wanted = release_numbers(toolkit.ptxas.version.empty() ? toolkit.version : toolkit.ptxas.version);
    const auto rank = [&](const Tool& tool) {
        return std::pair(release_numbers(tool.version), toolkit.is_borrowed(tool));
    };
    std::optional<Tool> best;
    for (const auto& tool : tools) {
        const auto release = release_numbers(tool.version);
        if (tool.name != name || release.first != wanted.first || release < wanted) continue;
        if (!best || rank(tool) < rank(*best)) best = tool;
    }
    return best;
}

void attach_disassemblers(Toolkit& toolkit, std::vector<Tool> tools, const std::stop_token& stop) {
    if (std::ranges::all_of(tools, [&](const Tool& tool) { return toolkit.is_borrowed(tool); })) {
        std::ranges::copy(disassemblers_in(toolkit.root, stop), std::back_inserter(tools));
        for (const fs::path& root : toolkit.wrapper_roots)
            std::ranges::copy(disassemblers_in(root, stop), std::back_inserter(tools));
    }
    toolkit.nvdisasm = matching_tool("nvdisasm", toolkit, tools);
    toolkit.cuobjdump = matching_tool("cuobjdump", toolkit, tools);
}

void note_targets_elsewhere(Toolkit& toolkit, std::span<const Toolkit> others) {
    for (const Toolkit& other : others) {
        for (const Target target : other.targets) {
            if (!toolkit.supports(target)) toolkit.targets_elsewhere.try_emplace(target, other.version);
        }
    }
}

std::string missing_toolkit_message(const ToolkitSet& set, std::string_view choice) {
    std::vector<std::string> versions;
    std::ranges::transform(set.toolkits, std::back_inserter(versions), &Toolkit::version);
    auto message = choice.empty() ? "no CUDA toolkit was found" : fmt::format("CUDA {} was not found", choice);
    if (!versions.empty()) message += fmt::format(" (found: {})", join(versions, ", "));
    message += fmt::format(". Install it with `warpbench-cli toolkits install {}`",
                           choice.empty() ? std::string(recommended_release) : release_of(choice));
    for (const auto& problem : set.problems) message += fmt::format(". {}", problem);
    return message;
}

}  // namespace

fs::path own_toolkits_folder() {
    return data_folder() / "toolkits";
}

std::vector<fs::path> toolkit_candidates(std::span<const fs::path> added) {
    const auto only = environment_variable("WARPBENCH_TOOLKITS");
    auto candidates = only ? split_search_path(*only) : system_candidates();
    auto own = versioned_folders(own_toolkits_folder(), "");
    std::erase_if(own, [](const fs::path& path) { return ScratchFolder::is_scratch(path.filename()); });
    append_paths(candidates, own);
    candidates.insert(candidates.end(), added.begin(), added.end());
    return candidates;
}

ToolkitSet find_toolkits(std::span<const fs::path> candidates, const std::stop_token& stop) {
    ToolkitSet set;
    std::set<fs::path> seen;
    std::vector<std::future<Result<Toolkit>>> pending;
    for (const auto& candidate : candidates) {
        const fs::path root = canonical_root(candidate);
        if (!seen.insert(root).second) continue;
        if (is_executable(root / "bin" / "nvcc")) {
            pending.push_back(std::async(std::launch::async, [root, stop] { return identify_toolkit(root, stop); }));
        }
        std::ranges::copy(disassemblers_in(root, stop), std::back_inserter(set.disassemblers));
    }
    for (auto& future : pending) {
        auto toolkit = future.get();
        if (!toolkit) {
            if (std::ranges::count(set.problems, toolkit.error().message) == 0)
                set.problems.push_back(toolkit.error().message);
            continue;
        }
        const auto same = std::ranges::find(set.toolkits, toolkit->root, &Toolkit::root);
        if (same == set.toolkits.end()) {
            set.toolkits.push_back(std::move(*toolkit));
        } else {
            append_paths(same->wrapper_roots, toolkit->wrapper_roots);
        }
    }
    for (Toolkit& toolkit : set.toolkits) {
        attach_disassemblers(toolkit, set.disassemblers, stop);
        note_targets_elsewhere(toolkit, set.toolkits);
    }
    return set;
}

bool is_version(std::string_view choice) {
    return !choice.empty() && is_digit(choice.front()) &&
           std::ranges::all_of(choice, [](char c) { return is_digit(c) || c == '.'; });
}

const Toolkit* find_toolkit(const ToolkitSet& set, std::string_view choice) {
    const auto found = std::ranges::find_if(set.toolkits, [choice](const Toolkit& toolkit) {
        if (is_version(choice)) return (toolkit.nvcc.version + '.').starts_with(fmt::format("{}.", choice));
        if (choice.empty()) return true;
        const fs::path root = canonical_root(choice);
        return toolkit.root == root || std::ranges::count(toolkit.wrapper_roots, root) > 0;
    });
    return found == set.toolkits.end() ? nullptr : &*found;
}

Result<Toolkit> choose_toolkit(const ToolkitSet& set, std::string_view choice, const std::stop_token& stop) {
    if (stop.stop_requested()) return cancelled();
    if (const Toolkit* known = find_toolkit(set, choice)) return *known;
    if (!choice.empty() && !is_version(choice)) {
        WB_TRY(toolkit, identify_toolkit(canonical_root(choice), stop));
        attach_disassemblers(toolkit, set.disassemblers, stop);
        note_targets_elsewhere(toolkit, set.toolkits);
        return toolkit;
    }

    if (!choice.empty() && release_numbers(choice).first < 12)
        return fail(ErrorKind::bad_input, "Warpbench needs CUDA 12.0 or later, not {}", choice);
    if (set.toolkits.empty() && !set.problems.empty()) {
        // A full disk or a missing g++ would spoil a new toolkit too, so installing one would be bad advice.
        WB_CHECK(ScratchFolder::create());
        if (!find_program("gcc"))
            return fail(ErrorKind::missing_toolkit, "nvcc needs g++, and none is on PATH. Install g++");
    }
    return fail(ErrorKind::missing_toolkit, "{}", missing_toolkit_message(set, choice));
}

Error no_disassembler(const Toolkit& toolkit) {
    return {ErrorKind::missing_disassembler,
            fmt::format("SASS needs nvdisasm, and none here matches CUDA {0}. Install it with "
                        "`warpbench-cli toolkits install {0}`",
                        toolkit.version)};
}

}  // namespace warpbench
