#include "report/sweep/sweep_saving.hpp"
#include "report/sweep/sweep_text.hpp"
#include "sweep/sweep.hpp"
#include "sweep_options.hpp"

#include <unistd.h>

#include <iostream>
#include <map>
#include <ranges>

namespace warpbench::cli {
namespace {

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

bool has_a_built_point(const SweepResults& results) {
    return std::ranges::any_of(results.points, [](const SweepPoint& point) { return !point.kernels.empty(); });
}

/// Some points may fail without failing the command. It fails only if nothing was built, or if nothing could be timed
/// for lack of a GPU.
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
    const std::string& output = space.output;
    RunnerClient runner;
    WB_TRY(job, sweep_job_of(space, runs ? SweepUse::times : SweepUse::builds, trace, runner, console));
    WB_TRY(plan, plan_sweep(job, console.stop()));
    SweepResults results{job.base.input().named_file().filename().string(), plan.spec};
    WB_TRY(replaced, output.empty() ? Result<std::size_t>(0) : try_saving_results(output, results));
    if (plan.space.size() > sweep_size_to_ask_at && !is_sure) WB_CHECK(ask_about_size(plan.space.size(), console));
    WB_CHECK(save_sweep_if_asked(space, job));

    const auto save = [&](Durability durability) -> Result<> {
        // If the source does not compile, the file keeps its earlier results.
        if (output.empty() || !has_a_built_point(results)) return {};
        return save_results(output, results, durability);
    };
    SavePace pace;
    const auto on_point = [&](SweepPoint point) {
        results.points.push_back(std::move(point));
        Console::progress(fmt::format("{} of {} points", results.points.size(), plan.space.size()));
        // If this fails, so will the last save, which reports it.
        if (!console.stop().stop_requested()) pace.after_point([&save] { save(Durability::disposable); });
    };
    const Result<> finished = run_sweep(job, plan, runner, sweep_options_of(space), on_point, console.stop());

    results.is_complete = finished.has_value();
    // The points arrived as they were finished, and are now sorted into the plan's order.
    std::multimap<std::optional<std::size_t>, SweepPoint> in_plan_order;
    for (SweepPoint& point : results.points) {
        const auto place = plan.space.find(point.at);
        in_plan_order.emplace(place, std::move(point));
    }
    std::ranges::move(in_plan_order | std::views::values, results.points.begin());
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
