#include "report/sweep/search_text.hpp"
#include "report/sweep/search_words.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "sweep_options.hpp"

namespace warpbench::cli {
namespace {

/// Returns the file in which a search is saved, so that it can be resumed. That is -o if it names a JSON file, and
/// otherwise a file that Warpbench keeps for the source.
Result<fs::path> resume_file_of(const std::string& output, const fs::path& source) {
    if (to_lower(fs::path(output).extension().string()) == ".json") return output;
    fs::path path = last_run_path(source, ".tune");
    WB_CHECK(make_folder(path.parent_path()));
    // The user did not choose this file, so if it is damaged, it is removed and does not stop the search.
    std::error_code ignored;
    if (!load_results(path)) fs::remove(path, ignored);
    return path;
}

}  // namespace

Result<CommandReport> TuneCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_TRY(job, sweep_job_of(space, SweepUse::search, std::nullopt, runner, console));
    WB_TRY(plan, plan_search(job, console.stop()));
    WB_TRY(resume_file, resume_file_of(space.output, job.base.input().named_file()));
    const SweepResults empty{.spec = plan.spec, .search = Search{}};
    WB_TRY(stored_points, try_saving_results(resume_file, empty));
    if (!space.output.empty() && resume_file != space.output) WB_CHECK(try_saving_results(space.output, empty));
    WB_CHECK(save_sweep_if_asked(space, job));

    SweepResults results = starts_afresh ? SweepResults{} : load_results(resume_file).value_or(SweepResults{});
    // No note is needed where an earlier search was loaded, because the search's own notes say what it leaves out.
    const bool replaces_points = resume_file == space.output && !results.search;
    bool has_begun = false;
    SavePace pace;
    const auto on_change = [&] {
        has_begun = true;
        console.progress_in_place(fmt::format("{} points. {}", results.points.size(), search_headline(results)));
        // If this fails, so will the last save, which reports it.
        pace.after_point([&] { save_results(resume_file, results, Durability::disposable); });
    };
    const auto rematch =
        run_search(job, plan, runner, sweep_options_of(space), budget, results, on_change, console.stop());
    Console::end_progress();
    // Until the start has been timed, the results are those of the earlier search.
    if (!has_begun) return fail(rematch.error());

    Result<> saved = save_results(resume_file, results);
    if (saved && !space.output.empty() && resume_file != space.output) saved = save_results(space.output, results);
    if (lists_all) console.print(sweep_text(results) + '\n');
    console.print(search_text(results));
    if (saved && replaces_points) note_replaced_points(stored_points, space.output, console);
    if (!rematch) console.warn("note: run the same command again to resume the search\n");

    CommandReport report{.sweep = results, .rematch = rematch.value_or(std::nullopt)};
    WB_CHECK_OR_REPORT(report, rematch);
    WB_CHECK_OR_REPORT(report, saved);
    return report;
}

}  // namespace warpbench::cli
