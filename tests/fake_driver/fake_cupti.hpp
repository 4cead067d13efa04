#pragma once

#include "gpu/driver.hpp"

#include <functional>

/// What the stand-in driver tells the stand-in CUPTI, which is in the same library.
namespace fake_cupti {

/// Loads the library that CUDA_INJECTION64_PATH names, once.
void inject();
/// Makes a call of the driver between its two callbacks. `parameters` are the ones that a callback may change.
int call(const char* function, void* parameters, const char* kernel, void* context, const std::function<int()>& body);
void note_module(void* context, std::uint32_t id, std::string_view cubin);
void note_kernel(const std::string& name, const warpbench::cuda::LaunchConfig& config, std::uint64_t nanoseconds,
                 bool is_in_graph);
void note_synchronize();

}  // namespace fake_cupti
