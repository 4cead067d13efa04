#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

/// Reads and writes sweeps as people write them: in the project file, in an option or in a field.
namespace warpbench {

/// Whether a key of a sweep's table holds several axes by name, as `define` does.
bool has_named_axes(std::string_view table_key);

/// Checks the values, drops repeats, and spells each in one way.
Result<SweepAxis> make_axis(const std::string& key, std::span<const std::string> values);

/// Makes an axis from "TILE=8,16". `kind` is what its key starts with, such as `axis::define`.
Result<SweepAxis> make_named_axis(const std::string& kind, std::string_view assignment);

/// Adds a sweep to a project file's text, or changes the one that has its name. Comments stay.
Result<std::string> with_sweep(std::string text, const fs::path& path, const SweepSpec& sweep);

}  // namespace warpbench
