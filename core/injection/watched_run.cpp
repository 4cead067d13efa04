#include "injection/watched_run.hpp"

#include "capture/capture_store.hpp"
#include "injection/cupti_search.hpp"
#include "injection/meeting_folder.hpp"
#include "injection/report_tally.hpp"
#include "support/child_process.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

#include <csignal>

namespace warpbench {
namespace {

/// The driver loads the library that this names when a process starts CUDA.
constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";
/// The library reports every tenth of a second, so after this long it has told all that came before.
constexpr std::chrono::milliseconds time_to_report{200};
constexpr std::chrono::seconds time_to_end{2};

Result<Command> command_of(const UserProgram& program) {
    if (program.command.empty()) return fail(ErrorKind::bad_input, "no program was named");
    const fs::path folder = absolute_path(program.folder.empty() ? "." : program.folder);
    if (!is_folder(folder))
        return fail(ErrorKind::bad_input, "there is no folder {} to run the program in", folder.string());
    const std::string& name = program.command.front();
    const auto path = contains(name, "/") ? std::optional(absolute_path(folder / name)) : find_program(name);
    if (!path) {
        const std::string hint =
            is_executable(folder / name) ? fmt::format("; for the one in {}, write ./{}", folder.string(), name) : "";
        return fail(ErrorKind::bad_input, "there is no program '{}' on PATH{}", name, hint);
    }
    if (!is_executable(*path))
        return fail(ErrorKind::bad_input, "{} {}", path->string(),
                    is_file(*path) || is_folder(*path) ? "is not executable" : "does not exist");
    return Command{.program = *path,
                   .arguments = {program.command.begin() + 1, program.command.end()},
                   .working_folder = folder,
                   .environment = current_environment(),
                   .input_file = program.input_file.empty() ? "/dev/null" : program.input_file};
}

/// Passes a program's output on and gathers its reports, until it has ended or must be ended.
class ProgramFollower {
public:
    ProgramFollower(ChildProcess& program, const MeetingFolder& meeting, const ProgramRequest& request,
                    const ProgramObserver& observer)
        : program_(program), meeting_(meeting), request_(request), observer_(observer) {}

    ProgramReply follow() {
        while (is_running() && !must_end()) poll_program();
        const bool is_stopped = is_running();
        const std::chrono::duration<double> ran = Clock::now() - start_;
        if (is_stopped) {
            poll_program_for(time_to_report);
            program_.signal_group(SIGTERM);
            poll_program_for(time_to_end);
        }
        const ExitStatus status = program_.finish();
        take_reports();

        ProgramReply reply = tally_.reply();
        reply.run.exit_code = status.code;
        reply.run.signal = status.signal;
        reply.run.was_stopped = is_stopped;
        reply.run.seconds = ran.count();
        return reply;
    }

    bool has_captured() const { return tally_.has_captured(); }

private:
    /// Whether the program, or any worker that it started, is still running. Once the whole group has ended, nothing
    /// can start another worker, so the group is not checked again.
    bool is_running() {
        const ChildProcess::Descriptors streams = program_.descriptors();
        if (streams.output >= 0 || streams.error >= 0 || !program_.has_exited()) return true;
        if (!has_ended_) has_ended_ = !program_.is_group_running();
        return !has_ended_;
    }

    /// Tells the user once why the run goes on. A child that never ends, such as a server, would otherwise look like a
    /// hang.
    void tell_if_only_children_are_left() {
        if (!program_.has_exited()) last_seen_running_ = Clock::now();
        if (has_told_of_children_ || Clock::now() - last_seen_running_ < std::chrono::seconds(2)) return;
        observer_.on_output({"warpbench: the program has ended; waiting for the processes that it started\n", true});
        has_told_of_children_ = true;
    }

    bool must_end() const {
        const std::chrono::duration<double> limit(request_.most_seconds);
        if (request_.most_seconds > 0 && Clock::now() - start_ > limit) return true;
        const bool ends_after_capture = request_.capture && request_.capture->ends_program;
        return observer_.is_cancelled() || (ends_after_capture && (tally_.has_captured() || tally_.has_error()));
    }

    void poll_program() {
        program_.exchange_data(std::chrono::milliseconds(10));
        std::string& output = program_.standard_output();
        std::string& errors = program_.standard_error();
        if (!output.empty()) observer_.on_output({output, false});
        if (!errors.empty()) observer_.on_output({errors, true});
        output.clear();
        errors.clear();
        if (Clock::now() >= next_look_) take_reports();
        tell_if_only_children_are_left();
    }

    void poll_program_for(Clock::duration time) {
        for (const auto end = Clock::now() + time; is_running() && Clock::now() < end;) poll_program();
    }

    void take_reports() {
        for (const LibraryReport& report : meeting_.take_reports()) tally_.add(report);
        next_look_ = Clock::now() + std::chrono::milliseconds(50);
    }

    ChildProcess& program_;
    const MeetingFolder& meeting_;
    const ProgramRequest& request_;
    const ProgramObserver& observer_;
    ReportTally tally_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_look_ = start_;
    Clock::time_point last_seen_running_ = start_;
    bool has_told_of_children_ = false;
    bool has_ended_ = false;
};

Result<> add_capture(ProgramReply& reply, const CaptureWish& wish, bool is_kept_here) {
    WB_TRY(reader, CaptureReader::open(wish.path));
    WB_TRY(cubin, reader.read(reader.capture().cubin));
    if (is_kept_here) {
        WB_TRY(kept, kept_capture_path(wish.id));
        if (::rename(wish.path.c_str(), kept.c_str()) != 0)
            return fail(ErrorKind::tool_failure, "cannot create {}: {}", kept.string(), errno_text());
    }
    reply.capture = reader.capture();
    reply.cubin = std::move(cubin);
    return {};
}

}  // namespace

Result<std::string> cupti_for(const ProgramRequest& request, const Gpu& gpu) {
    WB_TRY(command, command_of(request.program));
    const int driver_major = parse_number<int>(before(gpu.driver_cuda, ".")).value_or(0);
    WB_TRY(cupti, find_cupti(driver_major, command.program, request.toolkit_folder));
    return cupti.string();
}

Result<ProgramReply> run_watched(ProgramRequest request, const Gpu& gpu, std::string_view library,
                                 const ProgramObserver& observer) {
    WB_TRY(command, command_of(request.program));
    if (const auto other = environment_variable(injection_variable)) {
        return fail(ErrorKind::launch_refused,
                    "{} is set to {}, so another tool is watching the program. Only one tool can do that at a time",
                    injection_variable, printable(*other));
    }

    // The library goes into the cache folder because /tmp may be mounted noexec. A copied runner is started from the
    // cache folder, so code is known to load from there.
    WB_CHECK(make_folder(cache_folder()));
    WB_TRY(scratch, ScratchFolder::create_in(cache_folder()));
    const bool keeps_capture = request.capture && request.capture->path.empty();
    std::optional<ScratchFolder> staging;
    if (keeps_capture) {
        WB_TRY(folder, kept_captures_folder().and_then(ScratchFolder::create_in));
        staging.emplace(std::move(folder));
        request.capture->path = staging->path() / "capture";
    }
    const fs::path library_path = scratch.path() / "warpbench-inject.so";
    const MeetingFolder meeting(scratch.path());
    WB_CHECK(write_file(library_path, library, Durability::disposable));
    WB_CHECK(meeting.write_request(request));
    (*command.environment)[injection_variable] = library_path;
    (*command.environment)[MeetingFolder::variable] = scratch.path();

    auto program = ChildProcess::start(command);
    if (!program) return fail(ErrorKind::bad_input, "{}", program.error().message);
    ProgramFollower follower(*program, meeting, request, observer);
    ProgramReply reply = follower.follow();
    reply.run.gpu = gpu;
    if (follower.has_captured()) {
        if (const auto added = add_capture(reply, *request.capture, keeps_capture); !added) reply.error = added.error();
    }
    return reply;
}

}  // namespace warpbench
