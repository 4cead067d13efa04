#pragma once

#include "model/build.hpp"
#include "names/kernel_lookup.hpp"

#include <memory>

/// A library has too many kernels to disassemble, so only the part of its build that is wanted is inspected.
namespace warpbench {

/// Returns the build with one kernel, and without the copies of device functions that belong to other kernels.
Result<Build> only_kernel(const Build& build, std::string_view name);

/// Returns the build with only the kernels that a filter takes, of which there may be none.
std::shared_ptr<const Build> filtered_part(std::shared_ptr<const Build> build, const KernelFilter& filter);

/// Returns the build itself if it can be read whole, and otherwise the part with these kernels.
std::shared_ptr<const Build> readable_part(std::shared_ptr<const Build> build, std::span<const Function> kernels);

/// Returns the build itself if it can be read whole, and otherwise the part with the kernel that is, or holds,
/// `function`. The function may be unset, or come from another build.
std::shared_ptr<const Build> readable_part_around(std::shared_ptr<const Build> build,
                                                  const std::optional<Function>& function);

}  // namespace warpbench
