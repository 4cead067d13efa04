#pragma once

#include "parse/binary/elf_image.hpp"
#include "parse/listing/listing_builder.hpp"

namespace warpbench {

/// The source lines of a cubin's code. nvdisasm's own are not enough, because it leaves out a line that equals the one
/// before, even when a new kernel starts or the line is reached through other calls.
class LineTable {
public:
    /// Reads the table of `cubin`, whose parsed form is `image`, and adds its origins to `builder`.
    LineTable(std::string_view cubin, const ElfImage& image, ListingBuilder& builder);

    /// Returns the index of an instruction's origin in the builder's listing. It is 0 when the table has none for it.
    std::uint32_t origin_at(std::size_t section, std::uint64_t offset) const;

    /// Maps each section and offset at which the origin changes to the index of the new one.
    using Changes = std::map<std::pair<std::size_t, std::uint64_t>, std::uint32_t>;

private:
    Changes changes_;
};

}  // namespace warpbench
