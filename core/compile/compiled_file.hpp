#pragma once

#include "compile/compile.hpp"
#include "parse/binary/compiled_parts.hpp"
#include "toolchain/discovery.hpp"

namespace warpbench {

/// The table of contents of a cubin, fatbin, object, library or program.
struct CompiledFile {
    fs::path path;
    std::vector<CompiledModule> modules;

    /// Returns every target that the file has code for, in any form.
    std::vector<Target> targets() const;
};

Result<CompiledFile> list_compiled_file(const fs::path& path);

/// A build, and the tools that can read it.
struct OpenedBuild {
    Toolkit toolkit;
    Build build;
};

/// Reads the file's kernels for one target, with the figures that their cubins state. Nothing is disassembled.
/// A module that cannot be read is a warning, and is in `Modules::unread`. It is a failure if no code is left.
Result<OpenedBuild> open_compiled_file(const CompiledFile& file, Target target, const ToolkitSet& toolkits,
                                       const CompileOptions& options = {}, const std::stop_token& stop = {});

/// Whether all of a build's kernels can be disassembled together. A library has too many, which are taken one at a
/// time.
bool can_be_read_whole(const Build& build);

/// Says why the build of a compiled file cannot be read whole, and what to do.
Error refusal_to_read_whole(const Build& build);

/// Cuts the build of a compiled file down to some kernels, with their PTX and the functions that they may call.
Build part_of(const Build& whole, std::span<const Function> kernels);

}  // namespace warpbench
