#pragma once

#include "parse/binary/elf_image.hpp"
#include "parse/listing/listing_builder.hpp"

namespace warpbench::parked {

/// Maps each section and offset at which the origin of the code changes to the index of that origin in a listing.
using LineTable = std::map<std::pair<std::size_t, std::uint64_t>, std::uint32_t>;

/// Reads the line table of `cubin`, whose parsed form is `image`, and adds its origins to `builder`. The result is
/// empty when there is no table, or it cannot be read.
LineTable read_line_table(std::string_view cubin, const ElfImage& image, ListingBuilder& builder);

}  // namespace warpbench::parked
