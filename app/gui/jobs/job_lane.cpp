#include "jobs/job_lane.hpp"

#include <unistd.h>

#include <tuple>
#include <utility>

namespace warpbench::gui {

JobLane::JobLane(std::chrono::milliseconds grace, Urgency urgency)
    : grace_(grace), worker_([this, urgency](const std::stop_token& shutdown) {
          // On Linux this changes only the calling thread.
          std::ignore = ::nice(static_cast<int>(urgency));
          serve(shutdown);
      }) {
    graceTimer_.setSingleShot(true);
    connect(&graceTimer_, &QTimer::timeout, this, &JobLane::stopIfOverdue);
}

JobLane::~JobLane() {
    shutDown();
}

void JobLane::shutDown() {
    cancel();
    worker_.request_stop();
    if (worker_.joinable()) worker_.join();
}

void JobLane::enqueue(Job job) {
    {
        const std::scoped_lock lock(mutex_);
        waiting_ = std::move(job);
        waitingNumber_ = ++submitted_;
    }
    wake_.notify_one();
    stopIfOverdue();
}

void JobLane::stopIfOverdue() {
    const std::scoped_lock lock(mutex_);
    if (!waiting_) return;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(runningSince_ + grace_ - Clock::now());
    if (left.count() > 0) {
        graceTimer_.start(left);
    } else {
        running_.request_stop();
    }
}

void JobLane::cancel() {
    settled_ = submitted_;
    const std::scoped_lock lock(mutex_);
    waiting_ = nullptr;
    running_.request_stop();
}

void JobLane::serve(const std::stop_token& shutdown) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, shutdown, [this] { return waiting_ != nullptr; })) {
        const Job job = std::move(waiting_);
        waiting_ = nullptr;
        const quint64 number = waitingNumber_;
        running_ = std::stop_source();
        runningSince_ = Clock::now();
        const std::stop_token stop = running_.get_token();
        lock.unlock();

        Delivery delivery = job(stop);
        if (!stop.stop_requested()) {
            const auto deliver = [this, number, delivery = std::move(delivery)] {
                if (number <= settled_) return;
                settled_ = number;
                delivery();
            };
            QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
        }
        lock.lock();
    }
}

}  // namespace warpbench::gui
