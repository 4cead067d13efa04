#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// Unset means that the tools did not state it, which is not the same as 0.
using Figure = std::optional<std::int64_t>;

/// What one function uses by itself.
struct Resources {
    Figure registers;
    Figure stack_bytes;
    Figure cumulative_stack_bytes;  ///< the one figure that includes callees
    Figure spill_store_bytes;
    Figure spill_load_bytes;
    Figure static_shared_bytes;
    Figure constant_bytes;  ///< the function's own banks: parameters and compiler-made literals
    Figure barriers;
    Figure code_bytes;
    Figure instructions;  ///< without the padding that ends a code section

    bool operator==(const Resources&) const = default;
};

/// A kernel, or one compiled copy of a device function.
struct Function {
    std::string name;          ///< mangled
    std::string display_name;  ///< demangled, with its parameters
    std::string short_name;    ///< the same without return type and parameters
    /// The kernel whose code holds this copy of a device function. ptxas compiles one copy for each calling kernel,
    /// except under -G or -rdc, when this is empty.
    std::string inside{};
    Resources resources{};
    std::vector<std::uint32_t> parameter_bytes{};  ///< of a kernel, in order
    std::string module{};                          ///< the cubin of a compiled file that holds it

    bool operator==(const Function&) const = default;
};

/// Whether `name` is the function's mangled, demangled or plain name. Spaces, namespaces and template arguments may
/// be left out.
bool answers_to(const Function& function, std::string_view name);

/// Finds the one kernel that `name` means. The error lists the choices.
Result<const Function*> find_kernel(std::span<const Function> kernels, std::string_view name);

/// Finds the same kernel in another build, even if an edit changed its parameters. Returns null if there is none.
const Function* find_counterpart(std::span<const Function> kernels, const Function& kernel);

}  // namespace warpbench
