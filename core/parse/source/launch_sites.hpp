#pragma once

#include "model/source_kernel.hpp"
#include "parse/source/cxx_tokens.hpp"

namespace warpbench {

/// Finds the kernels' parameters and their `<<<...>>>` in the preprocessor's output, where macros and `#if` have had
/// their say. The sites carry the names of their files as the line markers have them.
SourceKernels find_source_kernels(std::string_view preprocessed, const cxx::UserFiles& user_files);

}  // namespace warpbench
