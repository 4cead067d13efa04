#pragma once

#include "live/live_comparison.hpp"
#include "measure/timing_plan.hpp"

namespace warpbench::gui {

/// The baseline's kernel that the chosen one is timed against.
struct BaselineKernel {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    Function kernel;
    Side side = Side::a;
    /// The project of another file. It is null when the open file's project applies.
    std::shared_ptr<const Project> project{};

    /// Two builds count as equal when their code is.
    bool operator==(const BaselineKernel& other) const;
};

/// What a run or a profile would launch now: the chosen kernel, and the baseline's if there is one.
class LivePlan : public QObject {
    Q_OBJECT

public:
    LivePlan(const SourceFile& source, const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
             const LiveBaseline& baseline, const LiveComparison& comparison);

    /// Whether no build or comparison is under way.
    bool isSettled() const { return !builds_.isBuilding() && !isComparing_; }
    /// Whether the live kernel and the baseline's are both known. A run waits for this, so that what was just typed is
    /// what runs. It can be true while a comparison is under way, if the chosen kernel, the baseline and the sides are
    /// the same as in the last comparison.
    bool hasItsKernels() const;
    /// While a comparison is under way, this stays as it was.
    const std::optional<BaselineKernel>& baselineKernel() const { return baselineKernel_; }

    /// The launches of the chosen kernel, or if it has none those of the baseline's.
    std::vector<LaunchSpec> launches() const;
    /// The one of them that is in use.
    std::optional<LaunchSpec> launch() const;
    /// The chosen kernel is the plan's first. The result is unset when there is no launch.
    Result<std::optional<TimingPlan>> plan() const;

signals:
    /// Anything that the plan or `isSettled` depends on may have changed.
    void changed();
    /// There is a new build, kernel, launch or baseline, so an automatic run is due. Typing a parameter is not such a
    /// change, because half a number must not be run.
    void becameDue();

private:
    void followComparison();
    std::optional<BaselineKernel> kernelOfComparison() const;
    std::optional<KernelInProject> liveSide() const;
    std::optional<KernelInProject> baselineSide() const;

    const SourceFile& source_;
    const LaunchChoice& launch_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveBaseline& baseline_;
    const LiveComparison& comparison_;
    std::optional<BaselineKernel> baselineKernel_;
    /// The name of the live kernel that `baselineKernel_` was paired with.
    std::string pairedKernel_;
    bool isComparing_ = false;
};

}  // namespace warpbench::gui
