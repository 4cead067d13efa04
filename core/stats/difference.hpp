#pragma once

#include "model/output_check.hpp"

namespace warpbench {

/// Compares two arrays of the same length. When no tolerance is given, integers must be equal, and floats get their
/// type's relative tolerance. Floats also get an absolute tolerance, which is the relative one times the median size of
/// the wanted values. This is because a reordered sum is off in proportion to its terms, even if its result is near 0.
BufferDifference compare_elements(ScalarType type, std::string_view got, std::string_view wanted,
                                  const std::optional<Tolerance>& tolerance);

/// Returns the tolerance that `compare_elements` takes for these values when it is given none.
Tolerance usual_tolerance(ScalarType type, std::string_view wanted);

/// Counts the NaNs and infinities in an array.
std::uint64_t count_non_finite(ScalarType type, std::string_view elements);

/// Adds the result for a further piece of an array, whose first element has the index `first`.
void add_piece(BufferDifference& whole, const BufferDifference& piece, std::uint64_t first);

}  // namespace warpbench
