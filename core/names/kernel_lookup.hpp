#pragma once

#include "model/function.hpp"
#include "support/error.hpp"

#include <span>
#include <string>
#include <string_view>

namespace warpbench {

/// Whether `name` is one of the function's names, or the mangled name that it had in another build. Spaces, leading
/// namespaces and template arguments may be left out.
bool answers_to(const Function& function, std::string_view name);

/// Works like `answers_to`, but also accepts a pattern for the short name, with `*` and `?` as wildcards. A pattern may
/// leave out leading namespaces too.
bool fits_kernel_pattern(const Function& function, std::string_view pattern);

/// Chooses the kernels that fit any of some patterns, or all kernels if there are none.
struct KernelFilter {
    std::vector<std::string> patterns{};

    bool is_set() const { return !patterns.empty(); }
    bool takes(const Function& kernel) const;
};

/// Finds the one kernel that `name` means. The error lists the choices.
Result<const Function*> find_kernel(std::span<const Function> kernels, std::string_view name);

/// Returns the name to write into a project file for one of `kernels`: its short name if that means no other kernel,
/// and else its stable name.
std::string name_to_store(std::span<const Function> kernels, const Function& kernel);

}  // namespace warpbench
