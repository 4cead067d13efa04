#pragma once

#include "parse/binary/fatbin.hpp"

namespace warpbench {

/// Finds the modules in an object, shared library or program for the CPU.
Result<std::vector<CompiledModule>> read_host_object(const ByteRange& object);

}  // namespace warpbench
