#include "capture/capture_file.hpp"
#include "compare/causes.hpp"
#include "compare/kernel_pairing.hpp"
#include "compare/measured_changes.hpp"
#include "compare_run.hpp"
#include "compare_sides.hpp"
#include "compile/compiled_file.hpp"
#include "inspect/build_parts.hpp"
#include "project/source.hpp"
#include "project_commands.hpp"
#include "quick_exit_on_stop.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/digest/pages.hpp"
#include "revision/source_at.hpp"
#include "whole_project/library_comparison.hpp"

#include <algorithm>
#include <future>

namespace warpbench::cli {
namespace {

Result<Comparison> compare_files(const CompareCommand& command, const BuiltSides& sides, const ProjectJob& job,
                                 const Console& console) {
    const QuickExitOnStop quick_exit(console);
    const std::stop_token& stop = console.stop();
    const BuiltFile& a = sides.a;
    const BuiltFile& b = *sides.b;
    std::vector<Function> of_both = a.build->kernels;
    of_both.insert(of_both.end(), b.build->kernels.begin(), b.build->kernels.end());
    WB_CHECK(require_fitting_kernels(job.kernels, of_both));
    const auto filtered_b = filtered_part(b.build, job.kernels);
    WB_TRY(part_a, about("side A", part_to_compare(filtered_part(a.build, job.kernels), a.kernel, *filtered_b)));
    WB_TRY(part_b, about("side B", part_to_compare(filtered_b, b.kernel, *part_a)));
    const BlockChoice& blocks = job.blocks;
    const auto& assignments = command.source.parameters;
    auto inspecting_b = std::async(std::launch::async, [&] {
        return inspect_and_trace(b, part_b, used_by(b.project(), assignments), blocks, stop);
    });
    WB_TRY(side_a, inspect_and_trace(a, part_a, used_by(a.project(), assignments), blocks, stop));
    WB_TRY(side_b, inspecting_b.get());

    PairingWish wish;
    if (!a.kernel.empty()) wish.a = a.kernel;
    if (!command.b.kernel.empty()) wish.b = b.kernel;
    if (a.kernel.empty() && is_capture_file(a.path())) wish.a = a.build->kernels.front();
    WB_TRY(kernels, choose_pairing(*part_a, *part_b, wish));
    if (sides.revision_a || sides.revision_b) {
        kernels.text_a = revision_label(sides.revision_a.get());
        kernels.text_b = revision_label(sides.revision_b.get());
    }
    WB_TRY(comparison, compare(std::move(side_a), std::move(side_b), kernels, stop));
    comparison.caveats.insert(comparison.caveats.end(), sides.caveats.begin(), sides.caveats.end());
    return std::move(comparison);
}

ComparisonStyle style_of(const CompareCommand& command) {
    ComparisonStyle style{
        .folds = {!command.show_renames, command.full ? std::nullopt : std::optional(command.context)},
        .terminal = {command.width > 0 ? command.width : terminal_width(), output_has_color()},
        .shows_details = command.details};
    if (!command.views.empty()) style.views.emplace();
    for (const auto& [name, view] :
         {std::pair{"source", DiffView::source}, std::pair{"ptx", DiffView::ptx}, std::pair{"sass", DiffView::sass}}) {
        if (std::ranges::count(command.views, name) > 0) style.views->push_back(view);
    }
    return style;
}

void show_cause_progress(int builds_done, const std::string& what) {
    Console::progress(fmt::format("Looking for the cause, build {}: {}", builds_done + 1, what));
}

/// Prints as much as fits a screen: the pairs with their code, or else without it, or else the page of the digest.
/// If an option asks for code, details or measurements, the pairs are printed however long they are.
void print_comparison(const CompareCommand& command, const Digest& digest, CommandReport& report,
                      const Console& console) {
    const Comparison& comparison = *report.comparison;
    const std::vector<PairDigest>& pairs = digest.files.front().pairs;
    const auto differing = std::ssize(pairs) - std::ranges::count(pairs, Standing::same, &PairDigest::standing);
    ComparisonStyle style = style_of(command);
    const bool asks_for_code = command.full || command.show_renames || command.context != CompareCommand().context ||
                               (style.views && !style.views->empty());
    const bool asks_for_pairs =
        asks_for_code || command.form.all || command.details || command.runs || command.profiles;

    if (command.form.markdown && (asks_for_pairs || std::cmp_less_equal(differing, most_markdown_pairs))) {
        report.emitted = comparison_markdown(comparison, style.folds, command.form.length());
        console.print(*report.emitted);
        return;
    }
    if (!command.form.markdown && !console.is_json()) {
        std::string text = comparison_text(comparison, style);
        if (!command.form.allows(text) && !asks_for_code && !style.views && command.source.kernel.empty()) {
            style.views.emplace();
            text = comparison_text(comparison, style) + "\nFor the code side by side, give --view sass.\n";
        }
        const bool is_one_kernel = pairs.size() + comparison.only_a.size() + comparison.only_b.size() == 1;
        if (asks_for_pairs || is_one_kernel || fits_a_screen(text)) {
            // The text has colours, which `print` would take out.
            write_raw(text);
            return;
        }
    }
    command.form.print(comparison_page(digest), report, console);
}

bool needs_parts(const CompareCommand& command, const Comparison& comparison) {
    if (command.runs || command.profiles) return false;
    return !can_be_read_whole(*comparison.a.inspection.build) || !can_be_read_whole(*comparison.b.inspection.build);
}

Result<CommandReport> report_in_parts(const CompareCommand& command, Comparison first, const BuiltSides& sides,
                                      const ProjectJob& job, const Console& console) {
    const auto built = [](const BuiltFile& file) {
        return SourceBuild{file.request, file.toolkit, file.build, file.build};
    };
    WB_TRY(digest, compare_in_parts(first, built(sides.a), built(*sides.b), job, console.stop()));
    Console::end_progress();
    CommandReport report{.comparison = std::move(first), .digest = std::make_shared<const Digest>(std::move(digest))};
    Page page = comparison_page(*report.digest);
    page.hint = "--all lists everything, and --kernel gives one kernel's changes and code.";
    command.form.print(page, report, console);
    WB_CHECK_OR_REPORT(report, command.exit_verdict(*report.digest));
    return report;
}

/// With --capture and nothing else that sets the sides apart, side A is the program's own cubin.
bool compares_with_program(const CompareCommand& command) {
    const SideOptions& b = command.b;
    const bool has_other_source = !b.file.empty() || !b.revision.empty() || !command.revision.empty();
    const bool has_other_config = !b.toolkit.empty() || !b.arch.empty() || !b.config.empty() || !b.flags.empty() ||
                                  !b.defines.empty() || b.database_entry > 0;
    const bool has_a_side_b = has_other_source || has_other_config || !b.kernel.empty();
    return !command.source.capture.file.empty() && !has_a_side_b;
}

/// Returns the same comparison, with the capture as FILE and the user's file as FILE_B.
CompareCommand against_the_program(CompareCommand command) {
    command.b.file = command.source.file;
    command.b.kernel = command.source.kernel;
    command.source.file = command.source.capture.file;
    command.source.kernel.clear();
    return command;
}

}  // namespace

Result<> CompareCommand::exit_verdict(const Digest& digest) const {
    if (!sets_exit_code || !digest.code_differs()) return {};
    return fail(ErrorKind::code_differs, "the code of some kernels differs, which fails under --exit-code");
}

Result<CommandReport> CompareCommand::run(const Console& console) const {
    if (!source.capture.file.empty() && is_whole_project(source.file))
        return fail(ErrorKind::bad_input, "--capture needs a single file, not {}", source.file);
    if (compares_with_program(*this)) return against_the_program(*this).run(console);
    if (is_whole_project(source.file) || (!b.file.empty() && is_whole_project(b.file)))
        return compare_whole_project(*this, options_of_b(*this), console);
    if (is_log_file(source.file) && is_log_file(b.file)) {
        if (sets_exit_code || !revision.empty() || !b.revision.empty())
            return fail(ErrorKind::bad_input, "a log has no code, so --exit-code, --rev and --b-rev do not apply");
        if (form.markdown || runs || profiles || !source.kernel.empty())
            console.warn("note: --markdown, --run, --profile and --kernel do not apply to logs, and are ignored\n");
        return LogCommand{source.file, b.file, ""}.run(console);
    }

    WB_CHECK(filter_for_one_file(source, filters));
    // With a capture, --block and --dynamic-shared change only B's launch, so they are kept out of the shared job.
    WB_TRY(job, job_of(source, filters, uses_a_capture(*this) ? BlockOptions() : block, console));
    RunnerClient runner;
    WB_TRY(sides, build_sides(*this, runner, console));
    const BuiltFile& file_a = sides.a;
    if (const auto ok = about("side A", file_a.require_success()); !ok) return with_error(file_a.report(), ok.error());
    const BuiltFile& file_b = *sides.b;
    if (const auto ok = about("side B", file_b.require_success()); !ok) return with_error(file_b.report(), ok.error());

    WB_TRY(compared, compare_files(*this, sides, job, console));
    if (needs_parts(*this, compared)) return report_in_parts(*this, std::move(compared), sides, job, console);
    CommandReport report{.comparison = std::move(compared)};
    Comparison& comparison = *report.comparison;
    if (runs || profiles) {
        // What is known without a GPU is printed even if this fails.
        PairRuns done = run_pairs(*this, file_a, file_b, comparison, runner, console);
        report.written = std::move(done.written);
        report.error = std::move(done.error);
    }
    runner.hang_up();

    WB_CHECK_OR_REPORT(report, add_pressure_changes(comparison, file_b.options, console.stop()));
    if (!no_causes) {
        const CauseOptions options{file_b.options, most_builds, show_cause_progress};
        WB_CHECK_OR_REPORT(report, find_causes(comparison, options, console.stop()));
    }

    for (KernelPair& pair : comparison.pairs) add_measured_changes(pair, comparison);

    const Digest digest = digest_of(comparison, JsonUse::left_out);
    print_comparison(*this, digest, report, console);
    if (!report.error) WB_CHECK_OR_REPORT(report, exit_verdict(digest));
    return report;
}

}  // namespace warpbench::cli
