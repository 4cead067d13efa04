#pragma once

#include "launch/runner_client.hpp"
#include "measure/kernel_to_time.hpp"
#include "stats/speed_ratio.hpp"

namespace warpbench {

/// The result of timing one kernel, or two against each other.
struct Timing {
    /// The samples of one cache state.
    struct Round {
        std::vector<Measurement> sides;
        std::optional<SpeedRatio> speed{};  ///< It is set for two sides, and ignores wrong results: see `verdict`.
    };

    std::vector<Round> rounds{};  ///< never empty
    std::vector<BufferDifference> b_against_a{};
    std::vector<std::vector<SavedBuffer>> saved{};  ///< The outputs of each side, if they were asked for.
    bool is_final = true;

    const std::vector<Measurement>& sides() const { return rounds.front().sides; }
    bool has_two_sides() const { return sides().size() == 2; }
    /// Whether B leaves more elements of a compared output unwritten than A does.
    bool b_skips_work() const;
    bool is_wrong() const;
    /// Whether there are two sides, and neither changes any buffer that could be compared.
    bool is_unchecked() const { return has_two_sides() && b_against_a.empty(); }
    /// Returns `inconclusive` if a result is wrong, so that a wrong kernel is never called faster or slower.
    SpeedVerdict verdict(const Round& round) const;
};

/// Returns the date and time as a measurement has them.
std::string utc_now();

struct TimingOptions {
    std::vector<CacheState> caches{CacheState::cold};
    int samples = 0;  ///< For a lone kernel. With 0, it takes as many as suit its length.
    std::chrono::duration<double> timeout = std::chrono::seconds(60);
    bool read_back = false;
    bool checks_only = false;  ///< For two sides, it takes one block of samples, which gives no verdict.
    /// Fills the random buffers with other values than the launch's. Expected files are then not compared.
    bool uses_second_seed = false;
    CompileOptions compile{};                ///< For the sources that an -rdc build is linked with.
    std::function<void(Timing)> on_early{};  ///< It gets what is known so far, on the calling thread.
};

/// Makes one kernel, or A and B, ready to run, and launches nothing. It starts the runner only if a launch needs the
/// GPU's SM count.
Result<std::vector<RunnableKernel>> prepare_timing(RunnerClient& runner, std::span<const KernelToTime> sides_to_time,
                                                   const TimingOptions& options, const std::stop_token& stop = {});

/// Times one kernel, or A against B. Wrong outputs are part of the result, and no failure.
Result<Timing> run_timing(RunnerClient& runner, std::span<const KernelToTime> sides_to_time,
                          const TimingOptions& options, const std::stop_token& stop = {});

/// Writes a side's outputs as LAUNCH.BUFFER.npy, and returns the paths. With two sides, the names are
/// LAUNCH.a.BUFFER.npy and LAUNCH.b.BUFFER.npy. It refuses to replace a file that one of `launches` reads.
Result<std::vector<fs::path>> save_outputs(const Timing& timing, std::size_t side, const fs::path& folder,
                                           std::span<const LaunchSpec> launches);

}  // namespace warpbench
