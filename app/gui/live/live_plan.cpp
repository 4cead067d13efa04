#include "live/live_plan.hpp"

namespace warpbench::gui {

bool BaselineKernel::operator==(const BaselineKernel& other) const {
    if (side != other.side || kernel.name != other.kernel.name || project != other.project) return false;
    return build->has_the_code_of(*other.build);
}

LivePlan::LivePlan(const SourceFile& source, const LaunchChoice& launch, const LiveBuild& builds,
                   const LiveKernel& kernel, const LiveBaseline& baseline, const LiveComparison& comparison)
    : source_(source), launch_(launch), builds_(builds), kernel_(kernel), baseline_(baseline), comparison_(comparison) {
    connect(&comparison, &LiveComparison::changed, this, &LivePlan::followComparison);
    connect(&comparison, &LiveComparison::stateChanged, this, &LivePlan::followComparison);
    connect(&kernel, &LiveKernel::changed, this, &LivePlan::becameDue);
    connect(&launch, &LaunchChoice::launchPicked, this, &LivePlan::becameDue);
    connect(&kernel, &LiveKernel::changed, this, &LivePlan::changed);
    connect(&launch, &LaunchChoice::changed, this, &LivePlan::changed);
    connect(&builds, &LiveBuild::finished, this, &LivePlan::changed);
}

void LivePlan::followComparison() {
    const bool wasComparing = isComparing_;
    isComparing_ = comparison_.isComparing();
    if (isComparing_) {
        if (hasItsKernels()) emit changed();
        return;
    }

    pairedKernel_ = kernel_.kernel() != nullptr ? kernel_.kernel()->name : "";
    auto now = kernelOfComparison();
    if (now != baselineKernel_) {
        baselineKernel_ = std::move(now);
        emit becameDue();
        emit changed();
    } else if (wasComparing) {
        emit changed();
    }
}

bool LivePlan::hasItsKernels() const {
    if (isSettled()) return true;
    if (builds_.isBuilding() || baseline_.isBuilding() || !baselineKernel_) return false;
    // Another kernel of the same file is rebuilt with the live one, and its build does not say which kernel it is. So
    // the tests below cannot show that this baseline is unchanged.
    if (std::holds_alternative<AnotherKernel>(baseline_.choice())) return false;

    const auto inspection = baseline_.inspection();
    const bool isSameBaseline =
        inspection && inspection->build == baselineKernel_->build && baseline_.project() == baselineKernel_->project;
    const bool isSameSide = baselineKernel_->side == (comparison_.isSwapped() ? Side::b : Side::a);
    return isSameBaseline && isSameSide && kernel_.kernel() != nullptr && kernel_.kernel()->name == pairedKernel_;
}

std::optional<BaselineKernel> LivePlan::kernelOfComparison() const {
    const KernelPair* pair = comparison_.pair();
    if (pair == nullptr) return std::nullopt;

    const Side side = other_than(comparison_.liveSide());
    const Inspection& inspection = comparison_.comparison()->of(side).inspection;
    return BaselineKernel{inspection.toolkit, inspection.build, pair->of(side).kernel, side, baseline_.project()};
}

std::optional<KernelInProject> LivePlan::liveSide() const {
    if (kernel_.kernel() == nullptr) return std::nullopt;
    return KernelInProject{builds_.toolkit(), builds_.shown(), *kernel_.kernel(), source_.project()};
}

std::optional<KernelInProject> LivePlan::baselineSide() const {
    if (!baselineKernel_) return std::nullopt;
    const BaselineKernel& other = *baselineKernel_;
    return KernelInProject{other.toolkit, other.build, other.kernel,
                           other.project ? *other.project : source_.project()};
}

std::vector<LaunchSpec> LivePlan::launches() const {
    const auto live = liveSide();
    if (!live) return {};
    auto own = launches_of(live->project.launches, live->kernel);
    const auto baseline = baselineSide();
    if (!own.empty() || !baseline) return own;
    return launches_of(baseline->project.launches, baseline->kernel);
}

std::optional<LaunchSpec> LivePlan::launch() const {
    const auto live = liveSide();
    if (!live) return std::nullopt;
    return leading_launch(*live, baselineSide(), launch_.wish());
}

Result<std::optional<TimingPlan>> LivePlan::plan() const {
    const auto leading = launch();
    if (!leading) return std::nullopt;
    return plan_timing(*liveSide(), baselineSide(), {*leading}, launch_.assignments(), "the baseline");
}

}  // namespace warpbench::gui
