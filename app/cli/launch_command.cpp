#include "launches_to_run.hpp"
#include "parse/kernel_lookup.hpp"
#include "project/launch_writer.hpp"
#include "report/build/text_report.hpp"

namespace warpbench::cli {
namespace {

/// Returns the kernel that --kernel names, or else all that have no launch.
Result<std::vector<const Function*>> kernels_to_guess_for(const BuiltFile& file) {
    const Build& build = *file.build;
    if (build.kernels.empty()) return fail(ErrorKind::bad_input, "{}", no_kernels_text(build));
    if (!file.kernel.empty()) {
        WB_TRY(named, find_kernel(build.kernels, file.kernel));
        return std::vector{named};
    }
    std::vector<const Function*> kernels;
    for (const Function& kernel : build.kernels) {
        if (!choose_launch(file.project().launches, kernel)) kernels.push_back(&kernel);
    }
    return kernels;
}

}  // namespace

Result<CommandReport> LaunchCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_TRY(file, build_for_gpu(source, runner, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    WB_TRY_OR_REPORT(report, kernels, kernels_to_guess_for(file));
    if (save) WB_CHECK_OR_REPORT(report, save_instances(file, console));

    Project project = file.project();
    report.emitted = "";
    for (const Function* kernel : kernels) {
        WB_TRY_OR_REPORT(report, guess, guess_launch(file, *file.build, *kernel, project, console.stop()));
        WB_TRY_OR_REPORT(report, text, with_launch(*report.emitted, project.path, guess));
        report.emitted = text;
        if (save) WB_CHECK_OR_REPORT(report, save_launch(project.path, file.build->snapshot.path, guess));

        // The project takes the guess in, so that the next guess chooses other names.
        WB_TRY_OR_REPORT(report, grown, project.with_parameters(guess.parameters));
        project = grown;
        project.launches.push_back(guess.launch);
    }

    console.print(*report.emitted);
    if (kernels.empty()) {
        console.warn("Every kernel has a launch. For another one, name its kernel with --kernel.\n");
    } else if (save) {
        report.written.push_back(project.path);
        console.warn(fmt::format("\nAdded to {}. Correct it, and take out `guess = true`.\n", project.path.string()));
    }
    return report;
}

}  // namespace warpbench::cli
