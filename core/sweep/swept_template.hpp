#pragma once

#include "sweep/sweep_job.hpp"

namespace warpbench {

/// The template whose parameters are a sweep's axes.
struct SweptTemplate {
    KernelTemplate kernel;
    /// The values that the instance in use has on those axes. It is empty if there is no such instance.
    Coordinates start{};
    ParameterExpressions defaults{};  ///< of the parameters that have no axis

    Result<std::string> instance_at(const Coordinates& at) const;
};

/// Whether the template has a parameter for each of the template axes.
bool has_swept_parameters(const KernelTemplate& kernel, const SweepSpec& spec);

/// Finds the template that `spec` sweeps, and completes the spec. The kernel axis gets the template's name. A parameter
/// that is not swept gets an axis with its value in the instance in use, unless its default follows a swept parameter.
/// If the spec names no launch, it gets that instance's.
Result<SweptTemplate> spell_out_template(SweepSpec& spec, const SweepJob& job);

}  // namespace warpbench
