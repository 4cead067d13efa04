#pragma once

/// What the two parts of the preloaded library share.
namespace warpbench::parked {

/// Returns a variable of the environment, or null, and does not log that it was read.
const char* own_variable(const char* name);

/// Starts the log of lookups, if the environment names one.
void start_log();

/// Returns the file to open in place of `path`, and first parks the tool if this is the open that it should wait at.
const char* pass_gate(const char* path);

}  // namespace warpbench::parked
