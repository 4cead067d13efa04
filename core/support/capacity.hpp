/// How much of this machine the process may use, which a container or `taskset` can limit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpbench {

std::size_t usable_cores();

/// The bytes that this process's children could still take, on the machine and in its control group.
std::uint64_t available_memory();

}  // namespace warpbench
