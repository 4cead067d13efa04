#pragma once

#include "project/compile_database.hpp"

#include <string_view>
#include <vector>

/// The build.ninja that `torch.utils.cpp_extension` writes, which serves as a compile database.
namespace warpbench {

/// Whether the path has a ninja file's extension, whoever wrote the file.
bool is_ninja_file(const fs::path& path);
/// Tells PyTorch's build.ninja from those of CMake, Meson and others by its start. Returns false if it cannot be read.
bool is_torch_ninja(const fs::path& path);
/// Whether this is a folder such as temp.linux-x86_64-cpython-312, in which setup.py compiles.
bool is_setuptools_folder(const fs::path& folder);

/// Returns the commands that compile a source. `path` names the file in errors and anchors relative paths.
Result<std::vector<CompileCommand>> parse_torch_ninja(std::string_view text, const fs::path& path);

/// Finds the ninja files in the cache of `cpp_extension.load` that name `folder` or something in it.
std::vector<fs::path> cached_torch_ninjas_for(const fs::path& folder);

}  // namespace warpbench
