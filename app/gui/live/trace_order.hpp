#pragma once

#include "document/launch_choice.hpp"
#include "inspect/traced_kernel.hpp"

namespace warpbench::gui {

/// All that the trace of one kernel depends on besides its inspection, as a value that a job can take with it.
struct TraceOrder {
    const Function* kernel = nullptr;  ///< It points into the inspection.
    std::optional<LaunchSpec> launch{};
    Parameters parameters{};
    std::string parameterError{};  ///< It says why there are no parameters, if the launch needs them.
    BlockChoice block{};

    /// Sets the launch and its parameters. Without a launch, the parameters are not kept.
    void setLaunch(std::optional<LaunchSpec> spec, const Result<Parameters>& values);
    bool operator==(const TraceOrder&) const = default;
};

/// Orders a trace of a kernel, launched as the user has chosen.
TraceOrder traceOrderFor(const Function& kernel, const LaunchChoice& launch, const Result<Parameters>& parameters);
/// Orders such a trace for each kernel of a build.
std::vector<TraceOrder> traceOrdersFor(const Build& build, const LaunchChoice& launch);

/// The keys are the kernels' stable names.
using KernelTraces = std::map<std::string, KernelTrace>;

/// Traces the ordered kernels. This takes too long for the window's thread, and fails only when it is cancelled.
/// `earlier` holds the records of the kernels' last traces, if the caller keeps them.
Result<KernelTraces> traceAsOrdered(const Inspection& inspection, std::span<const TraceOrder> orders,
                                    const std::stop_token& stop, std::optional<TraceRecords> earlier = std::nullopt);

}  // namespace warpbench::gui
