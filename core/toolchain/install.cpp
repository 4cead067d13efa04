#include "toolchain/install.hpp"

#include "injection/cupti_search.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"
#include "toolchain/header_packages.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::vector<std::string> packages_for(const InstallPlan& plan) {
    if (!plan.package.empty()) return {"cuda-version=" + plan.release, plan.package};
    std::vector<std::string> packages{"cuda-version=" + plan.release, "cuda-nvdisasm", "cuda-cuobjdump"};
    if (plan.scope == InstallScope::whole_toolkit) {
        packages.insert(packages.end(), {"cuda-nvcc-tools", "cuda-nvcc-impl", "cuda-cudart-dev"});
    }
    return packages;
}

using Progress = std::function<void(std::string_view)>;

/// `verb` is `create` for a new prefix, and `install` to add to one.
Result<> run_installer(const fs::path& installer, const std::string& verb, const fs::path& prefix,
                       std::span<const std::string> arguments, const Progress& progress, const std::stop_token& stop) {
    Command command{installer, {verb, "-y", "-p", prefix.string(), "--override-channels", "-c", "conda-forge"}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    const auto on_line = [&progress](std::string_view line) {
        // The installer's other lines are tables, and advice to activate a prefix that is about to move.
        for (const char* step : {"Resolving", "Solving", "Total download", "Downloading", "Linking", "Executing"}) {
            if (trim(line).starts_with(step)) progress(printable(before(trim(line), "  ")));
        }
    };
    WB_TRY(result,
           run_command(command, {.deadline = Clock::now() + std::chrono::hours(1), .stop = stop, .on_line = on_line}));
    if (!result.ok()) return fail(ErrorKind::tool_failure, "{} {}", installer.filename().string(), result.describe());
    return {};
}

Result<> check_compiles_a_kernel(const fs::path& prefix, const std::stop_token& stop) {
    WB_TRY(scratch, ScratchFolder::create());
    WB_CHECK(write_file(scratch.path() / "probe.cu", "__global__ void probe() {}\n", Durability::disposable));
    const Command nvcc{prefix / "bin/nvcc", {"-ptx", "probe.cu"}, scratch.path(), compiler_environment(scratch.path())};
    WB_TRY(result, run_command(nvcc, {.deadline = Clock::now() + std::chrono::minutes(5), .stop = stop}));
    if (!result.ok()) return fail(ErrorKind::tool_failure, "its nvcc {}", result.describe());
    return {};
}

/// A release of CUDA refuses a GCC that is newer than itself, and its headers clash with those of a newer glibc. On
/// such a system the toolkit gets a GCC of its own, which every release accepts, with the headers of an old glibc.
Result<> add_host_compiler(const fs::path& installer, const fs::path& prefix, const Progress& progress,
                           const std::stop_token& stop) {
    progress("This system's g++ does not suit the toolkit, so the toolkit gets GCC 12 for itself");
    const std::vector<std::string> packages{"gxx=12", "sysroot_linux-64=2.28"};
    WB_CHECK(run_installer(installer, "install", prefix, packages, progress, stop));

    // nvcc runs the gcc beside it, but asks the one on the caller's PATH for the version whose dialect it should read.
    constexpr std::string_view wrapper = R"script(#!/bin/sh
self=$(readlink -f "$0")
PATH=${self%/*}:$PATH exec "$self.real" "$@"
)script";
    const fs::path nvcc = prefix / "bin/nvcc";
    std::error_code error;
    fs::rename(nvcc, prefix / "bin/nvcc.real", error);
    WB_CHECK(write_file(nvcc, wrapper));
    if (!error) fs::permissions(nvcc, fs::status(prefix / "bin/nvcc.real").permissions(), error);
    if (error) return fail(ErrorKind::tool_failure, "cannot replace {}: {}", nvcc.string(), error.message());
    return check_compiles_a_kernel(prefix, stop);
}

/// Checks that what was installed in `prefix` works, and returns the folder to keep.
Result<fs::path> verify_install(const InstallPlan& plan, const fs::path& prefix, const std::stop_token& stop) {
    if (plan.scope == InstallScope::headers) {
        auto places = list_folder(prefix / "targets");
        places.push_back(prefix);
        const auto found = std::ranges::find_if(places, [](const fs::path& at) { return is_folder(at / "include"); });
        if (found != places.end()) return *found / "include";
        return fail(ErrorKind::tool_failure, "{} for CUDA {} has no headers", plan.package, plan.release);
    }
    if (plan.scope == InstallScope::cupti) {
        if (is_file(prefix / "lib" / fmt::format("libcupti.so.{}", release_numbers(plan.release).first))) return prefix;
        return fail(ErrorKind::tool_failure, "{} for CUDA {} has no library", plan.package, plan.release);
    }
    if (plan.scope == InstallScope::whole_toolkit) WB_CHECK(identify_toolkit(prefix, stop));
    for (const char* name : {"nvdisasm", "cuobjdump"}) {
        const auto version = identify_tool(name, prefix / "bin" / name, stop).version;
        if (stop.stop_requested()) return cancelled();
        if (version.empty()) return fail(ErrorKind::tool_failure, "the {} that was installed does not run", name);
    }
    return prefix;
}

}  // namespace

fs::path InstallPlan::folder() const {
    if (package == cupti_package) return own_cupti_folder() / release;
    if (!package.empty()) return package_folder(release, package);
    return own_toolkits_folder() / (scope == InstallScope::disassemblers ? release + "-disassemblers" : release);
}

std::string InstallPlan::describe() const {
    if (!package.empty()) return fmt::format("{} for CUDA {}", package, release);
    return fmt::format("{}CUDA {}", scope == InstallScope::disassemblers ? "nvdisasm and cuobjdump for " : "", release);
}

Result<InstallPlan> plan_install(const ToolkitSet& set, std::string_view release) {
    const bool named = !release.empty();
    if (!named) release = set.toolkits.empty() ? recommended_release : set.toolkits.front().version;
    if (!is_version(release) || release_of(release) != release || release_numbers(release).first < 12) {
        return fail(ErrorKind::bad_input,
                    "'{}' is not a CUDA release that can be installed; write one from 12.0 on, such as 12.4", release);
    }
    InstallPlan plan{std::string(release), InstallScope::whole_toolkit};
    for (const auto& toolkit : set.toolkits) {
        if (toolkit.version != release || (named && !toolkit.warnings.empty())) continue;
        const bool is_complete = toolkit.nvdisasm && toolkit.cuobjdump;
        plan.scope = is_complete ? InstallScope::nothing : InstallScope::disassemblers;
        if (is_complete) break;
    }
    return plan;
}

Result<InstallPlan> plan_package_install(const ToolkitSet& set, std::string_view release, const std::string& package) {
    if (package != cupti_package && std::ranges::count(header_packages(), package) == 0) {
        return fail(
            ErrorKind::bad_input,
            "'{}' is not a package of headers that can be installed; choose one of {}, or {} for watching programs",
            package, join(header_packages(), ", "), cupti_package);
    }
    WB_TRY(plan, plan_install(set, release));
    InstallPlan wanted{plan.release, package == cupti_package ? InstallScope::cupti : InstallScope::headers, package};
    if (is_folder(wanted.folder())) wanted.scope = InstallScope::nothing;
    return wanted;
}

std::optional<fs::path> find_installer() {
    for (const char* name : {"micromamba", "mamba", "conda"}) {
        if (auto path = find_program(name)) return path;
    }
    return std::nullopt;
}

Result<> install(const InstallPlan& plan, const std::function<void(std::string_view)>& progress,
                 const std::stop_token& stop) {
    if (plan.scope == InstallScope::nothing) return {};
    std::vector<std::string> packages = packages_for(plan);
    const auto installer = find_installer();
    if (!installer) {
        return fail(ErrorKind::missing_installer,
                    "installing {} needs micromamba, mamba or conda on PATH. Install one of them and try again. Or get "
                    "NVIDIA's CUDA Toolkit {}, or the conda-forge packages {}, and name that folder with "
                    "`warpbench-cli toolkits add DIR`",
                    plan.describe(), plan.release, join(packages, " "));
    }

    // The install is staged beside its final place, so that one rename publishes it. These packages do not depend on
    // their prefix.
    WB_CHECK(make_folder(plan.folder().parent_path()));
    WB_TRY(staging, ScratchFolder::create_in(plan.folder().parent_path()));
    const fs::path prefix = staging.path() / "prefix";
    // A package of headers depends on its library, which takes hundreds of megabytes and is not needed to compile.
    if (plan.scope == InstallScope::headers) packages.insert(packages.begin(), "--no-deps");

    progress(fmt::format("Installing {} from conda-forge with {}", plan.describe(), installer->filename().string()));
    const std::string failed = "could not install " + plan.describe();
    WB_CHECK(about(failed, run_installer(*installer, "create", prefix, packages, progress, stop)));
    const bool has_compiler = plan.scope == InstallScope::whole_toolkit && is_executable(prefix / "bin/nvcc");
    if (has_compiler && !check_compiles_a_kernel(prefix, stop)) {
        if (stop.stop_requested()) return cancelled();
        WB_CHECK(about(failed, add_host_compiler(*installer, prefix, progress, stop)));
    }

    progress("Checking the installed tools");
    WB_TRY(kept, verify_install(plan, prefix, stop));
    std::error_code error;
    // An earlier, incomplete install may be in the way. It is moved into the staging folder and deleted with that.
    fs::rename(plan.folder(), staging.path() / "replaced", error);
    fs::rename(kept, plan.folder(), error);
    if (error) return fail(ErrorKind::tool_failure, "cannot create {}: {}", plan.folder().string(), error.message());
    return {};
}

}  // namespace warpbench
