#pragma once

#include "common_arguments.hpp"

namespace warpbench::cli {

/// Adds --capture and what changes a captured launch. A command that has its own --block keeps that.
void add_captured_launch_options(CLI::App& app, CapturedLaunchOptions& options);

void add_survey_options(CLI::App& app, SurveyCommand& command);
void add_capture_options(CLI::App& app, CaptureCommand& command);
void add_fetch_options(CLI::App& app, FetchCommand& command);
void add_swap_options(CLI::App& app, SwapCommand& command);

/// For a command that runs a program, this removes the first -- and all after it, and returns the program's words. No
/// parser may see them, so that they stay as they were typed.
std::vector<std::string> take_program_words(std::vector<std::string>& arguments);

}  // namespace warpbench::cli
