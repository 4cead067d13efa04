#include "program/capturing.hpp"

#include "capture/capture_file.hpp"
#include "compile/compiled_file.hpp"
#include "findings/access_pattern.hpp"
#include "inspect/inspection.hpp"
#include "launch/captured_launch.hpp"
#include "names/kernel_lookup.hpp"
#include "names/names.hpp"
#include "support/scratch_folder.hpp"

#include <random>

namespace warpbench {
namespace {

std::string new_capture_id() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// Refuses a bad output before the program starts, and returns a folder beside it in which the capture is made.
Result<ScratchFolder> staging_for(const fs::path& output) {
    std::error_code ignored;
    const bool is_empty_file = is_file(output) && fs::is_empty(output, ignored);
    if (fs::exists(output, ignored) && !starts_as_a_capture(output) && !is_empty_file)
        return fail(ErrorKind::bad_input, "{} exists and is not a capture file, so it is not replaced",
                    output.string());
    if (!is_folder(output.parent_path()))
        return fail(ErrorKind::bad_input, "the folder for {} does not exist", output.string());
    return ScratchFolder::create_in(output.parent_path());
}

Result<> move_capture(const fs::path& from, const fs::path& to) {
    if (::rename(from.c_str(), to.c_str()) == 0) return {};
    return fail(ErrorKind::tool_failure, "cannot write {}: {}", to.string(), errno_text());
}

/// Says why a run that went well gave no capture.
Error why_nothing_was_captured(const CaptureWish& wish, const ProgramReply& reply) {
    const ProgramRun& run = reply.run;
    LaunchTimes all;
    std::vector<std::string> shapes;
    for (const SurveyedKernel& kernel : run.kernels) {
        if (kernel.name != wish.kernel && !fits_kernel_pattern(named_function(kernel.name), wish.kernel)) continue;
        all.launches += kernel.times.launches;
        all.graph_launches += kernel.times.graph_launches;
        for (const SurveyedShape& each : kernel.shapes)
            shapes.push_back(
                fmt::format("grid {} with block {}", sides_text(each.shape.grid), sides_text(each.shape.block)));
    }
    if (all.launches == 0 && reply.passed_over.empty()) return never_launched(wish.kernel, run);
    const std::string in_graphs = "A launch cannot be captured inside a CUDA graph, or while a graph is being recorded";
    if (reply.fitting_launches > 0) {
        const std::string more = all.graph_launches > 0 ? ". " + in_graphs : "";
        return {ErrorKind::bad_input,
                fmt::format("the program {} after only {} of the matching launches, and {} were to be skipped{}",
                            ending_text(run), reply.fitting_launches, wish.skip, more)};
    }
    if (all.launches > 0 && all.launches == all.graph_launches)
        return {ErrorKind::launch_refused,
                fmt::format("{} runs only inside CUDA graphs. {}, so run the program without graphs", wish.kernel,
                            in_graphs)};
    if (!reply.passed_over.empty())
        return {ErrorKind::launch_refused, fmt::format("no launch of {} could be captured, because {}", wish.kernel,
                                                       reply.passed_over.begin()->first)};
    if (wish.grid || wish.block || wish.registers)
        return {ErrorKind::bad_input, fmt::format("{} was never launched with that shape. It was launched with {}",
                                                  wish.kernel, first_few_text(std::move(shapes)))};
    return {ErrorKind::launch_refused,
            fmt::format("{} is launched in a way that cannot be captured, such as by another kernel", wish.kernel)};
}

/// Refuses a kernel that uses a texture or a surface. Either is passed as a handle, which means nothing in another
/// process.
Result<> check_has_no_textures(const KernelToTime& captured, const std::stop_token& stop) {
    WB_TRY(inspection, inspect(captured.toolkit, captured.build, nullptr, {}, stop));
    // Without a disassembler this cannot be checked, and only a wrong replay will reveal a texture.
    if (!inspection.sass) return {};
    const SassCode* code = inspection.sass->code_of(captured.build->kernels.front());
    if (code == nullptr || std::ranges::count(code->instructions, InstructionClass::texture, &Instruction::kind) == 0)
        return {};
    return fail(ErrorKind::launch_refused, "the kernel uses a texture or a surface, which cannot be captured");
}

/// Replays a capture with the program's own cubin, and notes in it how that went.
Result<std::optional<Timing>> replay_capture(RunnerClient& runner, const fs::path& path, Capture& capture,
                                             double timeout_s, const ToolkitSet& toolkits,
                                             const DescribeDifference& describe, const std::stop_token& stop) {
    WB_TRY(file, list_compiled_file(path));
    WB_TRY(opened, open_compiled_file(file, file.targets().front(), toolkits, {}, stop));
    WB_TRY(launch, launch_of_capture(path));
    const KernelToTime captured{opened.toolkit, std::make_shared<const Build>(std::move(opened.build)), launch};
    if (capture.program_has_textures) WB_CHECK(check_has_no_textures(captured, stop));

    auto timing = run_timing(runner, {&captured, 1}, {.timeout = std::chrono::duration<double>(timeout_s)}, stop);
    if (!timing) {
        const Error& error = timing.error();
        const std::string cause(error.message.starts_with("launch '") ? after(error.message, "': ") : error.message);
        if (error.kind != ErrorKind::kernel_fault && error.kind != ErrorKind::kernel_timeout) {
            capture.notes.push_back(fmt::format("It could not be replayed: {}.", cause));
            return std::nullopt;
        }
        capture.replay = Replay::differs;
        capture.difference = fmt::format("The replay failed: {}.", cause);
        return std::nullopt;
    }
    const std::vector<BufferDifference>& outputs = timing->sides().front().outputs.value().expected;
    capture.replay =
        std::ranges::all_of(outputs, &BufferDifference::is_exact) ? Replay::exact : Replay::within_tolerance;
    if (timing->is_wrong()) {
        capture.replay = Replay::differs;
        capture.difference = describe(*timing);
    }
    return std::move(*timing);
}

/// The replay ran on a staged file, which has since been moved to `path`.
void set_capture_path(Timing& replay, const fs::path& path) {
    for (Timing::Round& round : replay.rounds) {
        for (Measurement& measurement : round.sides) {
            if (measurement.launch.capture) measurement.launch.capture->path = path.string();
        }
    }
}

/// Completes the injected library's description of a capture with what that library does not know.
void complete_description(Capture& capture, const CaptureJob& job, const ProgramRun& run) {
    capture.command = job.program.command;
    capture.gpu = run.gpu.name;
    capture.date = utc_now();
    capture.tolerance = job.tolerance;
    describe_buffers(capture);
    // The program has run by now, so a type that does not fit must not cost the capture.
    if (const auto typed = set_buffer_types(capture, job.types); !typed)
        capture.notes.push_back(fmt::format("A type was not set: {}.", typed.error().message));
    if (std::ranges::none_of(capture.buffers, &CapturedBuffer::is_changed)) {
        capture.notes.emplace_back(
            "The launch changed no memory, so even a kernel that does nothing would pass the output check. If an "
            "earlier launch already wrote the same results, capture that one.");
    }
}

/// Writes the description beside the memory, or with the cubin alone where the memory is on another machine.
Result<> store_description(const fs::path& path, const Capture& capture, std::string_view cubin) {
    if (is_file(path)) return CaptureWriter::describe_again(path, capture);
    WB_TRY(writer, CaptureWriter::create(path, cubin));
    return writer.finish(capture);
}

}  // namespace

std::optional<LaunchTimes> CaptureOutcome::times_in_program() const {
    std::optional<LaunchTimes> found;
    for (const SurveyedKernel& kernel : run.kernels) {
        const auto shape = std::ranges::find(kernel.shapes, capture.shape, &SurveyedShape::shape);
        if (kernel.name != capture.kernel || shape == kernel.shapes.end()) continue;
        // With two variants of one name and shape, it is not known which was captured.
        if (found) return std::nullopt;
        found = shape->times;
    }
    return found;
}

Result<CaptureOutcome> capture_launch(RunnerClient& runner, CaptureJob job, const ProgramControl& control,
                                      const ToolkitSet& toolkits, const DescribeDifference& describe,
                                      const std::stop_token& stop) {
    const fs::path output = path_to_write(job.output);
    WB_TRY(staging, staging_for(output));
    const fs::path staged = staging.path() / output.filename();
    const Connection& connection = runner.choice().connection;
    job.wish.id = new_capture_id();
    job.wish.path = connection.is_local() ? staged.string() : "";
    WB_TRY(reply, control.run(runner, {.program = job.program, .capture = job.wish}, stop));
    if (!reply.capture && reply.error) {
        return fail(reply.error->kind, "{} was not captured: {}. The program {}", named_function(job.wish.kernel).label,
                    reply.error->message, ending_text(reply.run));
    }
    if (!reply.capture) return fail(why_nothing_was_captured(job.wish, reply));

    CaptureOutcome outcome{absolute_path(job.output), std::move(*reply.capture), std::move(reply.run)};
    Capture& capture = outcome.capture;
    complete_description(capture, job, outcome.run);
    if (!connection.is_local()) capture.kept_at = connection.name;
    const auto replaced = CaptureReader::open(output);
    const auto replay_and_keep = [&]() -> Result<> {
        WB_CHECK(store_description(staged, capture, reply.cubin));
        control.tell("Replaying the launch");
        WB_TRY(replay, replay_capture(runner, staged, capture, job.wish.timeout_s, toolkits, describe, stop));
        outcome.replay = std::move(replay);
        WB_CHECK(store_description(staged, capture, reply.cubin));
        return move_capture(staged, output);
    };
    const Result<> kept = replay_and_keep();
    // Captured memory that no file here refers to would stay on the other machine for ever. That is the new capture's
    // if it was not kept, and otherwise that of the capture which it replaced.
    if (!connection.is_local()) {
        if (!kept) {
            std::ignore = runner.remove_capture(capture.id, stop);
        } else if (replaced) {
            std::ignore = runner.remove_capture(replaced->capture().id, stop);
        }
    }
    WB_CHECK(kept);
    if (outcome.replay) set_capture_path(*outcome.replay, outcome.path);
    return outcome;
}

Result<> fetch_captured_memory(RunnerClient& runner, const fs::path& path, const std::stop_token& stop) {
    const fs::path output = path_to_write(path);
    WB_TRY(reader, CaptureReader::open(output));
    Capture capture = reader.capture();
    WB_TRY(staging, staging_for(output));
    const fs::path staged = staging.path() / output.filename();
    WB_CHECK(runner.fetch_capture(capture.id, staged, stop));
    // The description here has the names and the verdict, which the one over there lacks.
    capture.kept_at.clear();
    WB_CHECK(CaptureWriter::describe_again(staged, capture));
    WB_TRY(fetched, CaptureReader::open(staged));
    WB_CHECK(fetched.verify());
    return move_capture(staged, output);
}

}  // namespace warpbench
