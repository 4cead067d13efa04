#pragma once

#include "compile/compile.hpp"
#include "parse/binary/fatbin.hpp"
#include "toolchain/discovery.hpp"

#include <span>

namespace warpbench {

/// Fills the build of a compiled file from the modules that have code for its target. Each of those ends up among the
/// build's cubins or among its unread modules. Any other module that the target's GPUs would run is in `left_out`.
Result<> read_target_modules(std::span<const CompiledModule> modules, Build& build, const ToolkitSet& toolkits,
                             const CompileOptions& options, const std::stop_token& stop);

/// Returns an error for each module that is too damaged to tell which targets it is for.
std::vector<Error> unread_for_every_target(std::span<const CompiledModule> modules, const fs::path& file);

/// Joins the errors of unread modules into one. `unread` must not be empty.
Error nothing_was_read(std::span<const Error> unread);

}  // namespace warpbench
