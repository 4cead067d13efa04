#pragma once

#include "program/capturing.hpp"
#include "program/source_match.hpp"
#include "program/swapping.hpp"
#include "report/timing/timing_words.hpp"

/// The sentences about surveys, captures and swaps that the terminal and the window share.
namespace warpbench {

/// A capture, with what was found of its source.
struct CaptureResult {
    CaptureOutcome outcome;
    std::optional<SourceMatch> source{};
};

/// Writes "grid 4096, block 256", and any dynamic shared memory after it.
std::string launch_shape_text(const LaunchShape& shape);
/// Writes the shape that took the most time, and how many more there are.
std::string shapes_text(const SurveyedKernel& kernel);
std::string size_text(std::uint64_t bytes);

/// Says how much time the kernels took, on which GPU, and how the program ended.
std::string survey_headline(const ProgramRun& run);

/// Returns the first thing that is wrong with a replay, for `capture_launch`.
std::string replay_difference(const Timing& timing);
std::string capture_headline(const CaptureOutcome& outcome);
/// Says how the replay went, what the launch takes, where its source is, and what else there is to know.
std::vector<Remark> capture_remarks(const CaptureResult& result);

std::string swap_headline(const SwapOutcome& outcome);
std::vector<Remark> swap_remarks(const SwapOutcome& outcome);

}  // namespace warpbench
