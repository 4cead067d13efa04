#include "launch_call.hpp"

#include "support/text.hpp"

#include <bit>

namespace warpbench {
namespace {

/// In a driver function whose name has this ending, a null stream means the calling thread's own stream.
constexpr std::string_view per_thread_ending = "_ptsz";
constexpr std::uintptr_t per_thread_stream = 2;

/// Reads the list in which a launch may pass all its arguments as one piece of memory.
std::string_view packed_arguments(void** extra) {
    constexpr std::uintptr_t pointer_key = 1;
    constexpr std::uintptr_t size_key = 2;
    const char* start = nullptr;
    std::size_t bytes = 0;
    for (; extra != nullptr && *extra != nullptr; extra += 2) {
        const auto key = std::bit_cast<std::uintptr_t>(*extra);
        if (key == pointer_key) start = static_cast<const char*>(extra[1]);
        if (key == size_key) bytes = *static_cast<const std::size_t*>(extra[1]);
    }
    return start != nullptr ? std::string_view(start, bytes) : "";
}

}  // namespace

bool LaunchCall::is_launch(std::string_view function_name) {
    return is_one_of(before(function_name, per_thread_ending),
                     {"cuLaunchKernel", "cuLaunchKernelEx", "cuLaunchCooperativeKernel"});
}

LaunchCall::LaunchCall(const cupti::DriverCall& call) : call_(call) {
    if (std::string_view(call.function_name).starts_with("cuLaunchKernelEx")) {
        configured_ = static_cast<cupti::ConfiguredLaunch*>(call.parameters);
        if (configured_->config != nullptr) config_ = *configured_->config;
    } else {
        plain_ = static_cast<cupti::PlainLaunch*>(call.parameters);
        config_ = {plain_->grid, plain_->block, plain_->shared_bytes, plain_->stream};
    }
}

cuda::Handle LaunchCall::stream() const {
    const bool is_per_thread =
        config_.stream == nullptr && std::string_view(call_.function_name).ends_with(per_thread_ending);
    return is_per_thread ? std::bit_cast<cuda::Handle>(per_thread_stream) : config_.stream;
}

const cuda::LaunchAttribute* LaunchCall::attribute(int id) const {
    const std::span attributes(config_.attributes, config_.attribute_count);
    const auto found = std::ranges::find(attributes, id, &cuda::LaunchAttribute::id);
    return found != attributes.end() ? &*found : nullptr;
}

std::optional<Dimensions> LaunchCall::cluster() const {
    const cuda::LaunchAttribute* size = attribute(cuda::LaunchAttribute::cluster);
    if (size == nullptr || size->value[0] == 0) return std::nullopt;
    return Dimensions{size->value[0], size->value[1], size->value[2]};
}

bool LaunchCall::is_plain_cooperative() const {
    return contains(call_.function_name, "Cooperative");
}

bool LaunchCall::is_cooperative() const {
    const cuda::LaunchAttribute* wish = attribute(cuda::LaunchAttribute::cooperative);
    return is_plain_cooperative() || (wish != nullptr && wish->value[0] != 0);
}

Result<std::vector<std::string>> LaunchCall::arguments(std::span<const ParameterPlace> parameters) const {
    void** const pointers = configured_ != nullptr ? configured_->arguments : plain_->arguments;
    std::string_view packed;
    if (!is_plain_cooperative()) packed = packed_arguments(configured_ != nullptr ? configured_->extra : plain_->extra);
    if (!parameters.empty() && pointers == nullptr && packed.empty())
        return fail(ErrorKind::launch_refused, "the launch passes its arguments in a way that Warpbench does not know");

    std::vector<std::string> values;
    for (const auto& [offset, bytes] : parameters) {
        if (pointers != nullptr) {
            values.emplace_back(static_cast<const char*>(pointers[values.size()]), bytes);
        } else {
            values.emplace_back(packed.substr(std::min(offset, packed.size()), bytes));
            // The packed arguments may end before the padding of the last parameter.
            values.back().resize(bytes);
        }
    }
    return values;
}

void LaunchCall::redirect(cuda::Handle function, const LaunchShape& shape) {
    config_.grid = shape.grid;
    config_.block = shape.block;
    config_.shared_bytes = shape.dynamic_shared_bytes;
    if (configured_ != nullptr) {
        configured_->function = function;
        configured_->config = &config_;
        return;
    }
    plain_->function = function;
    plain_->grid = shape.grid;
    plain_->block = shape.block;
    plain_->shared_bytes = shape.dynamic_shared_bytes;
}

}  // namespace warpbench
