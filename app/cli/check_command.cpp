#include "check/baseline_sources.hpp"
#include "check/source_check.hpp"
#include "inspect/traced_kernel.hpp"
#include "project/budget_text.hpp"
#include "project/sweep_table.hpp"
#include "project_commands.hpp"
#include "report/build/text_report.hpp"
#include "report/check/check_report.hpp"
#include "report/digest/pages.hpp"
#include "results/results_file.hpp"
#include "source_request.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// The notes are limited, because a library can have thousands of kernels without a budget. The JSON lists them all.
constexpr std::size_t notes_shown = 20;

Result<CheckRules> budgets_of(const CheckCommand& command) {
    Budget typed;
    for (const auto& text : command.budgets) WB_CHECK(about("--budget", add_limits(typed, text)));
    if (typed.limits.empty()) return CheckRules{};
    return CheckRules{{std::move(typed)}};
}

/// Reads the list that --arch gives, without repeats.
Result<std::vector<Target>> targets_in_list(const std::string& list) {
    std::vector<Target> targets;
    for (const auto& each : split_list(list)) {
        WB_TRY(target, Target::parse(each));
        if (std::ranges::count(targets, target) == 0) targets.push_back(target);
    }
    if (targets.empty() && !list.empty()) return fail(ErrorKind::bad_input, "--arch names no target");
    return targets;
}

/// Builds and checks one target, and adds it to `check` and `digest`. Returns the report of that target's build.
Result<CommandReport> check_target(const CheckCommand& command, const Request& request, SourceCheck& check,
                                   Digest& digest, const Console& console) {
    WB_TRY(filter, filter_for_one_file(command.source, command.filters));
    WB_TRY(file, build_file(request, command.source, console));
    CommandReport report = file.report();
    const Build& whole = *file.build;
    if (digest.files.empty() || !whole.ok()) digest = digest_of_file(whole);
    WB_CHECK_OR_REPORT(report, file.require_success());
    if (whole.kernels.empty())
        return with_error(report, {ErrorKind::bad_input, "nothing to check. " + no_kernels_text(whole)});

    WB_TRY_OR_REPORT(report, part, chosen_part(file, filter, console));
    report.build = part;
    const Coverage coverage = part == file.build ? Coverage::all_kernels : Coverage::chosen_kernels;
    WB_TRY_OR_REPORT(report, inspected,
                     check.add(file.request, file.toolkit, file.build, part->kernels, coverage, console.stop()));
    show_notes(inspected.caveats, console);
    digest.files.front().describe(whole);
    if (!command.form.sarif.empty()) {
        WB_TRY(blocks, command.block.read());
        InspectionWithBlocks traced = inspected;
        WB_CHECK(add_traces(traced, file.project(), command.source.parameters, blocks, console.stop()));
        digest.files.front().add_kernels(*part, traced, JsonUse::left_out);
    }
    // The JSON lists the kernels of each inspection's build, which must be only those that were checked.
    report.inspected = std::move(inspected);
    report.inspected->inspection.build = part;
    return report;
}

/// Adds the report of one more target to those of the earlier targets.
void add_target(CommandReport& report, const CommandReport& of_target) {
    if (report.build) {
        report.more_targets.push_back(*of_target.inspected);
    } else {
        report = of_target;
        report.targets.clear();
    }
    report.targets.push_back(of_target.build->config.target);
}

void print_check(const ReportOptions& form, Digest digest, CommandReport& report, const Console& console) {
    const CheckOutcome& outcome = *digest.check;
    const std::vector<std::string> notes = check_notes(outcome, form.all ? outcome.unchecked.size() : notes_shown);
    const std::string text =
        form.markdown ? check_markdown(outcome, absolute_path("."), form.length()) : check_text(outcome);
    if (form.markdown) report.emitted = text;
    if (form.markdown || form.allows(text + join(notes, "\n"))) {
        console.print(text);
        show_notes(notes, console);
    } else {
        digest.notes = outcome.notes;
        form.print(check_page(digest), report, console);
    }
}

Result<SourceCheck> start_check(const CheckCommand& command, CheckRules rules, const Request& first,
                                const Console& console) {
    WB_TRY(blocks, command.block.read());
    const CheckChoices choices{
        .assignments = command.source.parameters,
        .blocks = blocks,
        .compile = compile_options(command.source),
        .wants_findings = console.is_json() || !command.form.sarif.empty(),
        .is_of_chosen_targets = !command.source.arch.empty() || command.source.database_entry > 0};
    SourceCheck check(first.snapshot().path.filename(), std::move(rules), first.project(), choices);
    if (check.has_rules() || !command.save_baseline.empty()) return check;
    return fail(ErrorKind::bad_input, "nothing to check. Give --budget or --baseline, or add a [budget.NAME] to {}",
                first.project().path.filename().string());
}

Result<CommandReport> check_one_file(const CheckCommand& command, CheckRules rules, std::span<const Target> targets,
                                     const Console& console) {
    std::string baseline_note;
    if (!command.baseline.empty()) {
        WB_TRY(baseline, about("--baseline", load_baseline_of(command.source.file, command.baseline)));
        rules.baseline = std::move(baseline.results);
        baseline_note = std::move(baseline.note);
    }
    const auto resolve_for = [&](std::optional<Target> target) {
        SourceOptions options = command.source;
        options.arch = target ? target->name() : "";
        return request_of(options, console.stop());
    };
    WB_TRY(requests,
           requests_to_check(resolve_for, targets, targets_in_baseline(rules.baseline.value_or(SweepResults{}))));
    WB_TRY(check, start_check(command, std::move(rules), requests.front(), console));
    CheckOutcome& outcome = check.outcome;
    if (!baseline_note.empty()) outcome.notes.push_back(baseline_note);

    Digest digest;
    CommandReport report;
    // A check that breaks off reports only the last build that it made.
    CommandReport last_build;
    for (const Request& request : requests) {
        WB_TRY_OR_REPORT(last_build, of_target, check_target(command, request, check, digest, console));
        if (digest.failure()) WB_CHECK_OR_REPORT(of_target, command.form.write_sarif(digest, of_target));
        if (of_target.error) return of_target;
        add_target(report, of_target);
        last_build = of_target;
        last_build.inspected.reset();
    }

    const bool saves = !command.save_baseline.empty();
    if (outcome.limits() == 0 && !outcome.has_traced_figures() && !saves) {
        const auto gap = std::ranges::find(outcome.unchecked, Unchecked::Kind::figure, &Unchecked::kind);
        const std::string why =
            gap != outcome.unchecked.end() ? gap->message : "no budget applies to these kernels on these targets";
        return with_error(last_build, {ErrorKind::bad_input, "nothing was checked: " + why});
    }
    check.count_what_was_not_built(requests.front());
    if (command.source.database_entry == 0) count_unbuilt_entries(requests, outcome.unchecked);
    outcome.is_strict = command.strict;
    report.check = std::make_shared<const CheckOutcome>(outcome);
    digest.check = outcome;
    print_check(command.form, digest, report, console);
    WB_CHECK_OR_REPORT(report, command.form.write_sarif(digest, report));
    // A failed check must not become the next one's baseline.
    WB_CHECK_OR_REPORT(report, verdict_of(outcome));
    if (!saves) return report;

    const bool has_all = command.source.kernel.empty() && command.filters.kernels.empty();
    WB_TRY_OR_REPORT(report, notes,
                     save_baseline(command.save_baseline, requests.front().snapshot().path, check.points,
                                   has_all ? Coverage::all_kernels : Coverage::chosen_kernels));
    note_saved_baseline(command.save_baseline, notes, report, console);
    return report;
}

Result<CommandReport> run_check(const CheckCommand& command, const Console& console) {
    const bool saves = !command.save_baseline.empty();
    if (saves) WB_CHECK(about("--save-baseline", try_saving_baseline(command.save_baseline)));
    WB_CHECK(command.form.check_sarif_file());
    WB_TRY(rules, budgets_of(command));
    WB_TRY(targets, targets_in_list(command.source.arch));
    if (!is_whole_project(command.source.file)) return check_one_file(command, std::move(rules), targets, console);

    if (!command.baseline.empty()) {
        WB_TRY(baseline, about("--baseline", load_baseline(command.baseline)));
        rules.baseline = std::move(baseline);
    }
    const bool wants_findings = !command.form.sarif.empty();
    return check_whole_project(
        command, {std::move(rules), command.baseline, targets, command.strict, saves, wants_findings}, console);
}

}  // namespace

Result<> verdict_of(const CheckOutcome& outcome) {
    const auto prefix_of = [](const std::string& source) { return source.empty() ? "" : source + ": "; };
    for (const CheckedKernel& kernel : outcome.kernels) {
        if (kernel.breaches.empty()) continue;
        return fail(ErrorKind::check_failed, "{}{} {}{}", tally_text(outcome),
                    outcome.breaches() == 1 ? ":" : ". The first:", prefix_of(kernel.source),
                    breach_text(kernel, kernel.breaches.front()));
    }
    if (outcome.passes()) return {};
    const Unchecked& first = outcome.unchecked.front();
    return fail(ErrorKind::check_failed, "{}. That fails under --strict{} {}{}", tally_text(outcome),
                outcome.unchecked.size() == 1 ? ":" : ". The first:", prefix_of(first.source), first.message);
}

void note_saved_baseline(const std::string& file, std::span<const std::string> notes, CommandReport& report,
                         const Console& console) {
    show_notes(notes, console);
    report.written.push_back(absolute_path(file));
    console.warn(fmt::format("Saved the baseline as {}\n", file));
}

Result<CommandReport> CheckCommand::run(const Console& console) const {
    auto result = run_check(*this, console);
    CommandReport report = result ? std::move(*result) : CommandReport{.error = result.error()};
    if (report.error && form.markdown && !report.check) {
        // A CI job's summary must not be empty when the job fails.
        report.emitted = check_markdown(absolute_path(source.file).filename().string(), *report.error);
        console.print(*report.emitted);
    }
    return report;
}

}  // namespace warpbench::cli
