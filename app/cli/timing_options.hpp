#pragma once

#include "console.hpp"

namespace warpbench::cli {

std::chrono::milliseconds from_seconds(double seconds);

/// Which GPU, and how long to wait for it. Empty or 0 means not given.
struct GpuOptions {
    std::string name;
    double wait_s = 0;

    Result<> apply_to(RunnerClient& runner) const;
};

/// The options of `run` and of `compare --run`.
struct TimingChoices {
    std::string launch{};
    std::string l2 = "cold";
    std::string save_outputs{};
    std::optional<double> absolute_tolerance{};
    std::optional<double> relative_tolerance{};
    std::optional<std::uint64_t> ulps{};

    TimingOptions timing_options(double timeout_s, const CompileOptions& compile) const;
    std::optional<Tolerance> tolerance() const;
    /// If any of --atol, --rtol and --ulps is given, they replace the launch's entire tolerance.
    void apply_to(KernelToTime& kernel) const;
    /// Shows what one side's kernel printed, and saves its outputs if that was asked for. It replaces no file that one
    /// of `launches` reads, and returns the files that it wrote.
    Result<std::vector<fs::path>> deliver(const Timing& timing, std::size_t side, std::span<const LaunchSpec> launches,
                                          const Console& console) const;
};

/// Returns how long ncu may take for a launch. `timeout_s` is --timeout, or 0.
std::chrono::duration<double> profile_limit(const TimingOptions& options, double timeout_s);

/// Returns the error that a command ends with when a timing has found wrong outputs.
Result<> require_right_result(const Timing& timing);

}  // namespace warpbench::cli
