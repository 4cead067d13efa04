#pragma once

#include "document/live_baseline.hpp"
#include "document/live_reading.hpp"
#include "experiment/comparison.hpp"

namespace warpbench::gui {

/// Compares the live build with the baseline whenever either changes, and then looks for the causes.
class LiveComparison : public QObject {
    Q_OBJECT

public:
    LiveComparison(const LiveBuild& builds, const LiveReading& reading, const LiveBaseline& baseline);

    /// The live build is B, unless the sides are swapped.
    bool isSwapped() const { return swapped_; }
    void swapSides();

    /// The last one made; null when there is none, and then `error` may say why.
    const std::shared_ptr<const Comparison>& comparison() const { return comparison_; }
    const std::optional<Error>& error() const { return error_; }
    /// Which side of `comparison` is the live build.
    bool liveIsA() const { return liveIsA_; }
    /// That of the chosen kernel; null if it is on one side only.
    const KernelPair* pair() const;
    /// The baseline's side of `pair`.
    std::optional<Rival> rival() const;
    bool isComparing() const {
        return compareLane_.isBusy() || baseline_.isBuilding() || (baseline_.isSet() && builds_.isDisassembling());
    }

    bool isFindingCauses() const { return causeLane_.isBusy(); }
    const QString& causeProgress() const { return causeProgress_; }
    void findCauses();
    void cancelCauses();

signals:
    void changed();
    /// Only `isComparing`, `isFindingCauses` or the progress has changed.
    void stateChanged();

private:
    /// What a comparison depends on.
    struct Inputs {
        std::shared_ptr<const Inspection> live;
        std::shared_ptr<const Inspection> baseline;
        std::map<std::string, BlockShape> shapes{};
        const Function* liveKernel = nullptr;
        const Function* baselineKernel = nullptr;
        bool swapped = false;

        bool operator==(const Inputs&) const = default;
    };

    /// Unset while there is nothing to compare yet.
    Result<std::optional<Inputs>> inputs() const;
    void refresh();
    void start(const Inputs& inputs);

    const LiveBuild& builds_;
    const LiveReading& reading_;
    const LiveBaseline& baseline_;
    bool swapped_ = false;
    bool liveIsA_ = false;
    bool hasSecondConfig_ = false;
    std::optional<Inputs> started_;
    std::shared_ptr<const Comparison> comparison_;
    std::optional<Error> error_;
    QString causeProgress_;
    JobLane compareLane_;
    JobLane causeLane_;
};

}  // namespace warpbench::gui
