#pragma once

#include "compile/compile.hpp"
#include "parse/binary/compiled_parts.hpp"
#include "toolchain/discovery.hpp"

namespace warpbench {

/// The most that a compiled file may hold for one target, since it is read into memory.
constexpr std::uint64_t max_compiled_bytes = 2 * gibibyte;

/// The table of contents of a cubin, fatbin, object, library or program.
struct CompiledFile {
    fs::path path;
    std::vector<CompiledPart> parts;
    std::optional<Tool> cuobjdump{};  ///< a lone cubin needs none

    /// Returns every target that the file has a cubin or PTX for.
    std::vector<Target> targets() const;
};

Result<CompiledFile> list_compiled_file(const fs::path& path, const ToolkitSet& toolkits,
                                        const std::stop_token& stop = {});

/// A build, and the tools that can read it.
struct OpenedBuild {
    Toolkit toolkit;
    Build build;
};

/// Reads the file's kernels for one target, with the figures that their cubins state. Nothing is disassembled.
Result<OpenedBuild> open_compiled_file(const CompiledFile& file, Target target, const ToolkitSet& toolkits,
                                       const CompileOptions& options = {}, const std::stop_token& stop = {});

/// Whether all of a build's kernels can be disassembled together. A library has too many, which are taken one at a
/// time.
bool can_be_read_whole(const Build& build);

/// Cuts the build of a compiled file down to some kernels, with their PTX and the functions that they may call.
Build part_of(const Build& whole, std::span<const Function> kernels);

}  // namespace warpbench
