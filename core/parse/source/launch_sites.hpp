#pragma once

#include "model/source_kernel.hpp"
#include "parse/source/cxx_tokens.hpp"

namespace warpbench {

/// Finds the kernels' parameters and their `<<<...>>>` in the preprocessor's output, so macros and `#if` are already
/// resolved. The sites name their files as the line markers do.
SourceKernels find_source_kernels(std::string_view preprocessed, const cxx::UserFiles& user_files);

}  // namespace warpbench
