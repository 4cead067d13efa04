#pragma once

#include "project/installed_torch.hpp"
#include "support/error.hpp"

#include <string>
#include <string_view>
#include <vector>

/// The flags that `torch.utils.cpp_extension` gives nvcc.
namespace warpbench {

/// Returns a version such as "2.10.0", or an empty text if the headers state none.
std::string torch_version(const InstalledTorch& torch);
/// Takes the folder of a PyTorch's headers.
bool was_built_with_cuda(const fs::path& headers);
/// The header that a PyTorch without CUDA lacks only says how symbols are exported, and this flag makes c10 skip it.
constexpr std::string_view torch_without_cuda_flag = "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE";

/// Returns the flags that make the headers of this PyTorch and of Python available.
std::vector<std::string> torch_header_flags(const InstalledTorch& torch);
/// Returns the macros, the standard and the other flags that every extension gets.
std::vector<std::string> torch_extension_flags(const InstalledTorch& torch);
/// Turns a value of TORCH_CUDA_ARCH_LIST, such as "8.0;9.0+PTX" or "Ampere", into the flags for its targets.
Result<std::vector<std::string>> torch_target_flags(std::string_view list);

}  // namespace warpbench
