#pragma once

#include "report/sweep/sweep_rows.hpp"

/// The sentences about a search that the window and the command line share. The results must be those of a search.
namespace warpbench {

/// "The winner is 1.52x faster than the start: ...", "Nothing faster was found", or the best so far.
std::string search_headline(const SweepResults& results);

/// Says what the headline rests on. It is empty if there is no more to say.
std::string search_proof_text(const SweepResults& results);

/// "BM 64 to 128, cap 64": what sets a point apart from the start.
std::string changes_from_start(const SweepPoint& point, const SweepResults& results);

/// Says how many points were tried, and what became of them.
std::string search_tally(const SweepResults& results);

/// Returns the notes of the search, and says if points went untraced.
std::vector<std::string> search_notes(const SweepResults& results, const SweepTable& table);

/// One thing to put into the user's own program, such as {"Instance", "tile<float, 8>"}.
struct Adoption {
    std::string what;
    std::string text;
};

/// Returns what has to be written for a program to run a point as it was timed.
std::vector<Adoption> what_to_write(const SweepPoint& point, const SweepSpec& spec);

/// How much one axis mattered, judged by the fastest contender at each of its values.
struct Influence {
    std::string key;
    /// The values, the best first. Each has its best time, divided by the time of the fastest point of all.
    std::vector<std::pair<std::string, double>> ratios{};

    double spread() const { return ratios.back().second; }
    /// "128, 64 (+0.4%), 32 (2.1x)".
    std::string ratios_text() const;
};

/// Returns the axes of which at least two values were timed, those that mattered most first.
std::vector<Influence> influences_on_time(const SweepResults& results);

/// "+4.2%", "2.10x".
std::string slowdown_text(double ratio);

}  // namespace warpbench
