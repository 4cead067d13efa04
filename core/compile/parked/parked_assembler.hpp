#pragma once

#include "compile/parked/parked_process.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench::parked {

/// ptxas, parked where it first opens the PTX. For a small kernel, half of its time comes before that.
class ParkedAssembler {
public:
    /// Starts ptxas, unless it is already parked for this recipe.
    std::shared_ptr<ParkedProcess> prepare(const Recipe& recipe, const CompileLimits& limits);
    /// Returns what the recipe's step would give, or nothing when it cannot be sure of that.
    std::optional<CommandResult> run(const Recipe& recipe, std::string_view ptx, const CompileLimits& limits,
                                     const RunOptions& options);

private:
    ParkingPlace place_;
};

}  // namespace warpbench::parked
