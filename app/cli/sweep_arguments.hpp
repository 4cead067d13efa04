#pragma once

#include "common_arguments.hpp"

namespace warpbench::cli {

void add_sweep_options(CLI::App& app, SweepCommand& command);
void add_tune_options(CLI::App& app, TuneCommand& command);

}  // namespace warpbench::cli
