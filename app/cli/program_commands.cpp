#include "block_options.hpp"
#include "capture/capture_file.hpp"
#include "captured_launch_options.hpp"
#include "measure/timing_plan.hpp"
#include "report/program/program_text.hpp"
#include "source_request.hpp"
#include "support/shell_words.hpp"
#include "whole_project/captured_source.hpp"

#include <sys/stat.h>

#include <cstdio>

namespace warpbench::cli {
namespace {

/// Returns a path through which a program on this machine can read our standard input. It is empty unless that input
/// is a file or a pipe.
Result<std::string> own_input() {
    struct stat input{};
    if (::fstat(STDIN_FILENO, &input) != 0) return "";
    const bool is_file_or_pipe = S_ISREG(input.st_mode) || S_ISFIFO(input.st_mode);
    if (!is_file_or_pipe) return "";
    // The program opens the file anew, and would start at its top.
    if (::lseek(STDIN_FILENO, 0, SEEK_CUR) > 0)
        return fail(ErrorKind::bad_input,
                    "standard input is a file that has already been partly read. Pipe the rest to the program, or give "
                    "it </dev/null");
    return fmt::format("/proc/{}/fd/0", ::getpid());
}

Result<UserProgram> program_of(const ProgramOptions& options, const RunnerClient& runner) {
    if (options.command.empty()) return fail(ErrorKind::bad_input, "name the program after --, as in `-- ./app 4096`");
    if (!runner.choice().connection.is_local()) return UserProgram{options.command, options.folder};
    WB_TRY(input, own_input());
    return UserProgram{options.command, absolute_path(options.folder.empty() ? "." : options.folder), input};
}

/// Ctrl-C ends the program, and what it had done is still reported.
ProgramControl control_of(const ProgramOptions& options, const ToolkitSet& toolkits, const Console& console) {
    const auto pass_on = [&console](const ProgramOutput& output) {
        std::FILE* stream = output.is_error || console.is_json() ? stderr : stdout;
        std::fwrite(output.text.data(), 1, output.text.size(), stream);
        std::fflush(stream);
    };
    return {.on_output = pass_on,
            .on_step = [&console](const std::string& step) { console.warn(step + '\n'); },
            .finish = console.stop(),
            .most_seconds = options.most_seconds,
            .toolkit_folder = toolkits.toolkits.empty() ? fs::path() : toolkits.toolkits.front().root};
}

Result<std::optional<Dimensions>> wanted_sides(std::string_view option, const std::string& text) {
    if (text.empty()) return std::nullopt;
    const Dimensions sides = sides_in(text);
    if (std::ranges::count(sides, 0) == 0) return sides;
    return fail(ErrorKind::bad_input, "{} {} is not a size; write one such as 256 or 16x16", option, text);
}

Result<CaptureJob> capture_job_of(const CaptureCommand& command, const RunnerClient& runner) {
    WB_TRY(program, program_of(command.program, runner));
    WB_TRY(grid, wanted_sides("--grid", command.grid));
    WB_TRY(block, wanted_sides("--block", command.block));
    WB_TRY(types, read_buffer_types(command.types));
    CaptureWish wish{.kernel = command.kernel,
                     .grid = grid,
                     .block = block,
                     .skip = command.skip,
                     .most_bytes = usual_capture_limit,
                     .ends_program = command.ends_program};
    if (command.most_gibibytes > 0) wish.most_bytes = static_cast<std::uint64_t>(command.most_gibibytes * gibibyte);
    if (command.timeout_s > 0) wish.timeout_s = command.timeout_s;
    return CaptureJob{program, wish, command.output, types, command.tolerance.tolerance()};
}

std::string next_step_text(const CaptureResult& result, const std::string& output) {
    const Capture& capture = result.outcome.capture;
    std::vector<std::string> words{"warpbench-cli", "trace", output};
    if (result.source)
        words = {"warpbench-cli", "compare", fs::proximate(result.source->source), "--capture", output, "--run"};
    if (result.source && !capture.kept_at.empty()) words.insert(words.end(), {"--gpu", capture.kept_at});
    return fmt::format(
        "Wrote {}, which holds the program's data, so only you can read it.\n{} {}\n", output,
        result.source ? "After an edit, compare your kernel with the program's:" : "To see where its time goes:",
        join_shell_words(words));
}

}  // namespace

Result<CommandReport> SurveyCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_CHECK(gpu.apply_to(runner));
    WB_TRY(started, program_of(program, runner));
    WB_TRY(machine, load_machine(console.stop()));
    WB_TRY(run, survey_program(runner, started, control_of(program, machine.toolkits, console)));
    console.print(survey_text(run, lists_all ? SurveyExtent::all : SurveyExtent::screen));
    CommandReport report{.survey = run};
    if (run.has_failed()) report.error = Error{ErrorKind::program_failed, "the program " + ending_text(run)};
    return report;
}

Result<CommandReport> CaptureCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_CHECK(gpu.apply_to(runner));
    WB_TRY(job, capture_job_of(*this, runner));
    WB_TRY(machine, load_machine(console.stop()));
    auto outcome = capture_launch(runner, job, control_of(program, machine.toolkits, console), machine.toolkits,
                                  replay_difference);
    if (!outcome && outcome.error().kind == ErrorKind::capture_too_large)
        outcome.error().message += ". If you have the time and the disk for it, raise the limit with --max-gib";
    WB_CHECK(outcome);

    // If Ctrl-C has ended the program, it must not also cancel the download and the search for the source.
    const std::stop_token stop = console.stop().stop_requested() ? std::stop_token() : console.stop();
    Result<> fetched;
    if (fetches && !outcome->capture.kept_at.empty()) {
        fetched = fetch_captured_memory(runner, output, stop);
        if (fetched) outcome->capture.kept_at.clear();
    }
    runner.hang_up();
    Console::progress("Looking for its source");
    const auto source = find_captured_source(output, absolute_path("."),
                                             std::make_shared<const MachineSetup>(std::move(machine)), stop);
    const auto result = std::make_shared<const CaptureResult>(CaptureResult{std::move(*outcome), source});
    console.print(capture_text(*result) + next_step_text(*result, output));

    CommandReport report{.capture = result, .written = {output}};
    WB_CHECK_OR_REPORT(report, fetched);
    const Replay replay = result->outcome.capture.replay;
    if (replay == Replay::differs)
        report.error = Error{ErrorKind::wrong_output, "the replay does not give the program's result"};
    if (replay == Replay::unchecked) report.error = Error{ErrorKind::tool_failure, "the capture could not be replayed"};
    return report;
}

Result<CommandReport> FetchCommand::run(const Console& console) const {
    WB_TRY(reader, CaptureReader::open(file));
    const std::string& kept_at = reader.capture().kept_at;
    if (kept_at.empty()) {
        console.print(fmt::format("{} holds its memory already.\n", file));
        return CommandReport{};
    }
    RunnerClient runner;
    WB_CHECK(GpuOptions{gpu.name.empty() ? kept_at : gpu.name, gpu.wait_s}.apply_to(runner));
    WB_CHECK(fetch_captured_memory(runner, file, console.stop()));
    console.print(fmt::format("{} now holds its {} of memory.\n", file, size_text(reader.capture().bytes())));
    return CommandReport{.written = {file}};
}

Result<CommandReport> SwapCommand::run(const Console& console) const {
    RunnerClient runner;
    WB_CHECK(program_of(program, runner));
    if (source.kernel.empty() && source.capture.file.empty())
        return fail(ErrorKind::bad_input, "say which kernel to swap, with --kernel or --capture");
    WB_TRY(file, build_for_gpu(source, runner, console));
    CommandReport report = file.report();
    WB_CHECK_OR_REPORT(report, file.require_success());
    WB_TRY_OR_REPORT(report, started, program_of(program, runner));
    LaunchDraft draft{source.capture.file.empty() ? LaunchSpec{.name = "swap"} : file.project().launches.front()};
    draft.launch.kernel = file.kernel;
    WB_TRY_OR_REPORT(report, replacement,
                     plan_launch(file.toolkit, file.build, file.project(), draft, source.parameters));

    const SwapJob job{.program = started, .replacement = replacement, .runs_once = runs_once};
    WB_TRY_OR_REPORT(report, outcome,
                     swap_kernel(runner, job, control_of(program, file.request.machine()->toolkits, console)));
    console.print(swap_text(outcome));
    report.error = outcome.error;
    report.swap = std::make_shared<const SwapOutcome>(std::move(outcome));
    return report;
}

}  // namespace warpbench::cli
