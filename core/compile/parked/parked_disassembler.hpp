#pragma once

#include "compile/parked/parked_process.hpp"
#include "compile/steps/compiler_output.hpp"
#include "model/listing.hpp"

namespace warpbench::parked {

/// nvdisasm, parked after the half second that it takes to start. It reads a cubin before that, but raw code after.
class ParkedDisassembler {
public:
    /// Starts nvdisasm, unless it is already parked for this target. Returns null if it cannot serve the target.
    std::shared_ptr<ParkedProcess> prepare(const Toolkit& toolkit, Target target, const CompileLimits& limits);
    /// Returns nothing unless nvdisasm is parked already, and the cubin is one that `listing_from_raw` can list.
    std::optional<Listing> run(const Toolkit& toolkit, Target target, std::string_view cubin,
                               const CompileLimits& limits, const std::stop_token& stop);

private:
    ParkingPlace place_;
};

}  // namespace warpbench::parked
