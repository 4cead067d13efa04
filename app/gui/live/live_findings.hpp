#pragma once

#include "live/live_profile.hpp"
#include "live/live_trace.hpp"

namespace warpbench::gui {

/// The findings of the inspected build, with those that its traces and a profile of it add.
class LiveFindings : public QObject {
    Q_OBJECT

public:
    struct Entry {
        Function function;
        Finding finding;

        bool operator==(const Entry&) const = default;
    };

    LiveFindings(const LaunchChoice& launch, const LiveInspection& inspections, const LiveTrace& trace,
                 const LiveProfile& profile);

    /// The findings of every function, the most important first.
    const std::vector<Entry>& entries() const { return entries_; }

signals:
    void changed();

private:
    void refresh();
    void addFindingsOf(const Function& function, const std::shared_ptr<const Inspection>& inspection,
                       const ProfiledKernel* profiled);

    const LaunchChoice& launch_;
    const LiveInspection& inspections_;
    const LiveTrace& trace_;
    const LiveProfile& profile_;
    std::vector<Entry> entries_;
};

}  // namespace warpbench::gui
