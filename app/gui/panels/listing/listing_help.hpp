#pragma once

#include "listing/listing_layout.hpp"

namespace warpbench::gui {

/// The tooltip for a part of a row, as rich text; empty when there is nothing to say.
QString listingHelp(const ListingContent& content, std::size_t row, const ListingHit& hit);

}  // namespace warpbench::gui
