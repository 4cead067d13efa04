#pragma once

#include "model/function.hpp"
#include "model/kernel_template.hpp"

/// Gives the arguments of a template's instance the names that its source has for them.
namespace warpbench {

struct TemplateParameter {
    std::string name;    ///< One that the source leaves unnamed is called by its place: "arg3".
    std::string kind{};  ///< what stands before the name: "int", "typename"
    std::string default_value{};
    bool is_pack = false;

    bool is_type() const;
};

std::vector<TemplateParameter> parameters_of(const KernelTemplate& kernel);

/// Whether `name` is the template's, or that of an instance of it. Leading namespaces may be left out.
bool is_named_by(const KernelTemplate& kernel, std::string_view name);

/// Names the arguments of an instance such as "tile<float, 8>". A pack takes all that are left, and parameters that the
/// instance leaves to their defaults are left out.
std::vector<TemplateArgument> arguments_of(std::string_view instance, const KernelTemplate& kernel);

/// Writes the instance that has these arguments, in any order. It fails if a parameter with no default has none.
Result<std::string> instance_with(std::span<const TemplateArgument> arguments, const KernelTemplate& kernel);

/// Sets `template_arguments` of each kernel that is an instance of one of the templates.
void name_template_arguments(std::span<Function> kernels, std::span<const KernelTemplate> templates);

/// Reads a plain number as a source or a demangled name has it: 16, 16u, true, or (Mode)1.
std::optional<std::int64_t> argument_number(std::string_view value);

/// Whether two spellings are known to be one value, as 16 and 16u are, or half and __half.
bool is_same_argument(std::string_view a, std::string_view b);

/// Returns the kernel that `instance` was compiled to, which must be among `kernels`. An instance may be written with
/// aliases, macros or defaults, which a kernel's name does not have. The result is null if several kernels could match.
const Function* kernel_of_instance(std::span<const Function> kernels, std::string_view instance);

/// Writes "BM=128, BK=16".
std::string arguments_text(std::span<const TemplateArgument> arguments);

}  // namespace warpbench
