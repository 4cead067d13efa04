#include "capture/capture_store.hpp"
#include "gpu/session.hpp"
#include "gpu/swap_trial.hpp"
#include "printed_text.hpp"
#include "profiler/profile_run.hpp"
#include "program_answer.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "watchdog.hpp"

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string_view>

namespace warpbench {
namespace {

/// Buffers are freed after this idle time, since other programs may need the GPU's memory more than the next edit.
constexpr auto keep_buffers_for = std::chrono::minutes(1);
constexpr std::size_t most_printed_with_a_fault = 1000;

class RequestListener : public MeasureListener {
public:
    RequestListener(Channel& channel, Watchdog& watchdog, double timeout_s)
        : channel_(channel), watchdog_(watchdog), timeout_s_(timeout_s) {}

    std::string take_printed() override { return printed_.take(); }
    /// The only message that may come during a request is a `Cancel`.
    bool is_cancelled() override { return channel_.has_input(); }
    void start_stage(std::string if_late) override { watchdog_.limit_to(timeout_s_, std::move(if_late)); }
    void send_early(const MeasureReply& reply) override { channel_.send(reply); }

private:
    Channel& channel_;
    Watchdog& watchdog_;
    double timeout_s_;
    PrintedText printed_;
};

template <class Reply>
Message as_message(Result<Reply> reply) {
    if (!reply) return reply.error();
    return std::move(*reply);
}

Message answer_probe(Session& session, Watchdog& watchdog) {
    watchdog.limit_to(MeasureRequest().timeout_s, "the driver does not answer");
    return as_message(session.probe());
}

Result<ProfileBatchReply> take_profiles(ProfileBatch batch, Session& session, Channel& channel) {
    session.leave();
    const ProfileObserver observer{.on_stage = [&channel](const Stage& stage) { channel.send(stage); },
                                   .is_cancelled = [&channel] { return channel.has_input(); }};
    return run_under_ncu(std::move(batch), real_path("/proc/self/exe"), observer);
}

Message answer_profile(ProfileRequest request, Session& session, Channel& channel) {
    ProfileBatch batch;
    batch.requests.push_back(std::move(request));
    auto taken = take_profiles(std::move(batch), session, channel);
    if (!taken) return taken.error();
    return std::move(taken->replies.front());
}

Message answer_launch(LaunchRequest request, Session& session) {
    const auto launched = session.launch_once(std::move(request.run));
    if (!launched) return launched.error();
    return Launched{};
}

Message answer_measure(MeasureRequest request, Session& session, Channel& channel, Watchdog& watchdog) {
    RequestListener listener(channel, watchdog, request.timeout_s);
    listener.start_stage("the GPU did not get as far as the first launch");
    auto reply = session.measure(std::move(request), listener);
    if (reply) return std::move(*reply);
    // A failed assert explains itself only through what was printed.
    const std::string printed = listener.take_printed().substr(0, most_printed_with_a_fault);
    if (reply.error().kind == ErrorKind::kernel_fault && !trim(printed).empty())
        reply.error().message += fmt::format(". It printed:\n{}", printable(trim(printed)));
    return reply.error();
}

Message answer(Message request, Session& session, Channel& channel, Watchdog& watchdog) {
    if (std::holds_alternative<ProbeRequest>(request)) return answer_probe(session, watchdog);
    if (auto* profile = std::get_if<ProfileRequest>(&request))
        return answer_profile(std::move(*profile), session, channel);
    if (auto* batch = std::get_if<ProfileBatch>(&request))
        return as_message(take_profiles(std::move(*batch), session, channel));
    if (auto* launch = std::get_if<LaunchRequest>(&request)) return answer_launch(std::move(*launch), session);
    if (auto* measure = std::get_if<MeasureRequest>(&request))
        return answer_measure(std::move(*measure), session, channel, watchdog);
    if (auto* program = std::get_if<ProgramRequest>(&request))
        return as_message(run_program(std::move(*program), session, channel));
    if (const auto* find = std::get_if<FindCapture>(&request)) return as_message(find_capture(*find));
    if (const auto* write = std::get_if<WriteCapture>(&request)) return as_message(write_capture(*write));
    if (const auto* remove = std::get_if<RemoveCapture>(&request)) return as_message(remove_capture(*remove));
    if (const auto* read = std::get_if<ReadCapture>(&request)) return as_message(read_capture(*read));
    return Error{ErrorKind::tool_failure, "warpbench-runner got a message that is not a request"};
}

/// Answers requests until the input closes, and returns the exit status.
int serve() {
    constexpr std::chrono::milliseconds for_ever{-1};
    Channel channel;
    Session session;
    channel.send(Hello{});
    for (;;) {
        if (!channel.has_input(keep_buffers_for)) session.rest();
        // The wait comes before the watchdog starts, so that an idle runner sends no heartbeats.
        channel.has_input(for_ever);
        std::optional<Watchdog> watchdog(std::in_place, channel);
        auto request = channel.receive();
        if (!request) {
            channel.send(request.error());
            return 2;
        }
        std::optional<Message>& message = *request;
        if (!message) return 0;
        if (std::holds_alternative<Cancel>(*message)) continue;
        const Message reply = answer(std::move(*message), session, channel, *watchdog);
        // Encoding a large reply takes a while too, so only the time limit is lifted, and the heartbeats go on.
        watchdog->limit_to(std::numeric_limits<double>::infinity(), "");
        const auto* error = std::get_if<Error>(&reply);
        const bool is_last = error != nullptr && ends_the_runner(error->kind);
        if (is_last) watchdog.reset();
        channel.send(reply);
        // No destructors run, because a faulted driver may not survive being tidied up.
        if (is_last) std::_Exit(restart_status);
    }
}

}  // namespace
}  // namespace warpbench

int main(int argc, char** argv) try {
    const std::string_view option = argc > 1 ? argv[1] : "";
    if (option == warpbench::swap_trial_option) {
        const auto swapped = warpbench::launch_swap_trial();
        if (!swapped) std::puts(swapped.error().message.c_str());
        return swapped ? 0 : 1;
    }
    if (argc > 1 || ::isatty(STDIN_FILENO) == 1) {
        std::printf("warpbench-runner %s, protocol %d\nWarpbench starts this program itself to launch kernels.\n",
                    WARPBENCH_VERSION, warpbench::protocol_version);
        return option == "--version" || option == "--help" ? 0 : 2;
    }
    return warpbench::serve();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 4;
}
