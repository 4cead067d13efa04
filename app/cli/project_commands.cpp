#include "project_commands.hpp"

#include "report/digest/pages.hpp"
#include "source_request.hpp"
#include "whole_project/project_comparison.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// Fails if any of the options was used. Each entry holds an option's name, and whether the user gave it.
Result<> refuse_options_for_one_file(std::initializer_list<std::pair<std::string_view, bool>> options) {
    for (const auto& [name, is_used] : options) {
        if (is_used) return fail(ErrorKind::bad_input, "{} is for one file, and this is a whole project", name);
    }
    return {};
}

Result<std::shared_ptr<const WholeProject>> open_project(const SourceOptions& source, const FilterOptions& filters,
                                                         const std::stop_token& stop) {
    WB_CHECK(refuse_options_for_one_file({{"--database-entry", source.database_entry > 0}}));
    SourceFilter filter{filters.files, filters.excluded};
    if (!filters.shard.empty()) {
        WB_TRY(shard, about("--shard", Shard::parse(filters.shard)));
        filter.shard = shard;
    }
    WB_TRY(project, open_whole_project(source.file, named_database(source), std::move(filter), stop));
    return std::make_shared<const WholeProject>(std::move(project));
}

/// Makes one side, with the trust that was asked for. A toolkit that is missing fails here, and not once for each file.
Result<ProjectSide> side_of(std::shared_ptr<const WholeProject> project, const SourceOptions& source,
                            const std::stop_token& stop) {
    WB_TRY(overrides, read_overrides(source));
    WB_TRY(machine, load_machine(stop));
    WB_CHECK(choose_toolkit(machine.toolkits, overrides.toolkit, stop));
    Choices choices{.config = source.config, .overrides = std::move(overrides)};
    if (source.trust) WB_CHECK(trust_whole_project(*project, choices, std::move(machine), stop));
    return ProjectSide{std::move(project), std::move(choices)};
}

/// As for one file, the GPU's target comes first where a source may be built for several.
Result<> aim_at_the_gpu(std::initializer_list<Choices*> sides, const GpuOptions& options, const std::stop_token& stop) {
    if (std::ranges::all_of(sides, [](const Choices* side) { return side->overrides.target.has_value(); })) return {};
    RunnerClient runner;
    WB_CHECK(options.apply_to(runner));
    const auto gpu = runner.probe(stop);
    if (!gpu && !options.name.empty()) return fail(gpu.error());
    if (!gpu) return {};
    for (Choices* side : sides) {
        side->aim = gpu->target;
        side->aims_at_gpu = true;
    }
    return {};
}

Result<ProjectJob> project_job_of(const SourceOptions& source, const FilterOptions& filters, const BlockOptions& block,
                                  const Console& console) {
    WB_TRY(job, job_of(source, filters, block, console));
    if (!source.kernel.empty()) job.kernels.patterns.push_back(source.kernel);
    WB_TRY(machine, load_machine(console.stop()));
    job.machine = std::make_shared<const MachineSetup>(std::move(machine));
    return std::move(job);
}

/// Prints a project's page, writes its SARIF, and starts its report with the files that failed.
CommandReport report_of(Digest digest, Page (*page_of)(const Digest&), const ReportOptions& form,
                        const Console& console) {
    Console::end_progress();
    CommandReport report{.error = digest.failure()};
    if (report.error && report.error->kind == ErrorKind::untrusted)
        report.error->message += ". If you trust that folder, add --trust once";
    if (form.markdown || !console.is_json()) form.print(page_of(digest), report, console);
    const auto written = form.write_sarif(digest, report);
    if (!written && !report.error) report.error = written.error();
    report.digest = std::make_shared<const Digest>(std::move(digest));
    return report;
}

Result<> open_revision(ProjectSide& side, const std::string& name, const std::stop_token& stop) {
    if (name.empty()) return {};
    WB_TRY(revision, Revision::open(side.project->root, name, stop));
    side.revision = std::move(revision);
    return {};
}

}  // namespace

Result<ProjectJob> job_of(const SourceOptions& source, const FilterOptions& filters, const BlockOptions& block,
                          const Console& console) {
    WB_TRY(blocks, block.read());
    const auto show_file = [&console](const FileDigest& file, std::size_t done, std::size_t total) {
        console.progress_in_place(fmt::format("[{}/{}] {}{}", done, total, file.source, file.error ? " failed" : ""));
    };
    return ProjectJob{.compile = compile_options(source),
                      .kernels = {filters.kernels},
                      .blocks = blocks,
                      .assignments = source.parameters,
                      .limits = {filters.jobs},
                      .json = console.is_json() ? JsonUse::kept : JsonUse::left_out,
                      .on_file = show_file,
                      .on_step = [&console](const std::string& step) { console.progress_in_place(step); }};
}

Result<CommandReport> build_whole_project(const BuildCommand& command, const Console& console) {
    WB_CHECK(refuse_options_for_one_file({{"--emit", !command.emit.empty()}, {"--save", command.save}}));
    WB_TRY(project, open_project(command.source, command.filters, console.stop()));
    WB_TRY(side, side_of(project, command.source, console.stop()));
    WB_CHECK(aim_at_the_gpu({&side.choices}, command.source.gpu, console.stop()));
    WB_TRY(job, project_job_of(command.source, command.filters, command.block, console));
    WB_TRY(digest, build_project(*project, side.choices, job, console.stop()));
    return report_of(std::move(digest), build_page, command.form, console);
}

Result<CommandReport> compare_whole_project(const CompareCommand& command, const SourceOptions& options_b,
                                            const Console& console) {
    if (!is_whole_project(command.source.file) || !is_whole_project(options_b.file))
        return fail(ErrorKind::bad_input, "a whole project can be compared only with another, and not with one file");
    WB_CHECK(
        refuse_options_for_one_file({{"--run", command.runs},
                                     {"--profile", command.profiles},
                                     {"--view", std::ranges::count(command.views, "none") < std::ssize(command.views)},
                                     {"--b-kernel", !command.b.kernel.empty()},
                                     {"--b-database-entry", command.b.database_entry > 0}}));
    const std::stop_token& stop = console.stop();
    WB_TRY(project_a, open_project(command.source, command.filters, stop));
    WB_TRY(project_b, command.b.file.empty() ? project_a : open_project(options_b, command.filters, stop));
    WB_TRY(a, about("side A", side_of(project_a, command.source, stop)));
    WB_TRY(b, about("side B", side_of(project_b, options_b, stop)));
    WB_CHECK(about("--rev", open_revision(a, command.revision, stop)));
    WB_CHECK(about("--b-rev", open_revision(b, command.b.revision, stop)));
    const bool has_one_config = a.choices.config == b.choices.config && a.choices.overrides == b.choices.overrides;
    if (project_a == project_b && has_one_config && !a.revision && !b.revision)
        return fail(ErrorKind::bad_input, "sides A and B are the same. Give --rev, or an option such as --b-toolkit");
    WB_CHECK(aim_at_the_gpu({&a.choices, &b.choices}, command.source.gpu, stop));

    WB_TRY(job, project_job_of(command.source, command.filters, command.block, console));
    const auto most_builds = command.no_causes ? std::nullopt : std::optional(command.most_builds);
    WB_TRY(digest, compare_project(a, b, job, most_builds, stop));
    CommandReport report = report_of(std::move(digest), comparison_page, command.form, console);
    if (!report.error) WB_CHECK_OR_REPORT(report, command.exit_verdict(*report.digest));
    return report;
}

Result<CommandReport> check_whole_project(const CheckCommand& command, const ProjectCheckChoices& check,
                                          const Console& console) {
    SourceOptions source = command.source;
    source.arch.clear();
    WB_TRY(project, open_project(source, command.filters, console.stop()));
    WB_TRY(side, side_of(project, source, console.stop()));
    WB_TRY(job, project_job_of(source, command.filters, command.block, console));
    WB_TRY(checked, check_project(*project, side.choices, check, job, console.stop()));

    CommandReport report = report_of(std::move(checked.digest), check_page, command.form, console);
    // This pointer to the digest's outcome shares the ownership of the digest, which saves a copy.
    report.check = {report.digest, &*report.digest->check};
    if (report.error) return report;
    // A failed check must not become the next one's baseline.
    WB_CHECK_OR_REPORT(report, verdict_of(*report.check));
    if (!check.saves) return report;

    const Coverage coverage = job.kernels.is_set() ? Coverage::chosen_kernels : Coverage::all_kernels;
    WB_TRY_OR_REPORT(
        report, notes,
        save_project_baseline(command.save_baseline, sources_for_baseline(*project), checked.points, coverage));
    note_saved_baseline(command.save_baseline, notes, report, console);
    return report;
}

}  // namespace warpbench::cli
