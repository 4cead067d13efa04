#pragma once

#include "compile/compile.hpp"
#include "toolchain/discovery.hpp"

namespace warpbench::test {

/// As found outside any sandbox.
const ToolkitSet& installed_toolkits();
/// Their folders as a list for WARPBENCH_TOOLKITS, with CUDA 13.0 first.
std::string installed_toolkit_folders();

/// packaging/test.sh installs 12.4 and 13.0. A test that needs one fails without it.
Toolkit toolkit(std::string_view release = "13.0");

/// The gcc that the toolkit's nvcc runs.
fs::path host_gcc(const Toolkit& toolkit);
void copy_nvcc(const Toolkit& original, const fs::path& folder);

/// Makes `root` a toolkit of links to the parts of `original`, with no disassembler. Its nvcc is a copy, because nvcc
/// looks for the rest beside its real self.
fs::path link_toolkit(const Toolkit& original, const fs::path& root);

/// Builds text that need not be saved, with no cache.
Build build_text(const fs::path& path, std::string_view text, const Config& config = {},
                 std::string_view release = "13.0");
Build build_file(const fs::path& path, const Config& config = {}, std::string_view release = "13.0");

/// A kernel whose compile takes far longer than any test.
constexpr std::string_view endless_source = R"(
template <int Depth, class Path> struct Tree {
    static constexpr int leaves = Tree<Depth - 1, Path*>::leaves + Tree<Depth - 1, Path[2]>::leaves;
};
template <class Path> struct Tree<0, Path> { static constexpr int leaves = 1; };
__global__ void count(int* out) { *out = Tree<28, char>::leaves; }
)";

}  // namespace warpbench::test
