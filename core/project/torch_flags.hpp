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
/// Whether the PyTorch whose headers are in this folder was built with CUDA.
bool was_built_with_cuda(const fs::path& headers);
/// A PyTorch without CUDA lacks one generated header, which only says how symbols are exported. This flag makes c10
/// skip that header.
constexpr std::string_view torch_without_cuda_flag = "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE";

/// Returns the flags that make the headers of this PyTorch and of Python available.
std::vector<std::string> torch_header_flags(const InstalledTorch& torch);
/// Returns the macros, the standard and the other flags that every extension gets.
std::vector<std::string> torch_extension_flags(const InstalledTorch& torch);
/// Turns a value of TORCH_CUDA_ARCH_LIST, such as "8.0;9.0+PTX" or "Ampere", into the flags for its targets.
Result<std::vector<std::string>> torch_target_flags(std::string_view list);

}  // namespace warpbench
