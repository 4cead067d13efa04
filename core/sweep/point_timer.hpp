#pragma once

#include "measure/timing.hpp"
#include "sweep/built_point.hpp"

namespace warpbench {

struct SweepOptions {
    TimingOptions timing{};  ///< Its `compile` options also apply to the builds of the points.
    /// Puts the launch and the warnings of a timing into words. It is passed in, because report/ is a higher layer.
    std::function<void(const Timing&, SweptTime&)> describe{};
};

/// Labels the point `at` by what sets it apart from `other`.
std::string label_against(const Coordinates& at, const Coordinates& other);

/// Times the points of a sweep on one GPU after another, and checks their outputs against each other.
class PointTimer {
public:
    /// Which point's outputs the others must match.
    enum class Reference : std::uint8_t {
        /// The first point with the same parameters and types. A later one that writes more of its outputs replaces it.
        of_each_group,
        /// The first point of all. A search uses this to compare every point with its start.
        first_point,
    };

    /// The arguments must outlive it.
    PointTimer(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
               Reference reference, const std::stop_token& stop);

    /// An empty name means the job's own GPU.
    const Result<Gpu>& use_gpu(const std::string& name);
    std::string gpu_name(const Coordinates& at) const;

    /// Gives a point its time, or the reason why it has none. A point that has already failed is left as it is.
    /// With `hopeless_above_us`, a few samples are taken first. No more follow if they all take longer than that, or
    /// if the point's outputs are in doubt.
    void time(BuiltPoint& built, std::optional<double> hopeless_above_us = std::nullopt);

private:
    struct TimedPoint {
        Coordinates at;
        KernelToTime kernel;
        std::uint64_t digest = 0;
        std::uint64_t unwritten = 0;
    };

    Result<> add_time(SweepPoint& point, const KernelToTime& kernel, int samples);
    Coordinates group_of(const TimedPoint& point) const;
    Result<> check_against_reference(const TimedPoint& point, SweptTime& time);

    const SweepJob& job_;
    const SweepPlan& plan_;
    RunnerClient& runner_;
    const SweepOptions& options_;
    const Reference reference_;
    const std::stop_token& stop_;
    Result<Gpu> gpu_ = fail(ErrorKind::missing_gpu, "no GPU has been chosen");
    std::map<Coordinates, TimedPoint> references_;
    /// The digest of the current point's outputs, once they have matched the reference's. A point may be run twice,
    /// and this saves comparing the same outputs again.
    std::optional<std::uint64_t> last_match_;
};

}  // namespace warpbench
