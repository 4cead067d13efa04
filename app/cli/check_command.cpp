#include "check/baseline_entries.hpp"
#include "check/baseline_sources.hpp"
#include "check/saved_baseline.hpp"
#include "project/budget_text.hpp"
#include "project/sweep_table.hpp"
#include "report/build/text_report.hpp"
#include "report/check/check_report.hpp"
#include "source_request.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench::cli {
namespace {

using TargetNames = std::vector<std::string>;

/// A library can have thousands of kernels that no budget is for. The JSON lists them all.
constexpr std::size_t notes_shown = 20;

/// Reads the command line's part of the rules.
Result<CheckRules> rules_of(const CheckCommand& command, std::vector<std::string>& notes) {
    CheckRules rules;
    Budget typed;
    for (const auto& text : command.budgets) WB_CHECK(about("--budget", add_limits(typed, text)));
    if (!typed.limits.empty()) rules.budgets.push_back(std::move(typed));
    if (command.baseline.empty()) return rules;
    WB_TRY(baseline, about("--baseline", load_baseline_of(command.source.file, command.baseline)));
    rules.baseline = std::move(baseline.results);
    if (!baseline.note.empty()) notes.push_back(baseline.note);
    return rules;
}

/// Reads the list that --arch gives, without repeats.
Result<TargetNames> targets_in_list(const std::string& list) {
    TargetNames names;
    for (const auto& each : split_list(list)) {
        WB_TRY(target, Target::parse(each));
        if (std::ranges::count(names, target.name()) == 0) names.push_back(target.name());
    }
    return names;
}

TargetNames targets_in_baseline(const SweepResults& baseline) {
    TargetNames names;
    for (const SweepPoint& point : baseline.points) {
        const std::string& name = point.at.at(axis::target);
        if (!point.kernels.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

/// Says why a request that no target was named for offers none.
Error no_target_error(const Request& request) {
    if (request.skipped_targets().empty()) {
        return {ErrorKind::bad_input,
                "check has no default target, so that it gives the same answer on every machine. Add --arch sm_90, or "
                "`arch` to the project's config"};
    }
    const SkippedTarget& skipped = request.skipped_targets().back();
    std::string remedy = request.toolkit().where_to_find(Target::parse(skipped.name).value_or(Target{}));
    if (remedy.empty()) remedy = "Name another with --arch";
    return {ErrorKind::bad_input, fmt::format("{}, so no target is left to check. {}", skipped.why, remedy)};
}

/// Makes one request for each target: those of --arch, or else of the config or the compiled file, or else of the
/// baseline. The GPU has no say, so that a check gives the same answer on every machine.
Result<std::vector<Request>> requests_to_check(SourceOptions options, const CheckRules& rules,
                                               const std::stop_token& stop) {
    std::vector<Request> requests;
    TargetNames names;
    if (options.arch.empty()) {
        WB_TRY(request, request_of(options, stop));
        for (const Target target : request.offered_targets()) requests.push_back(request.with_target(target));
        if (requests.empty() && rules.baseline) names = targets_in_baseline(*rules.baseline);
        if (requests.empty() && names.empty()) return fail(no_target_error(request));
    } else {
        WB_TRY(listed, targets_in_list(options.arch));
        if (listed.empty()) return fail(ErrorKind::bad_input, "--arch names no target");
        names = listed;
    }
    for (const auto& name : names) {
        options.arch = name;
        WB_TRY(request, request_of(options, stop));
        requests.push_back(std::move(request));
    }
    return requests;
}

Coverage coverage_of(const CheckCommand& command) {
    return command.source.kernel.empty() ? Coverage::all_kernels : Coverage::chosen_kernels;
}

/// What the targets that have been checked so far come to.
struct CheckedTargets {
    CheckOutcome outcome;
    std::vector<CheckedPoint> points{};
    std::set<std::string> read_modules{};
    std::multimap<std::string, Unchecked> left_out_modules{};  ///< by name; another target may still cover one
};

/// Builds and checks one target, and adds it to `checked`. Returns the report of that target's build.
Result<CommandReport> check_target(const CheckCommand& command, const Request& request, CheckRules rules,
                                   CheckedTargets& checked, const Console& console) {
    WB_TRY(blocks, command.block.read());
    WB_TRY(file, build_file(request, command.source, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    const Build& whole = *file.build;
    if (whole.kernels.empty())
        return with_error(report, {ErrorKind::bad_input, "nothing to check. " + no_kernels_text(whole)});
    if (!file.kernel.empty()) {
        WB_TRY_OR_REPORT(report, part, only_named_kernel(file, console));
        report.build = std::make_shared<const Build>(std::move(part));
    }

    WB_TRY_OR_REPORT(report, inspected,
                     inspect_part(file, file.build, command.source.parameters, blocks, console.stop()));
    show_notes(inspected.caveats, console);
    report.inspected = inspected;

    CheckOutcome& outcome = checked.outcome;
    if (whole.is_before_link && outcome.kernels.empty())
        outcome.notes.emplace_back("these are the figures before the link, which may change them");
    outcome.toolkit_version = whole.toolkit_version;
    if (rules.baseline)
        WB_CHECK_OR_REPORT(report, keep_points_of_entry(*rules.baseline, file.request, outcome.unchecked));
    SweepPoint point = point_of(file.request, file.toolkit, whole);
    const Project& project = file.project();
    const StatedLaunches launches{project.launches,
                                  project.parameters_with(command.source.parameters, whole.options.macros), blocks};
    WB_CHECK_OR_REPORT(report, check_kernels(inspected, report.build->kernels, coverage_of(command), rules, launches,
                                             file.options, point, outcome, console.stop()));
    if (whole.modules) {
        for (const std::string& unread : whole.modules->unread)
            outcome.unchecked.push_back({Unchecked::Kind::module, whole.config.target.name(), unread});
        for (const auto& [name, cubin] : whole.modules->cubins) checked.read_modules.insert(name);
        for (const auto& [name, sentence] : whole.modules->left_out)
            checked.left_out_modules.insert({name, {Unchecked::Kind::module, whole.config.target.name(), sentence}});
    }
    checked.points.push_back({std::move(point), entries_of(file.request), file.build});

    // The JSON lists the kernels of each inspection's build, which must be only those that were checked.
    report.inspected->inspection.build = report.build;
    return report;
}

/// Puts the report of one more target behind those of the earlier ones.
void add_target(CommandReport& report, const CommandReport& of_target) {
    if (report.build) {
        report.more_targets.push_back(*of_target.inspected);
    } else {
        report = of_target;
        report.targets.clear();
    }
    report.targets.push_back(of_target.build->config.target);
}

Result<> verdict_of(const CheckOutcome& outcome) {
    for (const CheckedKernel& kernel : outcome.kernels) {
        if (kernel.breaches.empty()) continue;
        return fail(ErrorKind::check_failed, "{}{} {}", tally_text(outcome),
                    outcome.breaches() == 1 ? ":" : ". The first:", breach_text(kernel, kernel.breaches.front()));
    }
    if (outcome.passes()) return {};
    return fail(ErrorKind::check_failed, "{}. That fails under --strict{} {}", tally_text(outcome),
                outcome.unchecked.size() == 1 ? ":" : ". The first:", outcome.unchecked.front().message);
}

/// Counts the targets that something asks for and that were not built.
void count_unchecked_targets(const CheckCommand& command, const Request& request, const CheckRules& rules,
                             std::span<const Target> checked, CheckOutcome& outcome) {
    const auto skip = [&](const std::string& target, std::string message) {
        if (std::ranges::count(checked, target, &Target::name) == 0) outcome.skip_target(target, std::move(message));
    };
    for (const SkippedTarget& skipped : request.skipped_targets())
        skip(skipped.name, fmt::format("{}, so it was not checked", skipped.why));
    for (const Budget& budget : rules.budgets) {
        if (!budget.target) continue;
        const std::string target = budget.target->name();
        skip(target, fmt::format("[budget.{}] is for {}, which was not checked", budget.name, target));
    }
    // With --arch or --database-entry, the user has chosen a part of the baseline.
    if (!rules.baseline || !command.source.arch.empty() || command.source.database_entry > 0) return;
    for (const std::string& target : targets_in_baseline(*rules.baseline))
        skip(target, fmt::format("the baseline has {}, which was not checked", target));
}

Result<CommandReport> run_check(const CheckCommand& command, const Console& console) {
    const bool saves = !command.save_baseline.empty();
    if (saves) WB_CHECK(about("--save-baseline", try_saving_baseline(command.save_baseline)));
    std::vector<std::string> baseline_notes;
    WB_TRY(rules, rules_of(command, baseline_notes));
    WB_TRY(requests, requests_to_check(command.source, rules, console.stop()));
    const Project& project = requests.front().project();
    rules.budgets.insert(rules.budgets.begin(), project.budgets.begin(), project.budgets.end());
    if (rules.budgets.empty() && !rules.baseline && !saves) {
        return fail(ErrorKind::bad_input, "nothing to check. Give --budget or --baseline, or add a [budget.NAME] to {}",
                    project.path.filename().string());
    }

    CheckedTargets checked{{requests.front().snapshot().path.filename().string()}};
    checked.outcome.notes = baseline_notes;
    CommandReport report;
    // A check that breaks off reports only the last build that it made.
    CommandReport last_build;
    for (const Request& request : requests) {
        WB_TRY_OR_REPORT(last_build, of_target, check_target(command, request, rules, checked, console));
        if (of_target.error) return of_target;
        add_target(report, of_target);
        last_build = of_target;
        last_build.inspected.reset();
    }
    CheckOutcome& outcome = checked.outcome;
    if (outcome.limits() == 0 && !outcome.has_traced_figures() && !saves) {
        return with_error(
            last_build, {ErrorKind::bad_input, "nothing was checked: no budget is for these kernels on these targets"});
    }

    for (const auto& [name, left_out] : checked.left_out_modules) {
        if (!checked.read_modules.contains(name)) outcome.unchecked.push_back(left_out);
    }
    count_unchecked_targets(command, requests.front(), rules, report.targets, outcome);
    if (command.source.database_entry == 0) count_unbuilt_entries(requests, outcome.unchecked);
    outcome.is_strict = command.strict;
    report.check = std::make_shared<const CheckOutcome>(outcome);
    if (command.markdown) report.emitted = check_markdown(outcome, absolute_path("."));
    console.print(command.markdown ? *report.emitted : check_text(outcome));
    show_notes(check_notes(outcome, notes_shown), console);

    // A failed check must not become the next one's baseline.
    WB_CHECK_OR_REPORT(report, verdict_of(outcome));
    if (!saves) return report;

    const fs::path& source = requests.front().snapshot().path;
    WB_TRY_OR_REPORT(report, notes, save_baseline(command.save_baseline, source, checked.points, coverage_of(command)));
    show_notes(notes, console);
    report.written.push_back(absolute_path(command.save_baseline));
    console.warn(fmt::format("Saved the baseline as {}\n", command.save_baseline));
    return report;
}

}  // namespace

Result<CommandReport> CheckCommand::run(const Console& console) const {
    auto result = run_check(*this, console);
    CommandReport report = result ? std::move(*result) : CommandReport{.error = result.error()};
    if (report.error && markdown && !report.check) {
        // A CI job's summary must not be empty when the job fails.
        report.emitted = check_markdown(fs::path(source.file).filename().string(), *report.error);
        console.print(*report.emitted);
    }
    return report;
}

}  // namespace warpbench::cli
