#pragma once

#include "jobs/job_lane.hpp"

namespace warpbench::gui {

/// A pair of lanes for work that follows typing. The newest job always starts at once, and one older job may finish
/// beside it, so that steady typing cannot starve the panels. An older result never follows a newer one.
class LiveLanes {
public:
    explicit LiveLanes(Urgency urgency = Urgency::normal) : patient_(urgency), newest_(urgency) {}

    /// Takes the same arguments as `JobLane::submit`.
    template <class Work, class Done>
    void submit(Work work, Done done) {
        if (!patient_.isBusy()) {
            newest_.cancel();
            patient_.submit(std::move(work), std::move(done));
            return;
        }
        newest_.submit(std::move(work), [this, done = std::move(done)](const auto& result) {
            patient_.cancel();
            done(result);
        });
    }

    void cancel() {
        patient_.cancel();
        newest_.cancel();
    }
    bool isBusy() const { return patient_.isBusy() || newest_.isBusy(); }

private:
    JobLane patient_;  ///< Its job is stopped only by a newer result.
    JobLane newest_;
};

}  // namespace warpbench::gui
