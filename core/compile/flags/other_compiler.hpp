#pragma once

#include "compile/flags/imported_command.hpp"

namespace warpbench {

/// Turns the arguments of gcc or clang into nvcc's flags. Only includes, macros, -std and targets are kept.
Result<ImportedCommand> translate_other_compiler(std::span<const std::string> arguments, const fs::path& folder);

}  // namespace warpbench
