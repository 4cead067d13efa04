#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

#include <chrono>
#include <functional>

namespace warpbench {

/// Saves a sweep as CSV if the name ends in .csv, and otherwise into a results file, which keeps its profiles. It
/// refuses to overwrite any other kind of file.
Result<> save_results(const fs::path& path, const SweepResults& results, Durability durability = Durability::synced);

/// Fails if `save_results` would fail now, and writes nothing. Returns how many points it would replace in a results
/// file.
Result<std::size_t> try_saving_results(const fs::path& path, const SweepResults& results);

/// Decides when a running sweep is saved. Each save writes the whole file, so a save for each of 2,000 quick points
/// would take far longer than the sweep.
class SavePace {
public:
    /// Calls `save` if saving has had less than its share of the time. So a sweep of up to a few hundred timed points
    /// is saved after each of them, and a larger one after every few.
    void after_point(const std::function<void()>& save);

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::chrono::steady_clock::duration spent_saving_{};
};

}  // namespace warpbench
