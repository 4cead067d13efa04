#pragma once

/// What the two parts of the preloaded library share.
namespace warpbench::parked {

/// Returns a variable of the environment, or null, and does not log that it was read.
const char* own_variable(const char* name);

/// Starts the log of lookups, if the environment names one.
void start_log();

/// Returns the file to open in place of `path`, and first parks the tool if this is the open that it should wait at.
const char* pass_gate(const char* path);

/// Returns the file with the unsaved text of the header at `path`, and first parks the tool unless it is a copy.
/// Returns null if there is no such text.
const char* unsaved_text_of(int folder, const char* path);

}  // namespace warpbench::parked
