#pragma once

#include "commands.hpp"

namespace warpbench::cli {

/// Reads --type, whose values are "f32" for all outputs or "2=f32" for one buffer.
Result<BufferTypes> read_buffer_types(std::span<const std::string> options);

/// With --capture, or where FILE is a capture, this makes the captured launch the project's only one.
Result<> apply_captured_launch(const SourceOptions& options, Project& project);

/// Returns a warning for each capture of the project's launches that cannot be relied on.
std::vector<Diagnostic> doubts_about_captures(const Project& project);

/// A sweep needs a source to compile. So if FILE is a capture, this moves it to --capture, and makes its source FILE.
Result<SourceOptions> with_source_for_capture(SourceOptions options, const Console& console);

}  // namespace warpbench::cli
