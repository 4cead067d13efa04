#pragma once

#include "compare/comparison.hpp"
#include "compare/kernel_pairing.hpp"
#include "document/launch_choice.hpp"
#include "live/live_baseline.hpp"
#include "live/trace_order.hpp"

namespace warpbench::gui {

/// Compares the live build with the baseline whenever either changes, and then looks for the causes.
class LiveComparison : public QObject {
    Q_OBJECT

public:
    LiveComparison(const SourceFile& source, const LaunchChoice& launch, const LiveKernel& kernel,
                   const LiveInspection& inspections, const LiveBaseline& baseline);

    /// The live build is B, unless the sides are swapped.
    bool isSwapped() const { return swapped_; }
    void swapSides();

    /// The last comparison that was made. It is null when there is none, and then `error` may say why.
    const std::shared_ptr<const Comparison>& comparison() const { return comparison_; }
    const std::optional<Error>& error() const { return error_; }
    /// Which side of `comparison` is the live build. After a swap, it changes when the next comparison arrives.
    Side liveSide() const { return liveSide_; }
    /// The pair of the chosen kernel. It is null if that is on one side only.
    const KernelPair* pair() const;

    bool isComparing() const;
    bool isFindingCauses() const { return causeLane_.isBusy(); }
    const QString& causeProgress() const { return causeProgress_; }
    void findCauses();
    void cancelCauses();

signals:
    void changed();
    /// Only `isComparing`, `isFindingCauses` or the progress has changed.
    void stateChanged();

private:
    using Shapes = std::map<std::string, BlockShape>;

    /// What a comparison depends on.
    struct Inputs {
        std::shared_ptr<const Inspection> live;
        std::shared_ptr<const Inspection> baseline;
        Shapes liveShapes{};
        /// The blocks that another file's own launches give its kernels.
        Shapes baselineShapes{};
        /// The two kernels are set only where they are not to be paired by name.
        const Function* liveKernel = nullptr;
        const Function* baselineKernel = nullptr;
        Side liveSide = Side::b;
        std::vector<TraceOrder> liveTraces{};
        std::vector<TraceOrder> baselineTraces{};
        std::vector<FindingId> liveIgnoredRules{};
        std::vector<FindingId> baselineIgnoredRules{};
        std::string baselineText{};  ///< It names the baseline when the sides are two texts of one file.
        std::vector<std::string> caveats{};

        bool operator==(const Inputs&) const = default;
    };

    /// One side's traces from the last comparison. They are reused while its inspection and its orders stay the same.
    struct KeptTraces {
        std::shared_ptr<const Inspection> inspection;
        std::vector<TraceOrder> orders;
        KernelTraces traces;

        Result<KernelTraces> of(const std::shared_ptr<const Inspection>& wanted,
                                const std::vector<TraceOrder>& wantedOrders, const std::stop_token& stop);
    };

    /// The result is unset while there is nothing to compare yet.
    Result<std::optional<Inputs>> inputs() const;
    Result<PairingChoice> chosenKernels(const Build& baseline, const Build& live) const;
    Shapes ownShapesOfBaseline(const Inspection& baseline) const;
    std::string nameOfBaselineText() const;
    void orderTraces(Inputs& inputs) const;
    bool isOutOfStep(const Inputs& inputs) const;
    void refresh();
    void clear(const std::optional<Error>& error);
    void start(const Inputs& inputs);
    Result<Comparison> compareInputs(const Inputs& inputs, const std::stop_token& stop);

    const SourceFile& source_;
    const LaunchChoice& launch_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const LiveBaseline& baseline_;
    bool swapped_ = false;
    bool hadSecondConfig_ = false;
    Side liveSide_ = Side::b;
    std::optional<Inputs> started_;
    std::shared_ptr<const Comparison> comparison_;
    std::optional<Error> error_;
    QString causeProgress_;
    /// Only the jobs of `compareLane_` use these two, and it ends before they do.
    KeptTraces liveTraces_;
    KeptTraces baselineTraces_;
    JobLane compareLane_;
    JobLane causeLane_;
};

}  // namespace warpbench::gui
