#include "compare/causes.hpp"
#include "compare/kernel_pairing.hpp"
#include "compare/measured_changes.hpp"
#include "compare_run.hpp"
#include "compile/flags/flags.hpp"
#include "project/source.hpp"
#include "report/comparison/comparison_text.hpp"
#include "request/targets.hpp"
#include "support/shell_words.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// Each of B's options replaces A's, and defaults to it.
SourceOptions options_of_b(const CompareCommand& command) {
    SourceOptions options = command.source;
    const SideOptions& b = command.b;
    if (!b.file.empty()) options.file = b.file;
    if (!b.toolkit.empty()) options.toolkit = b.toolkit;
    if (!b.arch.empty()) options.arch = b.arch;
    if (!b.config.empty()) options.config = b.config;
    if (b.database_entry > 0) options.database_entry = b.database_entry;
    if (!b.kernel.empty()) options.kernel = b.kernel;
    if (!b.flags.empty()) options.flags = b.flags;

    // A's --define would come later on nvcc's command line than B's -D, and beat it.
    const auto words = split_shell_words(join(b.flags, " ")).value_or(std::vector<std::string>{});
    for (const Flag& flag : read_flags(words, absolute_path(".")).value_or(std::vector<Flag>{})) {
        if (flag.role != FlagRole::macro) continue;
        const auto macro = before(*flag.value, "=");
        std::erase_if(options.defines, [macro](const std::string& define) { return before(define, "=") == macro; });
    }
    options.defines.insert(options.defines.end(), b.defines.begin(), b.defines.end());
    return options;
}

/// When a compiled file is held against a source, the options that describe a compile are meant for the source.
void leave_compiling_to_the_source(SourceOptions& side, const SourceOptions& other) {
    if (!is_compiled_file(side.file) || is_compiled_file(other.file)) return;
    side.toolkit.clear();
    side.config.clear();
    side.flags.clear();
    side.defines.clear();
}

/// Where a compiled file takes part and no target was asked for, both sides get one that both have.
void share_a_target(Request& a, Request& b) {
    if (a.snapshot().traits().is_source && b.snapshot().traits().is_source) return;
    if (a.choices().overrides.target || b.choices().overrides.target) return;

    std::vector<Target> common;
    for (const Target target : a.possible_targets()) {
        if (std::ranges::count(b.possible_targets(), target) > 0) common.push_back(target);
    }
    if (common.empty()) return;

    const bool b_has_the_target_of_a = std::ranges::count(common, a.config().target) > 0;
    const Target shared = b_has_the_target_of_a ? a.config().target : best_target(common, std::nullopt);
    a = a.with_target(shared);
    b = b.with_target(shared);
}

Result<Comparison> compare_files(const CompareCommand& command, const BuiltFile& a, const BuiltFile& b,
                                 const BlockChoice& blocks, const std::stop_token& stop) {
    WB_TRY(part_a, about("side A", part_to_compare(a.build, a.kernel, *b.build)));
    WB_TRY(part_b, about("side B", part_to_compare(b.build, b.kernel, *part_a)));
    const auto& assignments = command.source.parameters;
    WB_TRY(side_a, inspect_and_trace(a, part_a, used_by(a.project(), assignments), blocks, stop));
    WB_TRY(side_b, inspect_and_trace(b, part_b, used_by(b.project(), assignments), blocks, stop));

    PairingWish wish;
    if (!a.kernel.empty()) wish.a = a.kernel;
    if (!command.b.kernel.empty()) wish.b = b.kernel;
    WB_TRY(kernels, choose_pairing(*part_a, *part_b, wish));
    return compare(std::move(side_a), std::move(side_b), kernels, stop);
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

}  // namespace

Result<CommandReport> CompareCommand::run(const Console& console) const {
    if (is_log_file(source.file) && is_log_file(b.file)) return LogCommand{source.file, b.file, ""}.run(console);

    WB_TRY(blocks, block.read());
    SourceOptions options_a = source;
    SourceOptions options_b = options_of_b(*this);
    if (runs || profiles) {
        // A parameter may be one side's alone, or a guess's, so it is checked later, with the launch.
        options_a.parameters.clear();
        options_b.parameters.clear();
    }
    leave_compiling_to_the_source(options_a, options_b);
    leave_compiling_to_the_source(options_b, options_a);

    RunnerClient runner;
    WB_TRY(request_a, about("side A", request_for_gpu(options_a, runner, console.stop())));
    WB_TRY(request_b, about("side B", request_for_gpu(options_b, runner, console.stop())));
    share_a_target(request_a, request_b);

    WB_TRY(file_a, about("side A", build_file(request_a, options_a, console)));
    if (const auto ok = about("side A", file_a.require_success()); !ok) return with_error(file_a.report(), ok.error());
    // The same notes on the same flags are shown once, with side A.
    WB_TRY(file_b, about("side B", build_file(request_b, options_b, console, file_a.request.notes())));
    if (const auto ok = about("side B", file_b.require_success()); !ok) return with_error(file_b.report(), ok.error());

    WB_TRY(compared, compare_files(*this, file_a, file_b, blocks, console.stop()));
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

    const ComparisonStyle style = style_of(*this);
    if (markdown) {
        report.emitted = comparison_markdown(comparison, style.folds);
        console.print(*report.emitted);
    } else if (!console.is_json()) {
        // The text has colours, which `print` would take out.
        write_raw(comparison_text(comparison, style));
    }
    return report;
}

}  // namespace warpbench::cli
