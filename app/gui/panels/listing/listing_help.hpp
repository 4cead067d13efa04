#pragma once

#include "panels/listing/listing_layout.hpp"

namespace warpbench::gui {

/// Returns the tooltip for a part of a row, as rich text. It is empty when there is nothing to say.
QString listingHelp(const ListingContent& content, std::size_t row, const ListingHit& hit);

}  // namespace warpbench::gui
