#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <map>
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

/// What a function calls, apart from the copies that lie in its own code.
struct Calls {
    /// The mangled names of its callees. A call through a pointer counts for every function that it may reach.
    std::vector<std::string> functions;
    bool through_a_pointer = false;

    bool operator==(const Calls&) const = default;
};

/// The value that one instance of a template has for a parameter: a number such as 16, or a type.
struct TemplateArgument {
    std::string name;
    std::string value;

    bool operator==(const TemplateArgument&) const = default;
};

/// A kernel, or one compiled copy of a device function.
struct Function {
    std::string name;          ///< mangled
    std::string display_name;  ///< demangled, with its parameters
    std::string short_name;    ///< its stable name without return type, parameters and anonymous namespaces
    /// The kernel whose code holds this copy of a device function. ptxas compiles one copy for each calling kernel.
    /// Under -G or -rdc it makes no copies, and this is empty.
    std::string inside{};
    Resources resources{};
    std::vector<std::uint32_t> parameter_bytes{};  ///< of a kernel, in order
    std::string module{};                          ///< the cubin of a compiled file that holds it
    /// The demangled name without what depends on the run, the checkout, the target or the toolkit. No two kernels of a
    /// build have the same.
    std::string stable_name{};
    /// Its name in tables and lists, which is as brief as its build's other functions allow. It is never stored.
    std::string label{};
    /// The threads that its launch bounds allow or require in a block. It is 0 when it has none.
    int block_bound = 0;
    Calls calls{};
    /// The sizes, by symbol, of the `__shared__` variables that this function uses and `resources` leaves out. Under
    /// -rdc, only the link places the variables of templates, of callees and at file scope.
    std::map<std::string, std::int64_t> unplaced_shared{};
    /// Set only for an instance of a template in the user's files, because the parameters' names come from the source.
    std::vector<TemplateArgument> template_arguments{};

    bool operator==(const Function&) const = default;
};

}  // namespace warpbench
