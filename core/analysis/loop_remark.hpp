#pragma once

#include "analysis/outline.hpp"

#include <string>

namespace warpbench {

/// Returns what to say beside the label that starts a loop: its size and its depth. It is empty for any other row.
std::string loop_remark(const ListingSection& section, const Outline& outline, std::size_t row);

}  // namespace warpbench
