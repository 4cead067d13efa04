#pragma once

#include "model/build.hpp"
#include "support/child_process.hpp"
#include "toolchain/toolkit.hpp"

/// Finds clangd, and says how it is to read a build's files.
namespace warpbench {

/// The first release that reports the branches which the preprocessor leaves out.
constexpr int oldest_clangd = 17;

/// Returns the program that WARPBENCH_CLANGD names, or else the newest clangd-NN on PATH, or else clangd.
Result<fs::path> find_clangd();

/// Returns the command that starts clangd. It reads no .clangd file and no compile database, and asks no compiler for
/// its include folders. So nothing in a project's folder can make clangd run a program.
Command clangd_command(const fs::path& program);

/// Returns the options with which clang sees a CUDA source as nvcc's preprocessor does. They are taken from nvcc's own
/// plan, and only macros, include paths and the language's version are passed on.
Result<std::vector<std::string>> clang_options(const Toolkit& toolkit, const Config& config, const fs::path& source,
                                               const std::stop_token& stop = {});

/// The start of a file, up to one of its includes.
struct FileStart {
    fs::path file;
    std::string text;
};

/// Returns what the preprocessor has read by the time that it first reaches a header: the start of the source, and of
/// each header on the way. It is empty if `source` does not reach the header through `headers`.
std::vector<FileStart> text_before_header(const fs::path& header, const Snapshot& source, const HeaderTexts& headers);

/// Returns the names of a toolkit's device intrinsics, such as __shfl_sync. clangd offers none of them, because it
/// treats a name from a system header as private if it starts with two underscores.
std::vector<std::string> intrinsic_names(const Toolkit& toolkit);

}  // namespace warpbench
