#include "doctor/doctor.hpp"

#include "compile/cache/lookups.hpp"
#include "compile/compile.hpp"
#include "injection/cupti_search.hpp"
#include "language/clangd.hpp"
#include "language/language_client.hpp"
#include "profiler/ncu.hpp"
#include "request/targets.hpp"
#include "support/scratch_folder.hpp"
#include "toolchain/install.hpp"
#include "user/settings.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Finding nvcc proves little: a host compiler that is too new for it shows only in a real compile.
CheckupItem check_compiles(const Toolkit& toolkit, const std::stop_token& stop) {
    const auto build = compile_probe(toolkit, best_target(toolkit.targets, {}), nullptr, stop);
    const auto where = fmt::format("CUDA {} at {}", toolkit.version, toolkit.root.string());
    if (build && build->ok()) {
        const auto host = std::ranges::find(build->tools, "host_compiler", &Tool::name);
        return {"toolkit", CheckupItem::Status::ok,
                fmt::format("{} compiles, with {} {}", where, host->path.string(), host->version)};
    }
    const auto why = build ? std::ranges::find(build->diagnostics, Severity::error, &Diagnostic::severity)->message
                           : build.error().message;
    return {"toolkit", CheckupItem::Status::missing, fmt::format("{} cannot compile an empty kernel: {}", where, why)};
}

CheckupItem check_fast_compile(const Toolkit& toolkit, const Settings& settings, const std::stop_token& stop) {
    const auto edits = fmt::format("edits in the window are compiled with CUDA {}", toolkit.version);
    if (!settings.fast_compile)
        return {"fast_compile", CheckupItem::Status::ok,
                edits + " without the fast path, because fast_compile is off in the settings"};
    const auto works = check_parked_tools(toolkit, best_target(toolkit.targets, {}), stop);
    if (works) return {"fast_compile", CheckupItem::Status::ok, edits + " on the fast path"};
    return {"fast_compile", CheckupItem::Status::warning,
            fmt::format("{} without the fast path, because {}", edits, works.error().message)};
}

CheckupItem check_disassembler(const Toolkit& toolkit) {
    if (!toolkit.nvdisasm) return {"disassembler", CheckupItem::Status::missing, no_disassembler(toolkit).message};
    return {"disassembler", CheckupItem::Status::ok,
            fmt::format("CUDA {} {} nvdisasm {} at {}", toolkit.version,
                        toolkit.is_borrowed(*toolkit.nvdisasm) ? "borrows" : "has", toolkit.nvdisasm->version,
                        toolkit.nvdisasm->path.string())};
}

CheckupItem check_installer() {
    if (const auto installer = find_installer()) return {"installer", CheckupItem::Status::ok, installer->string()};
    return {"installer", CheckupItem::Status::warning, "`toolkits install` needs micromamba, mamba or conda on PATH"};
}

/// A GPU is of full use only with a toolkit that has its target.
CheckupItem check_gpu(const Gpu& gpu, const ToolkitSet& toolkits) {
    const Toolkit* preferred = find_toolkit(toolkits, "");
    if (preferred == nullptr || preferred->supports(gpu.target))
        return {"gpu", CheckupItem::Status::ok, gpu.describe()};

    const auto has_code_for_it = [&gpu](const Toolkit& toolkit) {
        return runs_on(nearest_target(toolkit.targets, gpu.target), gpu.target);
    };
    const auto used = std::ranges::find_if(toolkits.toolkits, has_code_for_it);
    const bool can_run = used != toolkits.toolkits.end();
    auto message =
        fmt::format("{}. CUDA {}, the default, has no {}, so ", gpu.describe(), preferred->version, gpu.target.name());
    if (can_run) {
        message += fmt::format("kernels for it are built with CUDA {} for {}", used->version,
                               nearest_target(used->targets, gpu.target).name());
    } else {
        message += "no kernel can run on it";
    }
    const std::string remedy = preferred->where_to_find(gpu.target);
    const bool uses_exact_target = can_run && used->supports(gpu.target);
    if (!remedy.empty() && !uses_exact_target) message += ". " + remedy;
    return {"gpu", can_run ? CheckupItem::Status::warning : CheckupItem::Status::missing, message};
}

CheckupItem check_profiler(const ToolkitSet& toolkits, const std::stop_token& stop) {
    const auto ncu = Ncu::find(choose_toolkit(toolkits, "").value_or(Toolkit{}).root, stop);
    if (!ncu) return {"profiler", CheckupItem::Status::warning, ncu.error().message};
    return {"profiler", CheckupItem::Status::ok, fmt::format("ncu {} at {}", ncu->version(), ncu->path().string())};
}

CheckupItem check_cupti(const Gpu& gpu, const ToolkitSet& toolkits) {
    const auto cupti =
        find_cupti(release_numbers(gpu.driver_cuda).first, {}, choose_toolkit(toolkits, "").value_or(Toolkit{}).root);
    if (!cupti) return {"cupti", CheckupItem::Status::warning, cupti.error().message};
    return {"cupti", CheckupItem::Status::ok, "CUPTI at " + cupti->string()};
}

/// Lets clangd parse a small kernel as the window would. On success, returns the checkup's message.
Result<std::string> try_clangd(const Toolkit& toolkit, const std::stop_token& stop) {
    WB_TRY(program, find_clangd());
    WB_TRY(scratch, ScratchFolder::create());
    const fs::path file = scratch.path() / "probe.cu";
    WB_TRY(options, clang_options(toolkit, {toolkit.root, best_target(toolkit.targets, {})}, file, stop));
    WB_TRY(client, LanguageClient::start(program, std::chrono::seconds(20)));
    client->give(file, "__global__ void probe(float4* out) { out[threadIdx.x].x = __expf(1); }\n", options,
                 LanguageClient::Reading::at_once);
    // The outline is asked for only as a way to wait: clangd answers after it has published the file's errors.
    client->outline(file, [](const Result<std::vector<CodeSymbol>>& /*outline*/) {});
    while (client->awaits_answer()) {
        if (stop.stop_requested()) return cancelled();
        WB_CHECK(about(program.native(), client->exchange(std::chrono::milliseconds(10))));
    }
    const std::string named = fmt::format("clangd {} at {}", client->version(), program.string());
    const auto& errors = client->state_of(file)->errors;
    if (errors.empty()) return fmt::format("{} reads CUDA {}", named, toolkit.version);
    return fail(ErrorKind::tool_failure, "{} cannot read CUDA {}: {}", named, toolkit.version, errors.front());
}

CheckupItem check_clangd(const Toolkit& toolkit, const std::stop_token& stop) {
    const auto works = try_clangd(toolkit, stop);
    if (works) return {"clangd", CheckupItem::Status::ok, *works};
    return {"clangd", CheckupItem::Status::warning,
            fmt::format("the editor will have only simple word completion: {}", works.error().message)};
}

Result<> check_writable(const fs::path& folder) {
    WB_CHECK(make_folder(folder));
    WB_CHECK(ScratchFolder::create_in(folder));
    return {};
}

CheckupItem check_cache() {
    const fs::path folder = DiskCache().folder();
    const auto usable = check_writable(folder).and_then(find_preloaded_library);
    if (usable) return {"cache", CheckupItem::Status::ok, folder.string()};
    return {"cache", CheckupItem::Status::warning,
            fmt::format("builds will not be cached: {}", usable.error().message)};
}

}  // namespace

Checkup run_checkup(RunnerClient& runner, const std::stop_token& stop) {
    Checkup checkup;
    auto& items = checkup.items;
    const UsableSettings usable = load_usable_settings();
    if (usable.damage) items.push_back({"settings", CheckupItem::Status::warning, usable.damage->message});

    checkup.toolkits = find_toolkits(usable.settings, stop);
    if (const auto preferred = choose_toolkit(checkup.toolkits, ""); !preferred) {
        items.push_back({"toolkit", CheckupItem::Status::missing, preferred.error().message});
    } else {
        for (const auto& problem : checkup.toolkits.problems)
            items.push_back({"toolkit", CheckupItem::Status::warning, problem});
    }
    for (const auto& toolkit : checkup.toolkits.toolkits) {
        items.push_back(check_compiles(toolkit, stop));
        if (items.back().status == CheckupItem::Status::ok)
            items.push_back(check_fast_compile(toolkit, usable.settings, stop));
        for (const auto& warning : toolkit.warnings)
            items.push_back({"toolkit", CheckupItem::Status::warning, warning});
        items.push_back(check_disassembler(toolkit));
    }
    if (const Toolkit* preferred = find_toolkit(checkup.toolkits, "")) items.push_back(check_clangd(*preferred, stop));
    items.push_back(check_installer());

    if (const auto gpus = runner.list(stop)) {
        checkup.gpus = *gpus;
        for (const Gpu& gpu : checkup.gpus) items.push_back(check_gpu(gpu, checkup.toolkits));
        items.push_back(check_profiler(checkup.toolkits, stop));
        items.push_back(check_cupti(checkup.gpus.front(), checkup.toolkits));
    } else {
        items.push_back({"gpu", CheckupItem::Status::missing, gpus.error().message});
    }
    items.push_back(check_cache());
    return checkup;
}

std::string_view to_string(CheckupItem::Status status) {
    if (status == CheckupItem::Status::ok) return "ok";
    return status == CheckupItem::Status::warning ? "warning" : "missing";
}

}  // namespace warpbench
