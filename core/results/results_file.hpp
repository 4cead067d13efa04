#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

namespace warpbench {

constexpr std::string_view results_suffix = ".results.json";
constexpr std::uint64_t max_results_bytes = 256 * mebibyte;

/// Writes what `sweep --json` prints, which is also what a results file holds.
std::string results_json(const SweepResults& results);

Result<SweepResults> parse_results(std::string_view text, const fs::path& path);
Result<SweepResults> load_results(const fs::path& path);
/// Reads a results file, or what `build`, `check` or `results` printed with --json. It may come through a pipe.
Result<SweepResults> load_baseline(const fs::path& path);

/// Returns what a project's baseline keeps of a kernel, which is the same in every checkout.
SweptKernel brief_kernel(const SweptKernel& kernel);

/// Returns where the last run on a source is kept. `kind` is empty for the window's, and ".tune" for that command's.
fs::path last_run_path(const fs::path& source, std::string_view kind = "");

/// Returns where the results of a project's sweep are looked for: NAME.SWEEP.results.json, beside the source.
fs::path results_path_for(const fs::path& source, std::string_view sweep);

}  // namespace warpbench
