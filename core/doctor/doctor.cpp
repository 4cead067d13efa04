#include "experiment/doctor.hpp"

#include "compile/compile.hpp"
#include "experiment/resolve_config.hpp"
#include "profiler/ncu.hpp"
#include "project/settings.hpp"
#include "support/scratch_folder.hpp"
#include "toolchain/install.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Status = Check::Status;

/// Finding nvcc proves little: a host compiler that is too new for it shows only in a real compile.
Check check_compiles(const Toolkit& toolkit, const std::stop_token& stop) {
    const auto build = compile_probe(toolkit, best_target(toolkit.targets, {}), nullptr, stop);
    const auto where = fmt::format("CUDA {} at {}", toolkit.version, toolkit.root.string());
    if (build && build->ok()) {
        const auto host = std::ranges::find(build->tools, "host_compiler", &Tool::name);
        return {"toolkit", Status::ok,
                fmt::format("{} compiles, with {} {}", where, host->path.string(), host->version)};
    }
    const auto why = build ? std::ranges::find(build->diagnostics, Severity::error, &Diagnostic::severity)->message
                           : build.error().message;
    return {"toolkit", Status::missing, fmt::format("{} cannot compile an empty kernel: {}", where, why)};
}

Check check_fast_compile(const Toolkit& toolkit, const Settings& settings, const std::stop_token& stop) {
    const auto edits = fmt::format("edits in the window are compiled with CUDA {}", toolkit.version);
    if (!settings.fast_compile)
        return {"fast_compile", Status::ok, edits + " on the plain path, as fast_compile is off in the settings"};
    const auto works = check_standby(toolkit, best_target(toolkit.targets, {}), stop);
    if (works) return {"fast_compile", Status::ok, edits + " on the fast path"};
    return {"fast_compile", Status::warning, fmt::format("{} on the plain path, as {}", edits, works.error().message)};
}

Check check_disassembler(const Toolkit& toolkit) {
    if (!toolkit.nvdisasm) return {"disassembler", Status::missing, no_disassembler(toolkit).message};
    return {"disassembler", Status::ok,
            fmt::format("CUDA {} {} nvdisasm {} at {}", toolkit.version,
                        toolkit.is_borrowed(*toolkit.nvdisasm) ? "borrows" : "has", toolkit.nvdisasm->version,
                        toolkit.nvdisasm->path.string())};
}

Check check_installer() {
    if (const auto installer = find_installer()) return {"installer", Status::ok, installer->string()};
    return {"installer", Status::warning, "`toolkits install` needs micromamba, mamba or conda on PATH"};
}

Check check_profiler(const ToolkitSet& toolkits, const std::stop_token& stop) {
    const auto ncu = Ncu::find(choose_toolkit(toolkits, "").value_or(Toolkit{}).root, stop);
    if (!ncu) return {"profiler", Status::warning, ncu.error().message};
    return {"profiler", Status::ok, fmt::format("ncu {} at {}", ncu->version(), ncu->path().string())};
}

Check check_cache() {
    const fs::path folder = DiskCache().folder();
    const auto writable = make_folder(folder).and_then([&] { return ScratchFolder::create_in(folder); });
    if (writable) return {"cache", Status::ok, folder.string()};
    return {"cache", Status::warning, fmt::format("builds will not be cached: {}", writable.error().message)};
}

}  // namespace

Checkup check_machine(RunnerClient& runner, const std::stop_token& stop) {
    Checkup checkup;
    auto& checks = checkup.checks;
    const auto settings = load_settings();
    if (!settings) checks.push_back({"settings", Status::warning, settings.error().message});

    checkup.toolkits = find_toolkits(settings.value_or(Settings{}), stop);
    if (const auto preferred = choose_toolkit(checkup.toolkits, ""); !preferred) {
        checks.push_back({"toolkit", Status::missing, preferred.error().message});
    } else {
        for (const auto& problem : checkup.toolkits.problems) checks.push_back({"toolkit", Status::warning, problem});
    }
    for (const auto& toolkit : checkup.toolkits.toolkits) {
        checks.push_back(check_compiles(toolkit, stop));
        if (checks.back().status == Status::ok)
            checks.push_back(check_fast_compile(toolkit, settings.value_or(Settings{}), stop));
        for (const auto& warning : toolkit.warnings) checks.push_back({"toolkit", Status::warning, warning});
        checks.push_back(check_disassembler(toolkit));
    }
    checks.push_back(check_installer());

    const auto gpus = runner.list(stop);
    if (!gpus) checks.push_back({"gpu", Status::missing, gpus.error().message});
    checkup.gpus = gpus.value_or(std::vector<Gpu>{});
    for (const Gpu& gpu : checkup.gpus) checks.push_back({"gpu", Status::ok, gpu.describe()});
    if (gpus) checks.push_back(check_profiler(checkup.toolkits, stop));
    checks.push_back(check_cache());
    return checkup;
}

std::string_view to_string(Check::Status status) {
    return status == Status::ok ? "ok" : (status == Status::warning ? "warning" : "missing");
}

}  // namespace warpbench
