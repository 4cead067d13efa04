#pragma once

#include "live/build_history.hpp"
#include "live/live_inspection.hpp"
#include "live/trace_order.hpp"

namespace warpbench::gui {

/// Builds, inspects and traces the chosen kernel by itself after each edit, which takes much less time than the whole
/// source does. Each result stands in until the whole build has its own. The results are for showing only, and must be
/// marked as provisional: whatever times, compares or stores a build takes it from `LiveBuild`.
class LiveProvisional : public QObject {
    Q_OBJECT

public:
    struct Kernel {
        std::uint64_t number = 0;  ///< The number of the attempt of `LiveBuild` that will confirm this kernel.
        Toolkit toolkit;
        std::shared_ptr<const Build> build;
        std::shared_ptr<const PtxProgram> ptx;
        const Function* function = nullptr;  ///< It points into `build`.
        std::string codeHash;
    };
    struct Inspected {
        std::shared_ptr<const Kernel> kernel;
        std::shared_ptr<const Inspection> inspection;
    };
    struct Traced {
        std::shared_ptr<const Kernel> kernel;
        KernelTrace trace;
    };

    LiveProvisional(const ConfigChoice& config, const Machine& machine, const LaunchChoice& launch,
                    const LiveBuild& builds, const LiveKernel& kernel, const BuildHistory& history,
                    const LiveInspection& inspections);

    /// The chosen kernel, built from a text that is newer than the shown build's, or null.
    const Kernel* kernel() const;
    /// The same kernel in the build that its changes are counted from, or null.
    const Function* previousFunction() const;
    /// Its SASS and findings, while they are newer than the current inspection, or else null.
    const Inspected* inspected() const;
    /// Its last trace, or null. `LiveTrace` knows whether it has a newer one.
    const Traced* traced() const { return traced_ ? &*traced_ : nullptr; }

    bool isPreparing() const { return prepareLane_.isBusy(); }
    bool isBusy() const { return compileLane_.isBusy() || inspectLane_.isBusy() || traceLane_.isBusy(); }

signals:
    void kernelChanged();
    void inspectedChanged();
    void tracedChanged();

private:
    void compile();
    void take(const std::shared_ptr<const Kernel>& made, bool hasShownCode);
    void inspect();
    void trace(const Inspected& inspected);
    void followBuild();
    void followInspection();
    void followChoice();
    void clear();
    void dropTrace();
    bool isWorthwhile() const;

    const ConfigChoice& config_;
    const Machine& machine_;
    const LaunchChoice& launch_;
    const LiveBuild& builds_;
    const LiveKernel& chosen_;
    const BuildHistory& history_;
    const LiveInspection& inspections_;
    /// The stable name of the kernel that the results below belong to.
    std::string subject_;
    std::shared_ptr<const Kernel> kernel_;
    std::optional<Inspected> inspected_;
    std::optional<Traced> traced_;
    /// The parked tools that have been prepared for provisional builds of this source.
    std::weak_ptr<ParkedTools> preparedTools_;
    LiveLanes compileLane_{Urgency::first_paint};
    JobLane inspectLane_{Urgency::first_paint};
    JobLane traceLane_{Urgency::first_paint};
    JobLane prepareLane_{Urgency::first_paint};
};

}  // namespace warpbench::gui
