#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

/// Reads and writes sweeps as people write them: in the project file, in an option or in a field.
namespace warpbench {

/// Splits at the commas that are outside brackets, so that "tile<float, 8>" and "cdiv(N, 2)" stay whole.
std::vector<std::string> split_list(std::string_view text);

/// Checks the values, drops repeats, and spells each in one way.
Result<SweepAxis> make_axis(const std::string& key, std::span<const std::string> values);

/// Makes an axis from "TILE=8,16". `kind` is `axis::define` or `axis::parameter`.
Result<SweepAxis> make_named_axis(const std::string& kind, std::string_view assignment);

/// Adds a sweep to a project file's text, or changes the one that has its name. Comments stay.
Result<std::string> with_sweep(std::string text, const fs::path& path, const SweepSpec& sweep);

}  // namespace warpbench
