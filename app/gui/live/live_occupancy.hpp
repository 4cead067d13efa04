#pragma once

#include "document/launch_choice.hpp"
#include "live/live_inspection.hpp"

namespace warpbench::gui {

/// The occupancy of the chosen kernel.
class LiveOccupancy : public QObject {
    Q_OBJECT

public:
    LiveOccupancy(const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
                  const LiveInspection& inspections);

    /// It is unset while the chosen function is no kernel.
    const std::optional<Result<Occupancy>>& current() const { return current_; }
    /// The same kernel's occupancy in the previous build, with today's blocks.
    const std::optional<Occupancy>& previous() const { return previous_; }
    /// Where the block size comes from. It is unset when the size is assumed.
    std::optional<BlockShape::Origin> blockOrigin() const { return origin_; }
    /// Why the launch could not be used, if it could not.
    const std::optional<Error>& launchError() const { return launchError_; }

signals:
    void changed();

private:
    void refresh();
    void workOut(const Function& kernel);

    const LaunchChoice& launch_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    std::optional<Result<Occupancy>> current_;
    std::optional<Occupancy> previous_;
    std::optional<BlockShape::Origin> origin_;
    std::optional<Error> launchError_;
};

}  // namespace warpbench::gui
