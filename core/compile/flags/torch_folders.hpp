#pragma once

#include "support/files.hpp"

/// Recognises the include folders that a PyTorch extension is compiled with.
namespace warpbench {

/// Whether the folder has the headers of an installed PyTorch. No folder of PyTorch's own sources counts, so whoever
/// works on those can still edit them.
bool has_torch_headers(const fs::path& folder);

bool has_python_headers(const fs::path& folder);

/// Whether the path is that of an include folder of PyTorch's Python package or of its C++ API. It need not exist.
bool is_named_like_a_torch_folder(const fs::path& folder);

/// Whether the folder belongs to an installed PyTorch or Python, and so holds none of the user's headers.
bool is_torch_or_python_folder(const fs::path& folder);

}  // namespace warpbench
