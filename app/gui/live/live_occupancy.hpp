#pragma once

#include "document/launch_choice.hpp"
#include "live/live_inspection.hpp"

namespace warpbench::gui {

/// The blocks for which a kernel's occupancy is worked out.
struct OccupancyBlocks {
    BlockShape shape{assumed_block_threads};
    bool isAssumed = true;
    /// Why the launch could not be used, if it could not.
    std::optional<Error> launchError{};

    /// Says where the block size comes from.
    QString originText() const;
};

/// The occupancy of the chosen kernel.
class LiveOccupancy : public QObject {
    Q_OBJECT

public:
    LiveOccupancy(const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
                  const LiveInspection& inspections);

    /// It is unset while the chosen function is no kernel.
    const std::optional<Result<Occupancy>>& current() const { return current_; }
    /// The same kernel's occupancy in the previous build, with the current blocks.
    const std::optional<Occupancy>& previous() const { return previous_; }
    const OccupancyBlocks& blocks() const { return blocks_; }
    /// Where the block size comes from. It is unset when the size is assumed.
    std::optional<BlockShape::Origin> blockOrigin() const;

    /// Works out the blocks of any kernel of the shown build, as they would be if it were chosen.
    OccupancyBlocks blocksOf(const Function& kernel) const;
    OccupancyBlocks blocksOf(const Function& kernel, const Build& build, const PtxProgram& ptx) const;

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
    OccupancyBlocks blocks_;
};

}  // namespace warpbench::gui
