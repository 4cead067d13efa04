#pragma once

#include "report/digest/digest.hpp"
#include "report/digest/page.hpp"

namespace warpbench {

/// Gives the totals, the kernels that spill and the findings by line.
Page build_page(const Digest& digest);
/// Gives the totals, the kernels that got worse and why, and the new findings by line.
Page comparison_page(const Digest& digest);
/// Gives the verdict, the broken limits and what went unchecked.
Page check_page(const Digest& digest);

}  // namespace warpbench
