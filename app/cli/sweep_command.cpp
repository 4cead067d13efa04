#include "project/launch_writer.hpp"
#include "project/sweep_table.hpp"
#include "report/build/text_report.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/sweep/sweep_text.hpp"
#include "report/timing/timing_words.hpp"
#include "request/includers.hpp"
#include "results/fingerprints.hpp"
#include "source_request.hpp"
#include "sweep/sweep.hpp"

#include <unistd.h>

#include <iostream>

namespace warpbench::cli {
namespace {

Result<std::vector<SweepAxis>> axes_of(const SweepCommand& command) {
    const SourceOptions& source = command.source;
    std::vector<Result<SweepAxis>> made;
    for (const auto& [key, list] : {std::pair{axis::gpu, source.gpu.name},
                                    {axis::kernel, source.kernel},
                                    {axis::toolkit, source.toolkit},
                                    {axis::target, source.arch},
                                    {axis::register_cap, command.caps},
                                    {axis::block, command.blocks}}) {
        // One GPU is where the sweep runs, and no axis.
        const bool is_one_gpu = key == axis::gpu && !contains(list, ",");
        if (!list.empty() && !is_one_gpu) made.push_back(make_axis(key, split_list(list)));
    }
    if (!command.flag_sets.empty()) made.push_back(make_axis(axis::flags, command.flag_sets));
    for (const auto& define : source.defines)
        made.push_back(make_named_axis(axis::define, contains(define, "=") ? define : define + "=1"));
    for (const auto& parameter : source.parameters) made.push_back(make_named_axis(axis::parameter, parameter));
    std::vector<SweepAxis> axes;
    for (const auto& each : made) {
        WB_CHECK(each);
        axes.push_back(*each);
    }
    return axes;
}

/// The command line's axes replace those of a saved sweep.
Result<SweepSpec> spec_of(const SweepCommand& command, const std::vector<SweepAxis>& axes, const Project& project) {
    SweepSpec spec;
    if (!command.saved.empty() || (axes.empty() && !project.sweeps.empty())) {
        WB_TRY(saved, project.sweep(command.saved.empty() ? project.sweeps.front().name : command.saved));
        spec = *saved;
    } else if (axes.empty()) {
        return fail(ErrorKind::bad_input, "say what to sweep over, as with --arch all or --maxrregcount 32,64");
    }
    for (const SweepAxis& each : axes) {
        const auto same = std::ranges::find(spec.axes, each.key, &SweepAxis::key);
        if (same != spec.axes.end()) {
            *same = each;
        } else {
            spec.axes.push_back(each);
        }
    }
    if (!command.launch.empty()) spec.launch = command.launch;
    if (!command.l2.empty()) spec.cache = command.l2 == "warm" ? CacheState::warm : CacheState::cold;
    if (!command.save_as.empty()) spec.name = command.save_as;
    return spec;
}

/// A saved sweep has no --flags of its own, so they go into its axis of flags.
SweepSpec with_flags(SweepSpec spec, const ConfigSpec& overrides) {
    if (overrides.flags.empty()) return spec;
    if (spec.find(axis::flags) == nullptr) spec.axes.push_back({axis::flags, {""}});
    for (auto& value : std::ranges::find(spec.axes, axis::flags, &SweepAxis::key)->values)
        value = std::string(trim(fmt::format("{} {}", flags_text(overrides), value)));
    return spec;
}

Result<> ask_about_size(std::size_t points, const Console& console) {
    const auto question = fmt::format("the sweep has {} points, which is more than {}", points, sweep_size_to_ask_at);
    std::string answer;
    if (::isatty(STDIN_FILENO) == 1 && !console.is_json()) {
        console.warn(question + ". Go ahead? [y/N] ");
        std::getline(std::cin, answer);
    }
    if (to_lower(answer).starts_with('y')) return {};
    return fail(ErrorKind::bad_input, "{}; add --yes to go ahead", question);
}

/// Returns the options that every point shares. The others are axes, which each point lays over these.
SourceOptions options_of_every_point(const SourceOptions& source) {
    SourceOptions common = source;
    common.toolkit.clear();
    common.kernel.clear();
    common.defines.clear();
    common.parameters.clear();
    // The GPU is asked for its target only where none is given, and the first of several GPUs stands for all.
    if (!source.arch.empty()) common.arch = Target().name();
    if (to_lower(source.gpu.name) == axis::all) {
        common.gpu.name.clear();
    } else if (!source.gpu.name.empty()) {
        common.gpu.name = split_list(source.gpu.name).front();
    }
    return common;
}

/// Returns the job's base, or for a header that needs its includer, the includer's. The first point that can be built
/// decides, because the header may rely on a macro or an instance that only the axes give.
Result<Request> base_to_sweep(const SweepJob& job, const CompileOptions& options, const Console& console) {
    if (!is_header(job.base.snapshot())) return job.base;

    WB_TRY(plan, plan_sweep(job));
    for (const Coordinates& at : plan.points) {
        WB_TRY(choices, choices_at(job, at));
        const auto request = resolve(job.base.input(), choices, job.base.machine(), console.stop());
        if (!request || !request->toolkit().supports(request->config().target)) continue;

        const std::string kernel = at.contains(axis::kernel) ? at.at(axis::kernel) : "";
        const auto built = build_named_file(*request, options, kernel, console.stop());
        if (!built && built.error().kind == ErrorKind::untrusted) return fail(built.error());
        // Any other failure is reported with its point.
        if (!built || built->request.input().wanted_headers.empty()) break;
        console.warn(diagnostics_text(built->made.build.diagnostics));
        return resolve(built->request.input(), job.base.choices(), job.base.machine(), console.stop());
    }
    return job.base;
}

bool has_a_built_point(const SweepResults& results) {
    return std::ranges::any_of(results.points, [](const SweepPoint& point) { return !point.kernels.empty(); });
}

/// Some points may fail. The command does only when nothing was built, or when a GPU was wanted and there was none.
Result<> verdict_on_points(const SweepResults& results) {
    if (!has_a_built_point(results)) {
        const SweepPoint& first = results.points.front();
        ErrorKind kind = ErrorKind::bad_input;
        if (first.failed_with(ErrorKind::compile_error) || first.failed_with(ErrorKind::compile_limit))
            kind = ErrorKind::compile_error;
        if (first.failed_with(ErrorKind::missing_toolkit)) kind = ErrorKind::missing_toolkit;
        return fail(kind, "no point could be built: {}", first.reason);
    }
    if (std::ranges::any_of(results.points, [](const SweepPoint& point) { return point.time.has_value(); })) return {};

    for (const SweepPoint& point : results.points) {
        if (point.failed_with(ErrorKind::missing_gpu) || point.failed_with(ErrorKind::connection_failed))
            return fail(point.failure, "{}", point.reason);
    }
    return {};
}

}  // namespace

Result<CommandReport> SweepCommand::run(const Console& console) const {
    WB_CHECK(check_results_name(output));
    WB_TRY(axes, axes_of(*this));
    RunnerClient runner;
    WB_TRY(named, request_for_gpu(options_of_every_point(source), runner, console.stop()));
    const Project& project = named.project();
    const fs::path& file = named.snapshot().path;
    WB_TRY(spec, spec_of(*this, axes, project));
    SweepJob job{.base = named, .spec = spec, .gpu = runner.choice(), .runs = runs};
    WB_TRY(base, base_to_sweep(job, compile_options(source), console));
    job.base = base;
    console.warn(diagnostics_text(base.notes()));

    WB_TRY(plan, plan_sweep(job));
    SweepResults results{file.filename().string(), plan.spec};
    WB_TRY(replaced, output.empty() ? Result<std::size_t>(0) : try_saving_results(output, results));
    if (plan.points.size() > sweep_size_to_ask_at && !is_sure) WB_CHECK(ask_about_size(plan.points.size(), console));
    if (!save_as.empty()) {
        WB_CHECK(edit_project_file(project.path, file, [&](std::string text) {
            return with_sweep(std::move(text), project.path, with_flags(spec, base.choices().overrides));
        }));
    }

    const auto save = [&](Durability durability) -> Result<> {
        // A source that does not compile must not cost the results that are in the file.
        if (output.empty() || !has_a_built_point(results)) return {};
        return save_results(output, results, durability);
    };
    SavePace pace;
    const auto on_point = [&](SweepPoint point) {
        results.points.push_back(std::move(point));
        Console::progress(fmt::format("{} of {} points", results.points.size(), plan.points.size()));
        // If this fails, so will the last save, which reports it.
        pace.after_point(results.points.back(), [&save] { save(Durability::disposable); });
    };
    const SweepOptions options{TimingChoices().timing_options(source.timeout_s, compile_options(source)),
                               describe_swept};
    const Result<> finished = run_sweep(job, plan, runner, options, on_point, console.stop());

    results.is_complete = finished.has_value();
    const auto place_in_plan = [&](const SweepPoint& point) { return std::ranges::find(plan.points, point.at); };
    std::ranges::sort(results.points, {}, place_in_plan);
    const Result<> saved = save(Durability::synced);
    console.print(sweep_text(results));
    if (saved && has_a_built_point(results)) note_replaced_points(replaced, output, console);

    CommandReport report{.sweep = results};
    WB_CHECK_OR_REPORT(report, finished);
    WB_CHECK_OR_REPORT(report, saved);
    WB_CHECK_OR_REPORT(report, verdict_on_points(results));
    return report;
}

}  // namespace warpbench::cli
