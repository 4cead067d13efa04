#pragma once

#include "injection/meeting_folder.hpp"
#include "support/without_exceptions.hpp"

#include <mutex>

namespace warpbench {

/// Gathers what this process has to tell the runner. Any thread may call it.
class Reporter {
public:
    explicit Reporter(MeetingFolder meeting) : meeting_(std::move(meeting)) {}

    const MeetingFolder& meeting() const { return meeting_; }

    /// Calls `change` with the next report.
    template <class Change>
    void note(const Change& change) {
        const std::scoped_lock lock(mutex_);
        change(next_);
        has_news_ = true;
    }
    void note_passed_over(const std::string& reason);
    /// Keeps the first error, and posts it at once.
    void note_error(Error error);
    /// Calls `work`, which returns a `Result`, and notes its failure. No exception may reach the driver or the program.
    template <class Work>
    void attempt(const Work& work) {
        if (const auto done = without_exceptions(work); !done) note_error(done.error());
    }
    /// A report that cannot be written, as on a full disk, goes with the next one.
    void post();

private:
    MeetingFolder meeting_;
    std::mutex mutex_;
    LibraryReport next_;
    bool has_news_ = false;
    bool has_had_an_error_ = false;
};

}  // namespace warpbench
