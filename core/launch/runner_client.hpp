#pragma once

#include "launch/remote_start.hpp"
#include "protocol/messages.hpp"

#include <optional>
#include <set>
#include <stop_token>

namespace warpbench {

/// The command that starts the warpbench-runner beside this program.
Command local_runner();

/// Talks to a runner, here or through a connection. It stays warm between calls and is replaced after anything goes
/// wrong in it. Use it from one thread that outlives it: the runner ends with the thread that started it.
class RunnerClient {
public:
    using EarlyReply = std::function<void(const MeasureReply&)>;

    explicit RunnerClient(Command command = local_runner()) : command_(std::move(command)) {}
    RunnerClient(const RunnerClient&) = delete;
    RunnerClient& operator=(const RunnerClient&) = delete;
    ~RunnerClient() { hang_up(); }

    void choose(const GpuChoice& choice);
    const GpuChoice& choice() const { return choice_; }
    /// Ends the runner, and so frees a scheduler's allocation. The next call starts another.
    void hang_up();

    /// Returns all the GPUs of the chosen machine.
    Result<std::vector<Gpu>> list(const std::stop_token& stop = {});
    /// Returns the chosen GPU.
    Result<Gpu> probe(const std::stop_token& stop = {});
    /// Times the request's kernels on the chosen GPU. It fills in the request's `gpu` and `files` itself.
    Result<MeasureReply> measure(MeasureRequest request, const std::stop_token& stop = {},
                                 const EarlyReply& early = {});

    /// Profiles a launch, and fills in the request as `measure` does. The stages are reported to `progress`.
    Result<ProfileReply> profile(ProfileRequest request, const std::stop_token& stop = {});

    /// Whether the runner that answered last takes a `ProfileBatch`.
    bool profiles_in_batches() const { return protocol_ >= protocol_for_profile_batches; }
    /// Profiles launches that need neither data files nor a capture, under one start of Nsight Compute.
    Result<ProfileBatchReply> profile_batch(ProfileBatch batch, const std::stop_token& stop = {});

    /// Runs a program on the chosen GPU's machine. `finish` ends the program early, and unlike `stop` keeps the answer.
    Result<ProgramReply> run_program(ProgramRequest request, const std::function<void(const ProgramOutput&)>& on_output,
                                     const std::stop_token& finish, const std::stop_token& stop = {});

    /// Copies a capture that the chosen machine keeps to a file here.
    Result<> fetch_capture(const std::string& id, const fs::path& path, const std::stop_token& stop = {});
    Result<> remove_capture(const std::string& id, const std::stop_token& stop = {});

    RunnerTimeouts timeouts;
    Progress progress;

private:
    /// Makes the message once it is known which runner gets it.
    using Request = std::function<Result<Message>()>;

    /// What a caller does with the messages that come before the answer.
    struct Listener {
        EarlyReply early{};
        std::function<void(const ProgramOutput&)> on_output{};
        /// This is set for a request whose answer is wanted even after a cancel. The token ends the wait for it.
        std::optional<std::stop_token> stop_after_cancel{};
    };

    template <class Reply>
    Result<Reply> call(const Request& request, const std::stop_token& stop, const Listener& listener);
    /// Sends a message that only a runner of `protocol_for_programs` knows.
    template <class Reply>
    Result<Reply> call_about_programs(const Message& message, const std::stop_token& stop, const Listener& listener);
    /// Sees to it that the runner can reach the memory of the request's capture, and sends that if need be.
    Result<> provide_capture(const MeasureRequest& request, const std::stop_token& stop);
    Result<> send_capture(const CaptureFile& file, const std::stop_token& stop);
    void tell_copying(std::string_view direction, std::uint64_t done, std::uint64_t all) const;
    Result<> connect(const std::stop_token& stop);
    Result<Message> exchange(const Request& request, const std::stop_token& stop, const Listener& listener);
    Result<Message> receive(const std::stop_token& stop, std::chrono::milliseconds silence);
    Error explain_end();
    Result<> attach_files(MeasureRequest& request);
    /// Asks the runner to cancel the request under way, and ends the runner if it does not do so in time.
    void cancel_request();

    Command command_;
    GpuChoice choice_;
    std::optional<ChildProcess> process_;
    bool is_greeted_ = false;
    int protocol_ = 0;
    bool has_responded_ = false;        ///< the runner has shown a sign of life since the last request was sent
    std::set<std::string> held_files_;  ///< the keys of the data files that the runner has from the last request
    std::string provided_capture_;      ///< the id of a capture that the runner is known to have
    std::vector<Gpu> gpus_;             ///< of this process's machine
};

}  // namespace warpbench
