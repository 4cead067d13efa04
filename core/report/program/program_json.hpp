#pragma once

#include "report/json_values.hpp"
#include "report/program/program_words.hpp"

namespace warpbench {

void add_survey(Json& json, const ProgramRun& run);
void add_capture(Json& json, const CaptureResult& result);
void add_swap(Json& json, const SwapOutcome& outcome);

}  // namespace warpbench
