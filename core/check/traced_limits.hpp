#pragma once

#include "check/check.hpp"
#include "inspect/traced_kernel.hpp"

namespace warpbench {

/// Checks the kernels of one inspection against the budgets for traced figures. It points into all that it is given.
class TracedLimits {
public:
    TracedLimits(const Inspection& inspection, std::span<const Budget> budgets, const StatedLaunches& stated);

    /// Traces the kernel if such a budget is for it, and adds the figures, limits and breaches to `checked`. A figure
    /// that a trace cannot vouch for is added to `unchecked`. A breach's lines have their places, and no text yet.
    void hold(const Function& kernel, CheckedKernel& checked, std::vector<Unchecked>& unchecked,
              const std::stop_token& stop);

private:
    struct NamedTrace {
        std::string launch;  ///< It is empty unless the launch is the project's.
        KernelTrace trace;
    };

    /// Traces each confirmed launch, or else whatever the launch site and the chosen block state.
    std::vector<NamedTrace> traces_of(const Function& kernel, const std::stop_token& stop);

    const Inspection& inspection_;
    std::span<const Budget> budgets_;
    const StatedLaunches& stated_;
    std::optional<KernelTracer> tracer_;  ///< It is made on first use, since most checks trace nothing.
};

}  // namespace warpbench
