#pragma once

#include "analysis/pressure.hpp"
#include "live/live_inspection.hpp"

namespace warpbench::gui {

/// Counts the live registers of the function being looked at, in the background. nvdisasm can take minutes over it.
class LivePressure : public QObject {
    Q_OBJECT

public:
    /// Longer code is counted only when the user asks.
    static constexpr std::size_t longestUnasked = 20'000;

    LivePressure(const LiveKernel& kernel, const LiveInspection& inspections);

    bool isEnabled() const { return enabled_; }
    void setEnabled(bool enabled);
    void count();
    void cancel();

    bool isCounting() const { return lane_.isBusy(); }
    /// There is code whose count is neither known nor under way.
    bool awaitsRequest() const { return enabled_ && code_ != nullptr && !isCounting() && !of(code_); }
    const std::optional<Error>& error() const { return error_; }
    /// Returns null until the count is known.
    std::shared_ptr<const Pressure> of(const SassCode* code) const;

signals:
    void changed();

private:
    void follow();

    const LiveInspection& inspections_;
    bool enabled_ = true;
    std::shared_ptr<const Inspection> inspection_;
    const SassCode* code_ = nullptr;
    std::map<const SassCode*, std::shared_ptr<const Pressure>> known_;  ///< The keys point into `inspection_`.
    std::optional<Error> error_;
    JobLane lane_{Urgency::analysis};
};

}  // namespace warpbench::gui
