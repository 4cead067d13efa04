#pragma once

#include "compile/flags/flags.hpp"

namespace warpbench {

/// Whether the flag could run a program, or write a file, of its author's choosing. Errs towards yes.
bool needs_trust(const Flag& flag);

}  // namespace warpbench
