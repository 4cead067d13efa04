#include "panels/listing/listing_layout.hpp"

#include "analysis/control_bits.hpp"
#include "support/text.hpp"
#include "widgets/heat_cell.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QFontMetricsF>
#include <algorithm>
#include <cmath>

namespace warpbench::gui {
namespace {

/// Returns the characters that a row takes, with the names beside it.
qsizetype columnsOfRow(const ListingContent& content, const ListingRow& row) {
    const qsizetype text = content.symbols ? content.shownText(row).size() : std::ssize(row.text);
    const qsizetype names = content.namesReadBy(row).size();
    return names == 0 ? text : text + ListingLayout::remarkGap + names;
}

}  // namespace

ListingLayout::ListingLayout(const ListingContent& content, ListingColumns shown)
    : columns(content.sass != nullptr ? shown : ListingColumns{}), font(Appearance::instance().codeFont()) {
    const QFontMetricsF metrics(font);
    charWidth = metrics.horizontalAdvance('0');
    rowHeight = static_cast<int>(std::ceil(metrics.height())) + 2;
    baseline = std::round(metrics.ascent()) + 1;

    const auto rows = content.rows();
    const bool sass = content.hasAddresses() && !rows.empty();
    liveWidth = columns.liveRegisters ? std::round(6 * charWidth) : 0;
    liveX = margin;
    if (content.traced && content.sass != nullptr) {
        trafficWidth = shown.traffic ? std::round(trafficCellColumns * charWidth) : 0;
        liveX += shown.traffic ? trafficWidth + std::round(charWidth) : 0;
    } else if (content.heat && content.sass != nullptr) {
        heatWidth = std::round(6 * charWidth);
        liveX += (2 * heatWidth) + std::round(1.5 * charWidth);
    }
    controlX = liveX + liveWidth + (columns.liveRegisters ? charWidth : 0);
    addressX = controlX + (columns.controlBits ? controlColumns * charWidth : 0);
    laneWidth = std::round(charWidth * 0.75);
    const int lanes = content.outline() != nullptr ? content.outline()->lanes : 0;
    const auto addressColumns = sass ? std::max<qsizetype>(4, addressText(rows.back()).size()) : 0;
    lanesEnd = std::round(addressX + (static_cast<qreal>(addressColumns) * charWidth)) +
               (laneWidth * (lanes > 0 ? lanes + 2 : 1));
    predicateColumns = sass ? 5 : 0;
    qsizetype longest = 0;
    for (const auto& row : rows) longest = std::max(longest, columnsOfRow(content, row));
    width = margin + static_cast<int>(lanesEnd + (charWidth * (static_cast<qreal>(longest) + predicateColumns)));
}

/// Predicates hang to the left, so that opcodes line up.
qreal ListingLayout::textX(const ListingContent& content, const ListingRow& row) const {
    if (!content.hasAddresses() || row.kind == ListingRow::Kind::label) return lanesEnd;
    const int guard = row.text.starts_with('@') ? static_cast<int>(before(row.text, " ").size()) + 1 : 0;
    return lanesEnd + (charWidth * std::max(0, predicateColumns - guard));
}

ListingHit ListingLayout::hit(const ListingContent& content, std::size_t row, qreal x) const {
    using Part = ListingHit::Part;
    if (row >= content.rows().size()) return {};
    const ListingRow& listed = content.rows()[row];
    if (x < addressX) {
        if (listed.kind != ListingRow::Kind::instruction || x < margin) return {};
        if (x < liveX) return {Part::counters};
        if (x < controlX) return {Part::liveRegisters};
        const int barrier = static_cast<int>((x - controlX) / charWidth) - waitColumn;
        const bool waits = barrier >= 0 && barrier < scoreboard_count && control_bits(listed).waits_for(barrier);
        return {waits ? Part::wait : Part::controlBits, {}, barrier};
    }
    qreal left = textX(content, listed);
    for (const auto& [token, text] : content.shownTokens(listed)) {
        const qreal right = left + (static_cast<qreal>(text.size()) * charWidth);
        if (x >= left && x < right) return {Part::token, token};
        left = right;
    }
    left += remarkGap * charWidth;
    const qreal namesWidth = static_cast<qreal>(content.namesReadBy(listed).size()) * charWidth;
    if (x >= left && x < left + namesWidth) return {Part::names};
    return {};
}

}  // namespace warpbench::gui
