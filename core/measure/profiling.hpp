#pragma once

#include "experiment/inspection.hpp"
#include "experiment/timing.hpp"
#include "findings/heat.hpp"

namespace warpbench {

struct Profiled {
    Profile profile;
    std::string report;  ///< the .ncu-rep file
};

constexpr std::chrono::seconds usual_profile_limit{600};

/// The launch is timed first, so that one which faults or hangs is explained as in a run, and never gets to ncu.
/// `options.timeout` is for that, and `limit` for ncu.
Result<Profiled> run_profile(RunnerClient& runner, const Entrant& entrant, TimingOptions options,
                             std::chrono::duration<double> limit, const std::stop_token& stop = {});

/// What a profile's `code_hash` and `launch_hash` would be.
std::string code_hash_of(const Build& build, const Function& kernel);
std::string launch_hash_of(const Entrant& entrant);

/// A profile with a build that has its code.
class ProfileReading {
public:
    ProfileReading(std::shared_ptr<const Inspection> inspected, std::shared_ptr<const Profile> taken,
                   Function profiled);

    const std::shared_ptr<const Inspection> inspection;
    const std::shared_ptr<const Profile> profile;
    const Function kernel;

    /// Null with no disassembler.
    const Heat* heat() const { return heat_ ? &*heat_ : nullptr; }
    /// A function's static findings with their shares of the samples, and the measured ones, all ranked. Those of a
    /// function that the launch never reached come back as they are.
    std::vector<Finding> with_measured(const Function& function, std::vector<Finding> findings) const;

private:
    std::optional<Heat> heat_;
};

}  // namespace warpbench
