#pragma once

#include "launch/launch_spec.hpp"
#include "model/function.hpp"
#include "model/measurement.hpp"

/// Lets one launch follow every instance of a template.
namespace warpbench {

/// Adds the arguments that are numbers, and the sizes of those that are types. A name that is there already stays, so
/// a project's own parameter comes before a template's.
Parameters with_template_numbers(Parameters names, std::span<const TemplateArgument> arguments);

/// Puts the kernel's types in the place of the template parameters that the launch's arguments name.
Result<LaunchSpec> with_template_types(LaunchSpec launch, const Function& kernel);

}  // namespace warpbench
