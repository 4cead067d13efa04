#pragma once

#include "panels/listing/listing_content.hpp"
#include "parse/listing/tokens.hpp"

#include <QFont>

namespace warpbench::gui {

/// The optional columns of a SASS listing.
struct ListingColumns {
    bool liveRegisters = false;
    bool controlBits = false;
    bool traffic = true;

    bool operator==(const ListingColumns&) const = default;
};

/// What lies under a point of a row.
struct ListingHit {
    enum class Part : std::uint8_t { nothing, counters, liveRegisters, controlBits, wait, token, names };

    Part part = Part::nothing;
    Token token{};
    int barrier = 0;  ///< The barrier, if the part is a wait.
};

/// Where the parts of a listing's rows go, in pixels from the left edge of the content.
struct ListingLayout {
    static constexpr int margin = 8;
    /// The gap, in characters, between a row's text and the remark beside it.
    static constexpr int remarkGap = 2;
    /// Offsets in characters within the control bits: stall, yield, write and read barrier, then the six waits.
    static constexpr int yieldColumn = 2, writeColumn = 5, readColumn = 8, waitColumn = 11, controlColumns = 18;

    ListingLayout() = default;
    ListingLayout(const ListingContent& content, ListingColumns shown);

    qreal textX(const ListingContent& content, const ListingRow& row) const;
    qreal laneX(int lane) const { return lanesEnd - (laneWidth * (lane + 1.5)); }
    ListingHit hit(const ListingContent& content, std::size_t row, qreal x) const;

    ListingColumns columns;
    QFont font;
    qreal charWidth = 1;
    qreal baseline = 0;
    int rowHeight = 1;
    qreal heatWidth = 0;     ///< The width of each of a profile's two columns, the samples and the executed counts.
    qreal trafficWidth = 0;  ///< The width of a trace's one column, which replaces those two.
    qreal liveX = 0;
    qreal liveWidth = 0;
    qreal controlX = 0;
    qreal addressX = 0;
    qreal laneWidth = 0;
    qreal lanesEnd = 0;
    int predicateColumns = 0;
    int width = 0;
};

}  // namespace warpbench::gui
