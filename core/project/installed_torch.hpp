#pragma once

#include "support/files.hpp"

#include <optional>
#include <string>
#include <vector>

namespace warpbench {

/// The headers of a PyTorch or libtorch on this machine.
struct InstalledTorch {
    fs::path headers{};                     ///< the folder that has ATen, c10 and torch
    std::vector<fs::path> other_folders{};  ///< those of the C++ API, of the Python package and of pybind11
    fs::path python_headers{};              ///< empty if no Python.h was found
};

struct TorchSearch {
    std::optional<InstalledTorch> found{};
    std::vector<fs::path> places{};  ///< where it looked, in order
};

/// Finds the PyTorch that a build of `source` would most likely use. It only looks at files, and runs no Python.
/// `known_headers`, if not empty, is the folder of the headers that other sources of the project were built with.
TorchSearch find_torch(const fs::path& source, const fs::path& known_headers = {});

}  // namespace warpbench
