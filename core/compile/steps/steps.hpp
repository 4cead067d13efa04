#pragma once

#include "compile/steps/compiler_output.hpp"
#include "support/run_command.hpp"

namespace warpbench {

/// Returns the options that all the steps of one compile share. Its time limit starts now.
RunOptions options_for_steps(const CompileLimits& limits, const std::stop_token& stop);

/// Runs one step, unless `done` holds a parked tool's result for it, and appends its messages to `log`. Either way, the
/// step's lookups are logged in `scratch` if that is possible. Returns false when the step rejected the user's code.
Result<bool> run_step(Command step, const fs::path& scratch, const std::optional<CommandResult>& done,
                      const CompileLimits& limits, const RunOptions& options, std::string& log);

/// Reads the file that a successful step must have written.
Result<std::string> read_product(const fs::path& file);

/// Returns the text for the front end, or nothing if the user's code is rejected. `parked_tools` may be null.
Result<std::optional<std::string>> preprocess(const Recipe& recipe, const BuildInputs& inputs,
                                              const CompileLimits& limits, ParkedTools* parked_tools,
                                              const RunOptions& options, std::string& log);

}  // namespace warpbench
