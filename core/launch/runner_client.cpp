#include "launch/runner_client.hpp"

#include "capture/capture_store.hpp"
#include "launch/data_file.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

/// A runner that has not obeyed a cancel after this long is still inside a launch, and is ended.
constexpr std::chrono::seconds time_to_cancel{1};
constexpr std::size_t most_errors_kept = 16384;

/// Whether the error is about what a machine lacks, so that the user should be told which machine.
bool concerns_the_machine(ErrorKind kind) {
    return kind == ErrorKind::missing_gpu || kind == ErrorKind::missing_profiler || kind == ErrorKind::missing_cupti ||
           kind == ErrorKind::counters_denied || kind == ErrorKind::counters_unsupported;
}

/// Whether the message is the answer to a request, after which no more follow.
bool is_final_answer(const Message& message) {
    const auto* reply = std::get_if<MeasureReply>(&message);
    if (reply != nullptr) return reply->is_final;
    return !std::holds_alternative<Heartbeat>(message) && !std::holds_alternative<Stage>(message) &&
           !std::holds_alternative<ProgramOutput>(message);
}

}  // namespace

Command local_runner() {
    return {program_folder() / "warpbench-runner"};
}

void RunnerClient::choose(const GpuChoice& choice) {
    if (choice.connection != choice_.connection) hang_up();
    choice_ = choice;
}

void RunnerClient::hang_up() {
    if (process_ && !choice_.connection.is_local()) process_->dismiss(std::chrono::seconds(1));
    process_.reset();
    is_greeted_ = false;
    gpus_.clear();
    provided_capture_.clear();
}

Result<std::vector<Gpu>> RunnerClient::list(const std::stop_token& stop) {
    if (!gpus_.empty()) return gpus_;
    WB_TRY(found, call<GpuList>([] { return ProbeRequest{}; }, stop, {}));
    for (Gpu& gpu : found.gpus) gpu.connection = choice_.connection.name;
    gpus_ = found.gpus;
    return gpus_;
}

Result<Gpu> RunnerClient::probe(const std::stop_token& stop) {
    WB_TRY(gpus, list(stop));
    if (std::cmp_less(choice_.index, gpus.size())) return gpus[static_cast<std::size_t>(choice_.index)];
    return fail(ErrorKind::missing_gpu, "there is no GPU {}: {} has {}, numbered from 0", choice_.name(),
                choice_.connection.name, count_of(gpus.size(), "GPU"));
}

Result<MeasureReply> RunnerClient::measure(MeasureRequest request, const std::stop_token& stop,
                                           const EarlyReply& early) {
    request.gpu = choice_.index;
    WB_CHECK(provide_capture(request, stop));
    const auto with_files = [&]() -> Result<Message> {
        MeasureRequest whole = request;
        WB_CHECK(attach_files(whole));
        return whole;
    };
    return call<MeasureReply>(with_files, stop, {.early = early});
}

Result<ProfileReply> RunnerClient::profile(ProfileRequest request, const std::stop_token& stop) {
    request.run.gpu = choice_.index;
    WB_CHECK(provide_capture(request.run, stop));
    const auto with_files = [&]() -> Result<Message> {
        if (protocol_ < protocol_for_profiles) {
            return fail(ErrorKind::missing_profiler,
                        "that warpbench-runner is too old to profile. Put the runner of this release in its place");
        }
        ProfileRequest whole = request;
        // A profile runs in a second runner, which holds no files, so all of them are sent. The first runner does not
        // keep them, so the next request must send all its files too.
        held_files_.clear();
        const auto attached = attach_files(whole.run);
        held_files_.clear();
        WB_CHECK(attached);
        return whole;
    };
    return call<ProfileReply>(with_files, stop, {});
}

Result<ProfileBatchReply> RunnerClient::profile_batch(ProfileBatch batch, const std::stop_token& stop) {
    for (ProfileRequest& request : batch.requests) request.run.gpu = choice_.index;
    WB_TRY(reply, call<ProfileBatchReply>([&batch]() -> Result<Message> { return batch; }, stop, {}));
    if (reply.replies.size() != batch.requests.size())
        return fail(ErrorKind::tool_failure, "warpbench-runner did not profile every launch");
    return std::move(reply);
}

template <class Reply>
Result<Reply> RunnerClient::call_about_programs(const Message& message, const std::stop_token& stop,
                                                const Listener& listener) {
    const auto if_understood = [&]() -> Result<Message> {
        if (protocol_ >= protocol_for_programs) return message;
        return fail(
            ErrorKind::connection_failed,
            "that warpbench-runner is too old for programs and captures. Put the runner of this release in its place");
    };
    return call<Reply>(if_understood, stop, listener);
}

Result<ProgramReply> RunnerClient::run_program(ProgramRequest request,
                                               const std::function<void(const ProgramOutput&)>& on_output,
                                               const std::stop_token& finish, const std::stop_token& stop) {
    request.gpu = choice_.index;
    std::stop_source either;
    const std::stop_callback on_finish(finish, [&either] { either.request_stop(); });
    const std::stop_callback on_stop(stop, [&either] { either.request_stop(); });
    if (either.stop_requested()) return cancelled();
    WB_TRY(reply, call_about_programs<ProgramReply>(request, either.get_token(),
                                                    {.on_output = on_output, .stop_after_cancel = stop}));
    reply.run.gpu.connection = choice_.connection.name;
    return std::move(reply);
}

void RunnerClient::tell_copying(std::string_view direction, std::uint64_t done, std::uint64_t all) const {
    // A line for each piece would flood a terminal.
    constexpr std::uint64_t step = 32 * capture_piece_bytes;
    if (progress && done % step == 0)
        progress(fmt::format("Copying the capture {} {}: {} of {} MiB", direction, choice_.connection.name,
                             done / mebibyte, (all + mebibyte - 1) / mebibyte));
}

Result<> RunnerClient::fetch_capture(const std::string& id, const fs::path& path, const std::stop_token& stop) {
    WB_TRY(size, call_about_programs<CaptureSize>(FindCapture{{id}}, stop, {}));
    if (size.bytes == 0)
        return fail(ErrorKind::bad_input, "{} does not have the capture's memory", choice_.connection.name);
    for (std::uint64_t offset = 0; offset < size.bytes; offset += capture_piece_bytes) {
        tell_copying("from", offset, size.bytes);
        WB_TRY(piece, call_about_programs<CapturePiece>(ReadCapture{id, offset}, stop, {}));
        WB_CHECK(write_piece(path, offset, piece.bytes));
    }
    return {};
}

Result<> RunnerClient::remove_capture(const std::string& id, const std::stop_token& stop) {
    WB_CHECK(call_about_programs<CaptureSize>(RemoveCapture{id}, stop, {}));
    return {};
}

Result<> RunnerClient::send_capture(const CaptureFile& file, const std::stop_token& stop) {
    std::error_code ignored;
    const std::uint64_t bytes = fs::file_size(file.path, ignored);
    for (std::uint64_t offset = 0; offset < bytes; offset += capture_piece_bytes) {
        tell_copying("to", offset, bytes);
        WB_TRY(piece, read_piece(file.path, offset));
        const bool is_last = offset + capture_piece_bytes >= bytes;
        WB_CHECK(call_about_programs<CaptureSize>(WriteCapture{file.id, offset, std::move(piece), is_last}, stop, {}));
    }
    if (progress) progress("");
    return {};
}

Result<> RunnerClient::provide_capture(const MeasureRequest& request, const std::stop_token& stop) {
    if (request.sides.empty() || !request.sides.front().launch.capture) return {};
    const CaptureFile& file = *request.sides.front().launch.capture;
    if (file.id == provided_capture_) return {};
    WB_TRY(found, call_about_programs<CaptureSize>(FindCapture{file}, stop, {}));
    if (found.bytes == 0) {
        WB_TRY(here, CaptureReader::open(file.path));
        const std::string kept_at = printable(here.capture().kept_at);
        if (kept_at == choice_.connection.name)
            return fail(ErrorKind::bad_input, "the memory of {} is no longer on {}. Capture the launch again",
                        file.path, kept_at);
        if (!kept_at.empty()) {
            return fail(
                ErrorKind::bad_input,
                "the memory of {0} is on {1}. Choose that GPU, or bring the memory here with `warpbench-cli fetch {0}`",
                file.path, kept_at);
        }
        WB_CHECK(send_capture(file, stop));
    }
    provided_capture_ = file.id;
    return {};
}

Result<> RunnerClient::attach_files(MeasureRequest& request) {
    std::set<std::string> keys;
    for (const RunnableKernel& kernel : request.sides) {
        for (const Buffer& buffer : kernel.launch.buffers) {
            for (const auto& file : {buffer.file, buffer.expected}) {
                if (!file) continue;
                const std::string key = file_key(*file, buffer.type);
                const bool is_new = keys.insert(key).second;
                if (!is_new) continue;
                if (held_files_.contains(key)) {
                    request.files[key].clear();  // An empty entry tells the runner to keep its own.
                    continue;
                }
                WB_TRY(elements, read_data_file(*file, buffer.type));
                request.files[key] = std::move(elements);
            }
        }
    }
    held_files_ = keys;
    return {};
}

template <class Reply>
Result<Reply> RunnerClient::call(const Request& request, const std::stop_token& stop, const Listener& listener) {
    const bool was_warm = process_.has_value();
    auto answer = exchange(request, stop, listener);
    // If the runner died or the connection dropped before this request, the request is not at fault and is tried again.
    const bool died_while_idle = !answer && was_warm && !process_ && !has_responded_;
    if (died_while_idle && !stop.stop_requested()) answer = exchange(request, stop, listener);
    WB_CHECK(answer);
    if (auto* reply = std::get_if<Reply>(&*answer)) return std::move(*reply);
    const auto* error = std::get_if<Error>(&*answer);
    if (error == nullptr) {
        hang_up();
        return fail(ErrorKind::tool_failure, "warpbench-runner answered with the wrong kind of message");
    }
    const Connection& connection = choice_.connection;
    if (connection.is_local() || !concerns_the_machine(error->kind)) return fail(*error);
    return fail(error->kind, "on {}: {}", connection.name, error->message);
}

Result<> RunnerClient::connect(const std::stop_token& stop) {
    const Connection& connection = choice_.connection;
    if (process_ && (process_->has_exited() || (connection.is_local() && !is_greeted_))) hang_up();
    if (!process_) {
        WB_TRY(started, connection.is_local()
                            ? ChildProcess::start(command_)
                            : start_remote_runner(connection, command_.program, timeouts, progress, stop));
        process_.emplace(std::move(started));
    }
    if (is_greeted_) return {};
    held_files_.clear();
    auto greeting = receive(stop, timeouts.of_silence);
    while (greeting && std::holds_alternative<Heartbeat>(*greeting)) greeting = receive(stop, timeouts.of_silence);
    WB_CHECK(greeting);
    const auto* hello = std::get_if<Hello>(&*greeting);
    protocol_ = hello != nullptr ? hello->protocol : 0;
    is_greeted_ = protocol_ >= oldest_protocol && protocol_ <= protocol_version;
    if (is_greeted_) {
        if (progress) progress("");
        return {};
    }
    hang_up();
    if (connection.is_local()) {
        return fail(ErrorKind::tool_failure,
                    "{} speaks protocol {}, but this Warpbench speaks {}; use the runner of the same release",
                    command_.program.string(), protocol_, protocol_version);
    }
    return fail(ErrorKind::connection_failed,
                "{} on {} speaks protocol {}, but this Warpbench speaks {}. Put the runner of this release there, or "
                "remove the runner's path from the connection so that Warpbench copies its own",
                connection.runner, connection.name, protocol_, protocol_version);
}

Result<Message> RunnerClient::exchange(const Request& request, const std::stop_token& stop, const Listener& listener) {
    has_responded_ = false;
    WB_CHECK(connect(stop));
    {
        WB_TRY(message, request());
        process_->send(encode(message));
    }
    bool is_cancelled = false;
    for (;;) {
        auto message = receive(is_cancelled ? *listener.stop_after_cancel : stop, timeouts.of_silence);
        const bool was_stopped = !message && message.error().kind == ErrorKind::cancelled;
        if (was_stopped && listener.stop_after_cancel && !is_cancelled) {
            process_->send(encode(Cancel{}));
            is_cancelled = true;
            continue;
        }
        if (was_stopped) cancel_request();
        WB_CHECK(message);
        has_responded_ = true;
        auto* reply = std::get_if<MeasureReply>(&*message);
        if (reply != nullptr) reply->gpu.connection = choice_.connection.name;
        if (is_final_answer(*message)) return message;
        if (reply != nullptr && listener.early) listener.early(*reply);
        if (const auto* output = std::get_if<ProgramOutput>(&*message); output != nullptr && listener.on_output)
            listener.on_output(*output);
        if (const auto* stage = std::get_if<Stage>(&*message); stage != nullptr && progress)
            progress(printable(stage->text));
    }
}

void RunnerClient::cancel_request() {
    process_->send(encode(Cancel{}));
    for (const auto deadline = Clock::now() + time_to_cancel; Clock::now() < deadline;) {
        const auto message = receive({}, time_to_cancel);
        if (!message || is_final_answer(*message)) return;
    }
    hang_up();
}

Result<Message> RunnerClient::receive(const std::stop_token& stop, std::chrono::milliseconds silence) {
    const Connection& connection = choice_.connection;
    for (;;) {
        std::string& errors = process_->standard_error();
        if (errors.size() > 2 * most_errors_kept) errors.erase(0, errors.size() - most_errors_kept);
        auto message = take_message(process_->standard_output());
        if (!message) {
            hang_up();
            return fail(ErrorKind::tool_failure, "warpbench-runner{}: {}",
                        connection.is_local() ? "" : " on " + connection.name, message.error().message);
        }
        if (*message) {
            const auto* error = std::get_if<Error>(&**message);
            if (error != nullptr && ends_the_runner(error->kind)) is_greeted_ = false;
            return std::move(**message);
        }
        const auto event = process_->wait(Clock::now() + silence, stop);
        if (event == ChildProcess::Event::stopped) return cancelled();
        if (event == ChildProcess::Event::exited) return fail(explain_end());
        if (event == ChildProcess::Event::output) continue;
        hang_up();
        if (connection.is_local())
            return fail(ErrorKind::tool_failure, "warpbench-runner stopped answering and was ended");
        return fail(ErrorKind::connection_failed, "connection '{}' was lost: nothing came through it for {:g} s",
                    connection.name, std::chrono::duration<double>(silence).count());
    }
}

Error RunnerClient::explain_end() {
    const ExitStatus status = process_->finish();
    const std::string errors(trim(process_->standard_error()));
    Error error;
    if (choice_.connection.is_local()) {
        error = Error{ErrorKind::tool_failure, fmt::format("warpbench-runner {}", status.describe())};
        if (!errors.empty()) error.message += ": " + printable(errors);
    } else {
        error = explain_remote_end(choice_.connection, status, errors, is_greeted_);
    }
    hang_up();
    return error;
}

}  // namespace warpbench
