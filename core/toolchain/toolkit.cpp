#include "toolchain/toolkit.hpp"

#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"
#include "toolchain/known_toolkits.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

constexpr std::string_view release_marker = "Cuda compilation tools, release ";

/// Takes "12.4.131" from "12.4, V12.4.131".
std::string full_version(std::string_view after_marker) {
    auto rest = after(after_marker, ", V");
    return std::string(consume_while(rest, [](char c) { return is_digit(c) || c == '.'; }));
}

std::string output_of(const fs::path& program, const std::string& option, const std::stop_token& stop) {
    const auto result =
        run_command({program, {option}, {}, compiler_environment(ScratchFolder::default_parent())}, {.stop = stop});
    return result && result->ok() ? result->output : "";
}

/// --list-gpu-code leaves out sm_90a and its like; the help text has them all.
std::vector<Target> read_targets(const fs::path& nvcc, const std::stop_token& stop) {
    std::set<Target> targets;
    const auto listed = output_of(nvcc, "--list-gpu-code", stop);
    for (const auto line : split_lines(listed)) {
        if (const auto target = Target::parse(line)) targets.insert(*target);
    }
    const auto help = output_of(nvcc, "--help", stop);
    for (auto rest = after(help, "'sm_"); !rest.empty(); rest = after(rest, "'sm_")) {
        const auto target = Target::parse(before(rest, "'"));
        if (target && targets.contains({target->number})) targets.insert(*target);
    }
    return {targets.begin(), targets.end()};
}

/// Where a distribution puts the headers among the system's, the plan names no folder for them. So the preprocessor is
/// asked which files it reads.
std::vector<fs::path> folders_of_included_files(const fs::path& nvcc, const fs::path& scratch,
                                                const std::stop_token& stop) {
    const auto result =
        run_command({nvcc, {"-M", "-x", "cu", "/dev/null"}, scratch, compiler_environment(scratch)}, {.stop = stop});
    if (!result) return {};
    std::vector<fs::path> folders;
    for (const fs::path file : split_shell_words(result->output).value_or(std::vector<std::string>{})) {
        if (file.filename() == "cuda_runtime_api.h") folders.push_back(absolute_path(file.parent_path()));
    }
    return folders;
}

Tool headers_among(std::span<const fs::path> folders) {
    for (const fs::path& folder : folders) {
        if (is_file(folder / "cuda_runtime_api.h")) return {"headers", folder, release_of_headers(folder)};
    }
    return {"headers", {}, {}};
}

/// Identifies the program of this name that nvcc's plan would run. Its path is empty when there is none.
Tool tool_in_plan(std::string_view name, const NvccPlan& plan, const std::stop_token& stop) {
    const auto variable = plan.variables.find("PATH");
    const std::string search_path = variable != plan.variables.end() ? variable->second : "";
    Tool tool;
    for (const auto& step : plan.steps) {
        if (fs::path(step.front()).filename().native() != name) continue;
        if (const auto path = find_program(step.front(), search_path)) {
            tool = identify_tool(name, real_path(*path), stop);
        }
    }
    return tool;
}

std::vector<std::string> mixed_version_warnings(const Toolkit& toolkit) {
    std::vector<std::string> warnings;
    for (const Tool* tool : {&toolkit.cicc, &toolkit.ptxas, &toolkit.headers}) {
        // Updates of one release can differ in their code generation too. Headers state only the release.
        const auto& expected = tool == &toolkit.headers ? toolkit.version : toolkit.nvcc.version;
        if (tool->version.empty() || tool->version == expected) continue;
        warnings.push_back(fmt::format(
            "this toolkit mixes versions: nvcc is {} but it uses {} {} ({}), so its figures may differ from a plain "
            "CUDA {}'s",
            toolkit.nvcc.version, tool->name, tool->version, tool->path.string(), toolkit.version));
    }
    return warnings;
}

}  // namespace

std::vector<Tool> Toolkit::tools() const {
    std::vector<Tool> all{nvcc, cicc, ptxas, headers};
    if (nvdisasm) all.push_back(*nvdisasm);
    if (cuobjdump) all.push_back(*cuobjdump);
    return all;
}

bool Toolkit::supports(Target target) const {
    return std::ranges::find(targets, target) != targets.end();
}

bool Toolkit::is_borrowed(const Tool& tool) const {
    const fs::path folder = tool.path.parent_path();
    return folder != root / "bin" && std::ranges::count(wrapper_roots, folder.parent_path()) == 0;
}

std::string Toolkit::where_to_find(Target target) const {
    if (const auto other = targets_elsewhere.find(target); other != targets_elsewhere.end())
        return fmt::format("CUDA {0} has {1}: choose it with --toolkit {0}", other->second, target.name());
    // These are the targets that CUDA 13 dropped.
    constexpr std::array only_in_12{50, 52, 53, 60, 61, 62, 70, 72};
    if (target.suffix != 0 || std::ranges::count(only_in_12, target.number) == 0) return "";
    return fmt::format("CUDA 12.9 has {}: install it with `warpbench-cli toolkits install 12.9`", target.name());
}

std::string release_of(std::string_view version) {
    const auto [major, minor] = release_numbers(version);
    return fmt::format("{}.{}", major, minor);
}

std::string release_of_headers(const fs::path& folder) {
    const auto text = read_file(folder / "cuda_runtime_api.h").value_or("");
    const auto number = parse_number<int>(trim(before(after(text, "#define CUDART_VERSION"), "\n")));
    return number ? fmt::format("{}.{}", *number / 1000, *number % 1000 / 10) : "";
}

std::pair<int, int> release_numbers(std::string_view version) {
    return {parse_number<int>(before(version, ".")).value_or(0),
            parse_number<int>(before(after(version, "."), ".")).value_or(0)};
}

Tool identify_tool(std::string_view name, const fs::path& path, const std::stop_token& stop) {
    // cicc has no --version, but holds the line that it writes at the top of its PTX.
    const std::string text = name == "cicc" ? bytes_after(path, release_marker, 32)
                                            : std::string(after(output_of(path, "--version", stop), release_marker));
    return {std::string(name), path, full_version(text)};
}

Environment compiler_environment(const fs::path& scratch) {
    Environment environment = current_environment();
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"}) {
        environment.erase(name);
    }
    // Include paths are made absolute, because the compiler's steps run in another folder than this process.
    for (const char* name : include_path_variables) {
        const auto list = environment.find(name);
        if (list == environment.end() || list->second.empty()) continue;
        std::vector<std::string> folders;
        for (const auto folder : split(list->second, ':'))
            folders.push_back(absolute_path(fs::path(".") / folder).string());
        list->second = join(folders, ":");
    }
    environment["TMPDIR"] = scratch.string();
    environment["LC_ALL"] = std::string("C");
    return environment;
}

Result<NvccPlan> dry_run(const fs::path& nvcc, std::vector<std::string> arguments, const fs::path& scratch,
                         const std::stop_token& stop) {
    arguments.insert(arguments.begin(), "--dryrun");
    WB_TRY(result, run_command({nvcc, std::move(arguments), scratch, compiler_environment(scratch)}, {.stop = stop}));
    WB_TRY(plan, parse_nvcc_plan(result.errors + result.output));
    if (result.ok()) return plan;
    const auto said = printable(trim(plan.messages));
    if (contains(said, "host compiler")) {
        return fail(ErrorKind::missing_toolkit,
                    "nvcc cannot run its host compiler. Install g++, or check -ccbin and -Xcompiler. It said: {}",
                    said);
    }
    if (result.status.signal != 0 || said.empty()) return fail(ErrorKind::tool_failure, "nvcc {}", result.describe());
    std::string_view reason = said;
    if (contains(said, "fatal")) reason = after(after(said, "fatal"), ":");
    return fail(ErrorKind::bad_input, "nvcc refuses these flags: {}", trim(reason));
}

std::vector<fs::path> folders_in_plan(const NvccPlan& plan, std::string_view variable, std::string_view option) {
    const auto found = plan.variables.find(variable);
    if (found == plan.variables.end()) return {};
    std::vector<fs::path> folders;
    for (const auto& word : split_shell_words(found->second).value_or(std::vector<std::string>{})) {
        if (word.starts_with(option)) folders.push_back(absolute_path(word.substr(option.size())));
    }
    return folders;
}

Result<Toolkit> identify_toolkit(const fs::path& root, const std::stop_token& stop) {
    const auto unusable = [&](std::string_view why) {
        if (stop.stop_requested()) return cancelled();
        return fail(ErrorKind::missing_toolkit, "{} is not a usable CUDA toolkit: {}", root.string(), why);
    };
    const fs::path nvcc = root / "bin" / "nvcc";
    if (!is_executable(nvcc)) return unusable("it has no bin/nvcc");
    if (real_path(nvcc).string().find_first_of("$`\"\\\n") != std::string::npos) {
        return unusable("nvcc would hand the $, `, \" or \\ in its path to a shell");
    }

    if (auto known = recall_toolkit(root)) {
        known->warnings = mixed_version_warnings(*known);
        return std::move(*known);
    }

    Toolkit toolkit;
    toolkit.root = root;
    toolkit.nvcc = identify_tool("nvcc", nvcc, stop);
    if (toolkit.nvcc.version.empty()) return unusable("its nvcc does not state a version");
    toolkit.version = release_of(toolkit.nvcc.version);
    if (release_numbers(toolkit.version).first < 12) {
        return unusable(fmt::format("it is CUDA {}, and Warpbench needs 12.0 or later", toolkit.version));
    }

    WB_TRY(scratch, ScratchFolder::create());
    auto plan = dry_run(nvcc, {"-cubin", "-x", "cu", "probe.cu"}, scratch.path(), stop);
    if (!plan) return unusable(plan.error().message);
    // Distributions put a wrapper script on PATH; the toolkit is where the real nvcc says it is.
    const fs::path real = real_path(fs::path(plan->variables["_HERE_"]) / "nvcc");
    if (real != real_path(nvcc) && is_executable(real)) {
        WB_TRY(wrapped, identify_toolkit(real.parent_path().parent_path(), stop));
        wrapped.wrapper_roots.push_back(root);
        return std::move(wrapped);
    }
    toolkit.cicc = tool_in_plan("cicc", *plan, stop);
    if (toolkit.cicc.path.empty()) return unusable("its nvcc finds no cicc");
    toolkit.ptxas = tool_in_plan("ptxas", *plan, stop);
    if (toolkit.ptxas.path.empty()) return unusable("its nvcc finds no ptxas");
    toolkit.headers = headers_among(folders_in_plan(*plan, "INCLUDES", "-I"));
    if (toolkit.headers.path.empty())
        toolkit.headers = headers_among(folders_of_included_files(nvcc, scratch.path(), stop));
    toolkit.targets = read_targets(nvcc, stop);
    if (toolkit.targets.empty() || stop.stop_requested()) return unusable("its nvcc lists no targets");
    remember_toolkit(toolkit);
    toolkit.warnings = mixed_version_warnings(toolkit);
    return toolkit;
}

}  // namespace warpbench
