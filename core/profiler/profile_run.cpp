#include "profiler/profile_run.hpp"

#include "profiler/ncu.hpp"
#include "support/in_order.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

#include <csignal>

namespace warpbench {
namespace {

/// Runs the ncu commands of a batch. The time limit is for each launch, and for each page that is printed.
class NcuRun {
public:
    NcuRun(double timeout_s, const ProfileObserver& observer) : timeout_s_(timeout_s), observer_(observer) {}

    void tell(const std::string& text) {
        if (text == told_) return;
        told_ = text;
        observer_.on_stage({text});
    }

    /// Succeeds if every launch ran, even if ncu could not profile it.
    Result<> launch(const Command& command, std::span<const LaunchRequest> requests) {
        said_.clear();
        WB_TRY(ncu, ChildProcess::start(command));
        ncu.send(encode(requests.front()));
        std::size_t made = 0;
        Clock::time_point start = Clock::now();
        std::optional<Result<>> outcome;
        const auto ended = follow(ncu, start, [&] {
            // Once the outcome is known, no more answers are read.
            const auto answer = outcome ? std::nullopt : answer_in(ncu.standard_output());
            if (answer) {
                ++made;
                if (answer->has_value() && made < requests.size()) {
                    start = Clock::now();
                    ncu.send(encode(requests[made]));
                } else {
                    outcome = answer;
                    // The second runner ends when its input does.
                    ncu.close_input();
                }
            }
            keep_messages(ncu.standard_error());
            if (requests.size() > 1) {
                tell(fmt::format("Collecting counters, {} of {} launches done", made, requests.size()));
            } else if (const auto percent = percent_done(said_)) {
                tell(fmt::format("Collecting counters, {}%", *percent));
            }
        });
        WB_CHECK(ended);
        if (outcome) return *outcome;
        // If the second runner could not start, only the loader has said why.
        const CommandResult result{.status = *ended, .output = "", .errors = said_};
        return fail(ErrorKind::tool_failure, "the kernel was not launched: ncu {}", result.describe());
    }

    Result<std::string> output_of(const Command& command) const {
        WB_TRY(ncu, ChildProcess::start(command));
        ncu.close_input();
        const auto is_too_long = [&ncu] { return ncu.standard_output().size() > RunOptions().max_output; };
        WB_TRY(status, follow(ncu, Clock::now(), [&] {
                   if (is_too_long()) ncu.signal_group(SIGKILL);
               }));
        if (is_too_long())
            return fail(ErrorKind::tool_failure, "ncu's report is longer than the limit of {} MiB",
                        RunOptions().max_output / mebibyte);
        if (status.ok()) return std::move(ncu.standard_output());
        const CommandResult result{.status = status, .output = ncu.standard_output(), .errors = ncu.standard_error()};
        return fail(ErrorKind::tool_failure, "ncu cannot print its report: it {}", result.describe());
    }

    const std::string& said() const { return said_; }

private:
    /// Waits for the child to end, and calls `look` each time that it may have printed something. The time
    /// limit counts from `start`, which `look` may move.
    Result<ExitStatus> follow(ChildProcess& child, const Clock::time_point& start,
                              const std::function<void()>& look) const {
        for (;;) {
            const auto event = child.wait(Clock::now() + std::chrono::milliseconds(20), {});
            look();
            if (event == ChildProcess::Event::exited) return child.finish();
            const bool is_late = Clock::now() - start > std::chrono::duration<double>(timeout_s_);
            if (!is_late && !observer_.is_cancelled()) continue;
            child.signal_group(SIGTERM);
            child.dismiss(std::chrono::milliseconds(300));
            if (!is_late) return cancelled();
            return fail(ErrorKind::kernel_timeout,
                        "the profile was stopped at its time limit of {:g} s. ncu repeats the launch about 20 times, "
                        "some of them far slower: make the launch smaller, or allow more time",
                        timeout_s_);
        }
    }

    /// Consumes the second runner's messages up to its answer. Returns nothing while that has not come.
    static std::optional<Result<>> answer_in(std::string& output) {
        for (;;) {
            const auto message = take_message(output);
            if (!message) {
                // A script that stands in for ncu may print something first.
                if (!contains(output, "\n")) return std::nullopt;
                output.erase(0, output.find('\n'));
            } else if (!*message) {
                return std::nullopt;
            } else if (const auto* error = std::get_if<Error>(&**message)) {
                return fail(*error);
            } else if (std::holds_alternative<Launched>(**message)) {
                return Result<>();
            }
        }
    }

    /// Keeps the start and the end of ncu's messages. What the kernel prints comes the same way, and has no bound.
    void keep_messages(std::string& errors) {
        constexpr std::size_t half = 32768;
        said_ += errors;
        errors.clear();
        if (said_.size() > 2 * half) said_.erase(half, said_.size() - (2 * half));
    }

    double timeout_s_;
    const ProfileObserver& observer_;
    std::string told_;
    std::string said_;
};

}  // namespace

Result<ProfileBatchReply> run_under_ncu(ProfileBatch batch, const fs::path& runner, const ProfileObserver& observer) {
    const auto has_one_side = [](const ProfileRequest& request) { return request.run.sides.size() == 1; };
    if (batch.requests.empty() || !std::ranges::all_of(batch.requests, has_one_side))
        return fail(ErrorKind::tool_failure, "a profile needs exactly one launch");
    const ProfileRequest& first = batch.requests.front();
    NcuRun run(first.run.timeout_s, observer);
    run.tell("Starting Nsight Compute");
    WB_TRY(ncu, Ncu::find(first.toolkit_folder));
    WB_TRY(scratch, ScratchFolder::create());
    const fs::path& folder = scratch.path();
    std::vector<std::string> kernels;
    std::vector<LaunchRequest> launches;
    for (ProfileRequest& request : batch.requests) {
        kernels.push_back(request.run.sides.front().launch.kernel);
        launches.push_back({std::move(request.run)});
    }
    const auto launch_with = [&](Ncu::Roofs roofs) {
        return run.launch(ncu.profile(runner, kernels, sampling_exponent(first.expected_us), roofs, folder), launches);
    };
    auto launched = launch_with(Ncu::Roofs::all);
    // An ncu that knows none of the counters for the extra roofs gives up, though it can make the rest of the profile.
    if (contains(run.said(), "Failed to find metric regex:")) launched = launch_with(Ncu::Roofs::basic);
    const bool was_stopped = !launched && (launched.error().kind == ErrorKind::cancelled ||
                                           launched.error().kind == ErrorKind::kernel_timeout);
    auto report = read_file(Ncu::report_in(folder));
    // When ncu refuses, the launch may fail too, for no fault of the kernel's.
    if (!was_stopped && (!launched || !report)) {
        if (const auto refusal = explain_refusal(run.said())) return fail(*refusal);
    }
    WB_CHECK(launched);
    if (!report) return fail(ErrorKind::tool_failure, "ncu made no report. It said: {}", printable(trim(run.said())));

    run.tell("Reading the report");
    // Each launch is printed by itself, as the source page of several does not say where one launch ends.
    const auto print = [&](std::size_t launch) -> Result<ProfileReply> {
        WB_TRY(raw, run.output_of(ncu.print_raw_page(folder, launch)));
        WB_TRY(source, run.output_of(ncu.print_source_page(folder, launch)));
        return ProfileReply{ncu.version(), "", std::move(raw), std::move(source)};
    };
    ProfileBatchReply printed;
    WB_CHECK(work_in_order(launches.size(), print, [&printed](std::size_t /*launch*/, ProfileReply& reply) {
        printed.replies.push_back(std::move(reply));
        return Result<>();
    }));
    if (launches.size() == 1) printed.replies.front().report = std::move(*report);
    return printed;
}

}  // namespace warpbench
