#pragma once

#include "model/listing.hpp"

#include <string_view>

namespace warpbench {

/// Reads the output of `nvdisasm -c`, with or without line information (-gi or -gp) and encodings (-hex).
Listing parse_sass_listing(std::string_view disassembly);

/// Marks the branch to itself and the NOPs that fill up a section, and drops the label that only marks its end.
void mark_padding(std::vector<ListingRow>& rows);

/// Returns one function's section, as nvdisasm printed it.
std::string sass_of_function(std::string_view disassembly, std::string_view name);

}  // namespace warpbench
