#pragma once

#include "model/profile.hpp"
#include "support/error.hpp"

/// Readers of the CSV that `ncu --import` prints for a report of one launch, with `--print-units base`.
namespace warpbench {

/// Reads the output of `--page raw`.
Result<ProfileSummary> parse_raw_page(std::string_view csv);

/// Reads the output of `--page source --print-source sass --print-kernel-base mangled`.
Result<CodeCounters> parse_source_page(std::string_view csv);

/// ptxas also uses FP16 instructions to load constants and to convert, and the raw page counts those as FLOP. This
/// reads from the source page what share of that count is arithmetic.
double fp16_arithmetic_share(std::string_view source_page);

}  // namespace warpbench
