#pragma once

#include "findings/heat.hpp"
#include "inspect/inspection.hpp"
#include "measure/timing.hpp"

namespace warpbench {

struct ProfileRun {
    Profile profile;
    std::string report;  ///< the .ncu-rep file
};

constexpr std::chrono::seconds usual_profile_limit{600};

/// Profiles a launch with Nsight Compute. It is timed first, so that a fault or a hang is explained as in a run and
/// never reaches ncu. `options.timeout` limits that first run, and `limit` limits ncu.
Result<ProfileRun> run_profile(RunnerClient& runner, const KernelToTime& to_time, const TimingOptions& options,
                               std::chrono::duration<double> limit, const std::stop_token& stop = {});

/// Profiles several launches, and hands the profiles to `take` in their order. Short launches share one start of ncu,
/// and then have no `report`. If a launch cannot be timed, those before it are still profiled.
Result<> run_profiles(RunnerClient& runner, std::span<const KernelToTime> launches, const TimingOptions& options,
                      std::chrono::duration<double> limit, const std::function<Result<>(std::size_t, ProfileRun)>& take,
                      const std::stop_token& stop = {});

/// These return what a profile's `code_hash` and `launch_hash` would be, so that a stored profile can be recognised.
std::string code_hash_of(const Build& build, const Function& kernel);
std::string launch_hash_of(const KernelToTime& to_time);

/// A profile with a build that has its code.
class ProfiledKernel {
public:
    ProfiledKernel(std::shared_ptr<const Inspection> inspected, std::shared_ptr<const Profile> taken,
                   Function profiled);

    const std::shared_ptr<const Inspection> inspection;
    const std::shared_ptr<const Profile> profile;
    const Function kernel;

    /// Returns null when there is no disassembler.
    const Heat* heat() const { return heat_ ? &*heat_ : nullptr; }
    /// Returns a function's findings, ranked. The static ones get their shares of the samples, and measured ones
    /// replace the traced ones. The findings of a function that the launch never reached are unchanged.
    std::vector<Finding> with_measured(const Function& function, std::vector<Finding> findings) const;
    /// The share of the samples that a finding of the kernel touches. It is unset without evidence or samples.
    std::optional<double> sample_share_of(const Finding& finding) const;

private:
    std::optional<Heat> heat_;
};

}  // namespace warpbench
