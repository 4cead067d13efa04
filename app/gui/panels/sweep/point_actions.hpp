#pragma once

#include "report/sweep/sweep_rows.hpp"

namespace warpbench::gui {

class ConfigChoice;
class KernelChoice;
class LaunchChoice;
class LiveBaseline;
class LiveBuild;
class LiveComparison;
class LiveSweep;
class Machine;
class SourceFile;
struct SecondConfig;

/// Puts the points of a sweep into the window, by making the same choices that the user would.
class PointActions {
public:
    struct Sources {
        SourceFile& source;
        const Machine& machine;
        ConfigChoice& config;
        KernelChoice& kernelChoice;
        LaunchChoice& launch;
        const LiveBuild& builds;
        LiveBaseline& baseline;
        LiveComparison& comparison;
        LiveSweep& sweep;
    };

    explicit PointActions(const Sources& sources);

    /// Makes the point's build the live one.
    Result<> open(const SweepRow& row);
    /// Opens `b`, with `a` as its baseline.
    Result<> compare(const SweepRow& a, const SweepRow& b);

private:
    Result<SecondConfig> configOf(const SweepRow& row) const;
    /// Lays the point's parameters over those that the user has typed.
    void applyParameters(const SweepRow& row);
    /// Adds the point's kernel to the live build, if it is an instance that only the sweep has compiled.
    void instantiate(const SweepRow& row);

    SourceFile& source_;
    const Machine& machine_;
    ConfigChoice& config_;
    KernelChoice& kernelChoice_;
    LaunchChoice& launch_;
    const LiveBuild& builds_;
    LiveBaseline& baseline_;
    LiveComparison& comparison_;
    LiveSweep& sweep_;
};

}  // namespace warpbench::gui
