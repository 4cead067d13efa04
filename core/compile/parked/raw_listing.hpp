#pragma once

#include "model/listing.hpp"
#include "parse/binary/elf_image.hpp"

namespace warpbench::parked {

/// Joins a cubin's code sections. Returns nothing when only the linker knows what some instructions will hold.
std::optional<std::string> raw_code(const ElfImage& image);

/// Makes the cubin's listing from what `nvdisasm -b` prints for `raw_code`. That has no sections, labels or lines, so
/// they are put back as nvdisasm would give them. Returns nothing where that cannot be done, as for a jump table.
std::optional<Listing> listing_from_raw(std::string_view disassembly, std::string_view cubin, const ElfImage& image);

}  // namespace warpbench::parked
