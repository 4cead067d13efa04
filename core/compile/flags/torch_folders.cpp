#include "compile/flags/torch_folders.hpp"

#include "support/text.hpp"

namespace warpbench {

bool has_torch_headers(const fs::path& folder) {
    return is_file(folder / "ATen/ATen.h") && is_file(folder / "c10/macros/Macros.h");
}

bool has_python_headers(const fs::path& folder) {
    return is_file(folder / "Python.h") && is_file(folder / "pyconfig.h");
}

bool is_named_like_a_torch_folder(const fs::path& folder) {
    return contains(folder.native(), "-packages/torch/include") ||
           folder.native().ends_with("/include/torch/csrc/api/include");
}

bool is_torch_or_python_folder(const fs::path& folder) {
    return is_named_like_a_torch_folder(folder) || has_torch_headers(folder) || has_python_headers(folder) ||
           folder.native().ends_with("-packages/pybind11/include");
}

}  // namespace warpbench
