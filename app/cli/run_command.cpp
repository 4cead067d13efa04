#include "launches_to_run.hpp"
#include "measure/timing_plan.hpp"
#include "report/timing/timing_text.hpp"

namespace warpbench::cli {

Result<CommandReport> RunCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_TRY(file, build_for_gpu(source, runner, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    WB_TRY_OR_REPORT(report, launches, launches_to_run(timing.launch, source, file, console));
    if (console.is_json()) {
        const auto assignments = used_by(file.project(), source.parameters);
        WB_TRY_OR_REPORT(report, inspected, inspect_part(file, file.build, assignments, {}, console.stop()));
        report.inspected = std::move(inspected);
    }
    TimingOptions options = timing.timing_options(source.timeout_s, file.options);
    options.samples = samples;

    // Mistakes in any launch are reported before the first one runs, and also where there is no GPU.
    std::vector<KernelToTime> kernels;
    for (const LaunchDraft& launch : launches) {
        WB_TRY_OR_REPORT(report, kernel,
                         plan_launch(file.toolkit, file.build, file.project(), launch, source.parameters));
        timing.apply_to(kernel);
        WB_CHECK_OR_REPORT(report, prepare_timing(runner, {&kernel, 1}, options, console.stop()));
        kernels.push_back(std::move(kernel));
    }

    report.measurements.emplace();
    Result<> outputs_are_right;
    for (const KernelToTime& kernel : kernels) {
        WB_TRY_OR_REPORT(report, timed, run_timing(runner, {&kernel, 1}, options, console.stop()));
        if (!report.measurements->empty()) console.print("\n");
        console.print(timing_text(timed));
        for (const Timing::Round& round : timed.rounds) report.measurements->push_back(round.sides.front());

        WB_TRY_OR_REPORT(report, written, timing.deliver(timed, 0, file.project().launches, console));
        report.written.insert(report.written.end(), written.begin(), written.end());
        // The first wrong result decides the exit status, and the other launches still run.
        if (outputs_are_right) outputs_are_right = require_right_result(timed);
    }
    WB_CHECK_OR_REPORT(report, outputs_are_right);
    return report;
}

}  // namespace warpbench::cli
