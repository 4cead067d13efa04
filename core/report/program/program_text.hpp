#pragma once

#include "report/program/program_words.hpp"

namespace warpbench {

enum class SurveyExtent : std::uint8_t { screen, all };

std::string survey_text(const ProgramRun& run, SurveyExtent extent);
std::string capture_text(const CaptureResult& result);
std::string swap_text(const SwapOutcome& outcome);

}  // namespace warpbench
