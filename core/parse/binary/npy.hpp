#pragma once

#include "model/scalar.hpp"
#include "support/error.hpp"

/// NumPy's .npy files, versions 1 to 3. Elements are taken in the order stored, whatever the shape and the order of
/// the axes: that is the memory that NumPy itself would hand to a kernel.
namespace warpbench {

/// Enough of a file's start for any header that NumPy writes for an array of numbers.
constexpr std::size_t npy_header_room = 16384;

/// Returns how many elements of `type` the file holds. A complex number counts as two. NumPy has no bfloat16, so a file
/// for that type may hold float32, which is rounded, or raw 16-bit words. FP8 and other types that NumPy saves as void
/// can be read bit for bit as an integer type of their size.
Result<std::uint64_t> npy_count(std::string_view start_of_file, std::uint64_t file_bytes, ScalarType type);

bool npy_is_fortran_order(std::string_view start_of_file);

/// Returns the elements as the GPU wants them: little-endian, and rounded if `type` is bfloat16.
Result<std::string> npy_elements(std::string file, ScalarType type);

/// Writes a .npy file of a flat array. bfloat16 becomes float32, which holds it exactly.
std::string to_npy(ScalarType type, std::string_view elements);

}  // namespace warpbench
