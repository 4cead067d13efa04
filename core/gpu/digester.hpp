#pragma once

#include "gpu/helper_kernels.hpp"

namespace warpbench {

/// Tells whether device memory has changed, without a second copy of it and without moving it to the host.
class Digester {
public:
    static Result<Digester> create(const Device& device, const HelperKernels& kernels);

    /// Returns 64 bits that depend on every byte of the range.
    Result<std::uint64_t> digest(cuda::Address address, std::uint64_t bytes) const;

private:
    Digester(const Device& device, cuda::Handle kernel) : device_(&device), kernel_(kernel) {}

    const Device* device_;
    cuda::Handle kernel_;
    cuda::Address sum_ = 0;
};

}  // namespace warpbench
