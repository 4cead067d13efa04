#pragma once

#include "model/listing.hpp"

#include <string_view>

namespace warpbench {

/// Makes one section for each function that has a body. `.loc` directives become the rows' origins.
Listing parse_ptx_listing(std::string_view ptx);

/// Returns one function's lines, as the PTX has them.
std::string ptx_of_function(std::string_view ptx, std::string_view name);

}  // namespace warpbench
