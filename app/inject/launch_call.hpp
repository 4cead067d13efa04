#pragma once

#include "cupti.hpp"
#include "model/launch.hpp"
#include "program_driver.hpp"

#include <span>

namespace warpbench {

/// A program's call of one of the driver's functions that launch a kernel, before the driver has acted on it.
class LaunchCall {
public:
    static bool is_launch(std::string_view function_name);
    explicit LaunchCall(const cupti::DriverCall& call);

    const char* kernel() const { return call_.kernel; }
    cuda::Handle context() const { return call_.context; }
    std::uint32_t correlation_id() const { return call_.correlation_id; }
    cuda::Handle launched() const { return configured_ != nullptr ? configured_->function : plain_->function; }
    cuda::Handle stream() const;
    LaunchShape shape() const { return {config_.grid, config_.block, config_.shared_bytes}; }
    std::optional<Dimensions> cluster() const;
    bool is_cooperative() const;
    bool has_access_policy() const { return attribute(cuda::LaunchAttribute::access_policy) != nullptr; }
    Result<std::vector<std::string>> arguments(std::span<const ParameterPlace> parameters) const;

    /// Makes the driver launch another function. This object must then last until the call has returned.
    void redirect(cuda::Handle function, const LaunchShape& shape);

private:
    const cuda::LaunchAttribute* attribute(int id) const;
    bool is_plain_cooperative() const;

    cupti::DriverCall call_;
    /// One of these two is set. They point to the parameters that the driver will go on with.
    cupti::PlainLaunch* plain_ = nullptr;
    cupti::ConfiguredLaunch* configured_ = nullptr;
    cuda::LaunchConfig config_;
};

}  // namespace warpbench
