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

/// Finds the template that `spec` sweeps, and makes the spec say all that is needed of it: the kernel axis gets the
/// template's name, each parameter that is not swept gets an axis with the value of the instance in use, and that
/// instance's launch becomes the sweep's.
Result<SweptTemplate> spell_out_template(SweepSpec& spec, const SweepJob& job);

}  // namespace warpbench
