#include "inspect/build_parts.hpp"
#include "launch/launch_choice.hpp"
#include "names/kernel_lookup.hpp"
#include "report/build/text_report.hpp"
#include "report/trace/trace_report.hpp"
#include "source_request.hpp"
#include "trace/tracer.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

struct KernelToTrace {
    Function kernel;
    std::optional<LaunchSpec> launch{};
};

/// Without --launch, a kernel is traced with each launch that the project confirms, or else with what can be found out.
Result<std::vector<KernelToTrace>> kernels_to_trace(const std::string& launch_name, const BuiltFile& file) {
    const Build& build = *file.build;
    if (build.kernels.empty()) return fail(ErrorKind::bad_input, "{}", no_kernels_text(build));
    if (!launch_name.empty()) {
        WB_TRY(named, file.project().launch(launch_name));
        WB_TRY(kernel, about(fmt::format("launch '{}'", launch_name),
                             find_kernel(build.kernels, file.kernel.empty() ? named->kernel : file.kernel)));
        return std::vector<KernelToTrace>{{*kernel, applied_to(*named, *kernel)}};
    }
    std::span<const Function> kernels = build.kernels;
    if (!file.kernel.empty()) {
        WB_TRY(named, find_kernel(build.kernels, file.kernel));
        kernels = {named, 1};
    }
    std::vector<KernelToTrace> wanted;
    for (const Function& kernel : kernels) {
        std::vector<LaunchSpec> launches = launches_of(file.project().launches, kernel);
        std::erase_if(launches, [](const LaunchSpec& launch) { return launch.is_guess; });
        if (launches.empty()) wanted.push_back({kernel});
        for (LaunchSpec& launch : launches) wanted.push_back({kernel, std::move(launch)});
    }
    return wanted;
}

/// Each kernel has a listing of its own, so nothing is folded across kernels.
std::string traces_with_sass_text(std::span<const TraceResult> traces) {
    std::vector<std::string> texts;
    texts.reserve(traces.size());
    for (const TraceResult& each : traces) texts.push_back(traces_text({&each, 1}) + traced_sass_text(*each.traced));
    return join(texts, "\n");
}

}  // namespace

Result<CommandReport> TraceCommand::run(const Console& console) const {
    WB_TRY(blocks, block.read());
    RunnerClient runner;
    WB_TRY(file, build_for_gpu(source, runner, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    WB_CHECK_OR_REPORT(report, check_is_traceable(file.build->config.target));
    WB_TRY_OR_REPORT(report, wanted, kernels_to_trace(launch, file));
    WB_TRY_OR_REPORT(report, parameters, file.project().parameters_with(source.parameters, file.build->options.macros));

    std::vector<Function> kernels(wanted.size());
    std::ranges::transform(wanted, kernels.begin(), &KernelToTrace::kernel);
    const auto part = wanted.size() < file.build->kernels.size() ? readable_part(file.build, kernels) : file.build;
    WB_TRY_OR_REPORT(report, inspection, inspect(file.toolkit, part, nullptr, file.options, console.stop()));
    KernelTracer tracer(inspection);
    std::vector<TraceResult>& traces = report.traces.emplace();
    Result<> outcome;
    for (const auto& [kernel, spec] : wanted) {
        if (spec && spec->is_guess)
            console.warn(
                fmt::format("note: launch '{}' is a guess, so the usual shapes are traced in its place\n", spec->name));
        const KernelTrace traced = tracer.trace(kernel, spec, parameters, blocks, TraceDepth::thorough, console.stop());
        if (!traced) {
            outcome = fail(traced.error());
            break;
        }
        traces.push_back(
            {*traced, sift_findings((*traced)->findings, kernel, inspection, file.project().ignored_rules)});
    }
    // The traces that were made before a failure are still shown.
    console.print(shows_sass ? traces_with_sass_text(traces) : traces_text(traces));
    WB_CHECK_OR_REPORT(report, outcome);
    return report;
}

}  // namespace warpbench::cli
