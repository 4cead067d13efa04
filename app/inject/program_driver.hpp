#pragma once

#include "gpu/driver.hpp"

#include <chrono>
#include <vector>

namespace warpbench {

/// A kernel's function in the current context.
struct ProgramFunction {
    cuda::Handle function = nullptr;
    cuda::Handle module = nullptr;
};

struct ParameterPlace {
    std::size_t offset = 0;
    std::size_t bytes = 0;

    bool operator==(const ParameterPlace&) const = default;
};

/// The driver, with the further entry points that tell about another program's kernels and memory.
struct ProgramDriver : cuda::Driver {
    cuda::Status (*context_get_device)(int* device);
    cuda::Status (*function_get_module)(cuda::Handle* module, cuda::Handle function);
    cuda::Status (*kernel_get_function)(cuda::Handle* function, cuda::Handle kernel);
    cuda::Status (*function_get_parameter)(cuda::Handle function, std::size_t index, std::size_t* offset,
                                           std::size_t* bytes);
    cuda::Status (*pointer_get_attributes)(unsigned count, const int* attributes, void** values, cuda::Address address);
    cuda::Status (*mem_get_address_range)(cuda::Address* start, std::size_t* bytes, cuda::Address address);
    cuda::Status (*memcpy_on_stream)(cuda::Address to, cuda::Address from, std::size_t bytes, cuda::Handle stream);

    /// Finds the function and the module of a launch's handle, which may be a CUfunction or a CUkernel.
    Result<ProgramFunction> function_of(cuda::Handle launched) const;
    std::vector<ParameterPlace> parameters_of(cuda::Handle function) const;
    Result<std::string> read(cuda::Address address, std::uint64_t bytes) const;
    /// Waits for all the work of a context. It gives up in the end, because that work may be waiting for something that
    /// the program would have done next.
    Result<> wait_for(cuda::Handle context, std::chrono::duration<double> limit) const;
};

/// Call it only once the program has started CUDA.
Result<ProgramDriver> load_program_driver();

}  // namespace warpbench
