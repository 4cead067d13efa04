#pragma once

#include "model/output_check.hpp"

namespace warpbench {

/// Compares two arrays of the same length. When no tolerance is given, integers must be equal. Floats then get their
/// type's relative tolerance, and that share of the typical wanted value as the absolute one, because a sum taken in
/// another order is off by a share of its terms, however near to 0 it ends.
BufferDifference compare_elements(ScalarType type, std::string_view got, std::string_view wanted,
                                  const std::optional<Tolerance>& tolerance);

/// Returns the tolerance that `compare_elements` takes for these values when it is given none.
Tolerance usual_tolerance(ScalarType type, std::string_view wanted);

/// Adds the result for a further piece of an array, whose first element has the index `first`.
void add_piece(BufferDifference& whole, const BufferDifference& piece, std::uint64_t first);

}  // namespace warpbench
