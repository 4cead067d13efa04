#pragma once

#include "support/without_exceptions.hpp"

#include <QObject>
#include <QTimer>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace warpbench::gui {

/// Returns the error of a job's result, for an object that keeps one to show.
template <class T>
std::optional<Error> errorOf(const Result<T>& result) {
    if (result) return std::nullopt;
    return result.error();
}

/// The niceness of a lane's thread, which the tools that it starts inherit. With few cores, the window's own thread
/// runs first, and then the provisional build, the whole build and the analysis. Larger steps would let the user's
/// other programs starve them.
enum class Urgency : std::uint8_t { normal = 0, first_paint = 3, build = 6, analysis = 9 };

/// One worker thread, with one job running and at most one waiting, which a newer job replaces. Results reach the
/// owner's thread in order, so an old one never replaces a newer one.
class JobLane : public QObject {
public:
    /// A newer job stops the running one only after that has run for `grace`. This suits jobs that are costly to
    /// interrupt.
    explicit JobLane(std::chrono::milliseconds grace = {}, Urgency urgency = Urgency::normal);
    explicit JobLane(Urgency urgency) : JobLane({}, urgency) {}
    ~JobLane() override;

    /// Calls `work(stop_token)` on the worker, then `done(result)` here, unless the job was stopped or replaced. The
    /// work returns a `Result`, so that an exception in it can reach `done` as an error and does not end the window.
    template <class Work, class Done>
    void submit(Work work, Done done) {
        enqueue([work = std::move(work), done = std::move(done)](const std::stop_token& stop) -> Delivery {
            auto result = std::make_shared<decltype(work(stop))>(without_exceptions([&] { return work(stop); }));
            return [done, result] { done(std::move(*result)); };
        });
    }

    /// Stops the running job and drops every result not yet delivered.
    void cancel();
    /// Cancels, and waits until the worker has ended. No later job will run.
    void shutDown();
    /// Whether a result is still to come. In the `done` of the last job, it is already false.
    bool isBusy() const { return settled_ != submitted_; }

private:
    using Clock = std::chrono::steady_clock;
    using Delivery = std::function<void()>;
    using Job = std::function<Delivery(const std::stop_token&)>;

    void enqueue(Job job);
    void stopIfOverdue();
    void serve(const std::stop_token& shutdown);

    const std::chrono::milliseconds grace_;
    QTimer graceTimer_;
    quint64 submitted_ = 0;  ///< The number of the newest job.
    quint64 settled_ = 0;    ///< The jobs up to this number have been delivered, replaced or cancelled.

    std::mutex mutex_;  ///< It guards the next four members.
    Job waiting_;
    quint64 waitingNumber_ = 0;
    std::stop_source running_;
    Clock::time_point runningSince_;

    std::condition_variable_any wake_;
    std::jthread worker_;
};

}  // namespace warpbench::gui
