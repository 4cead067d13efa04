#pragma once

#include "live/live_provisional.hpp"
#include "live/trace_order.hpp"

namespace warpbench::gui {

/// Traces the kernels of the inspected build in the background, the chosen one first.
class LiveTrace : public QObject {
    Q_OBJECT

public:
    LiveTrace(const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
              const LiveInspection& inspections, const LiveProvisional& provisional);

    /// A kernel's last trace, which is of an earlier build or launch until the next arrives. It is null before the
    /// first.
    const KernelTrace* of(const Function& kernel) const;
    /// The same for the chosen kernel, or for the kernel that holds the chosen copy of a device function.
    const KernelTrace* ofChosen() const;
    /// The trace that `ofChosen` holds. It is null if `ofChosen` is null or holds an error.
    std::shared_ptr<const TracedKernel> chosen() const;
    /// Whether `ofChosen` is of other code or another launch than the user has now.
    bool isStale() const;
    /// The chosen kernel's trace is of a provisional build.
    bool isProvisional() const;
    /// The chosen kernel's trace in the previous build. It is null if there is none with the current choice of launch.
    const TracedKernel* previous() const;

    bool isTracing() const { return lane_.isBusy(); }

signals:
    void changed();

private:
    void follow();
    void takeInspection();
    void takeOrders();
    void traceNext();
    std::string chosenName() const;
    const KernelTrace* named(const std::string& stableName) const;

    const LaunchChoice& launch_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const LiveProvisional& provisional_;
    std::shared_ptr<const Inspection> inspection_;
    std::vector<TraceOrder> orders_;  ///< There is one for each kernel of `inspection_`.
    KernelTraces current_;            ///< These were made for `orders_`.
    KernelTraces stale_;              ///< These stand in for what `current_` still lacks.
    KernelTraces previous_;
    JobLane lane_{Urgency::analysis};
};

}  // namespace warpbench::gui
