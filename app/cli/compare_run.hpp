#pragma once

#include "source_request.hpp"

namespace warpbench::cli {

struct PairRuns {
    /// The files that --save-outputs wrote.
    std::vector<fs::path> written{};
    /// The first failure or wrong result. What was measured before it stays in the comparison.
    std::optional<Error> error{};
};

/// Does `compare --run` and `--profile`: it launches each pair of kernels that has a launch, and adds the results to
/// the comparison. Pairs without a launch get a caveat.
PairRuns run_pairs(const CompareCommand& command, const BuiltFile& a, const BuiltFile& b, Comparison& comparison,
                   RunnerClient& runner, const Console& console);

}  // namespace warpbench::cli
