#pragma once

#include "parse/binary/fatbin.hpp"

#include <span>

namespace warpbench {

/// Gives each module of a file a name of its own, which stored figures can rely on: it holds no more of a path than is
/// needed to tell the module from the others, so it is the same in another checkout.
///
/// The name is that of the archive's member, or else of the source: "reduce.o", "x/kernel.cu", "kernel.o
/// (x/kernel.cu)". Only where the file says too little does it depend on the order: "kernel.o #2", "module 5".
void name_modules(std::span<CompiledModule> modules);

}  // namespace warpbench
