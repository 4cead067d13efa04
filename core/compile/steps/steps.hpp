#pragma once

#include "compile/compiler_output.hpp"
#include "support/run_command.hpp"

namespace warpbench {

constexpr std::uint64_t max_message_bytes = 64 * mebibyte;

/// Runs one step, unless it is `done`, and appends what it said to `log`. False means that it rejected the user's code.
Result<bool> run_step(Command step, const std::optional<CommandResult>& done, const CompileLimits& limits,
                      const RunOptions& options, std::string& log);

Result<std::string> read_product(const fs::path& file);

/// The text for the front end, or nothing if the user's code is rejected. `standby` may be null.
Result<std::optional<std::string>> preprocess(const Recipe& recipe, const BuildInputs& inputs,
                                              const CompileLimits& limits, Standby* standby, const RunOptions& options,
                                              std::string& log);

}  // namespace warpbench
