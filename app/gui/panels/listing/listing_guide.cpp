#include "panels/listing/listing_guide.hpp"

#include "analysis/control_bits.hpp"
#include "support/text.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QKeyEvent>
#include <QMouseEvent>
#include <QScrollBar>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// Whether row `first` ran more recently than row `second`, when execution reaches row `from`. A row below `from` can
/// only have run in the loop's previous round.
bool ranMoreRecently(int first, int second, int from) {
    const bool firstIsAbove = first < from;
    const bool secondIsAbove = second < from;
    if (firstIsAbove != secondIsAbove) return firstIsAbove;
    return first > second;
}

}  // namespace

ListingGuide::ListingGuide(ListingView& view) : QObject(&view), view_(view) {
    view.viewport()->setMouseTracking(true);
    view.viewport()->installEventFilter(this);
    view.installEventFilter(this);
    connect(&view, &ListingView::clicked, this, [this](int row, const ListingHit& hit) {
        if (const auto destination = destinationOf(row, hit)) {
            jumpTo(*destination);
        } else if (const auto name = register_in(hit.token); !name.empty()) {
            lightRegister(name == register_ ? std::string() : std::string(name));
        }
    });
    // The remembered rows and the lit register would be wrong in the new code.
    connect(&view, &ListingView::sectionChanged, this, [this] {
        back_.clear();
        forward_.clear();
        lightRegister({});
    });
}

std::optional<int> ListingGuide::destinationOf(int row, const ListingHit& hit) const {
    const ListingContent& content = view_.content();
    if (hit.part == ListingHit::Part::nothing) return std::nullopt;
    const Outline& outline = *content.outline();
    if (hit.part == ListingHit::Part::wait) {
        const auto awaited =
            awaited_instructions(*content.sass, *outline.instruction_on(static_cast<std::size_t>(row)), hit.barrier);
        if (awaited.empty()) return std::nullopt;
        return static_cast<int>(outline.instruction_rows[awaited.front()]);
    }
    auto name = hit.token.text;
    if (consume(name, "`(")) name = before(name, ")");
    const auto label = outline.labels.find(name);
    if (label == outline.labels.end()) return std::nullopt;
    return static_cast<int>(outline.instruction_rows[label->second.instruction]);
}

void ListingGuide::followBranch() {
    const int row = view_.currentRow();
    if (row < 0) return;
    const ListingContent& content = view_.content();
    for (const Token& token : tokenize(content.rows()[static_cast<std::size_t>(row)].text, content.listing->language)) {
        if (const auto destination = destinationOf(row, {ListingHit::Part::token, token})) {
            jumpTo(*destination);
            return;
        }
    }
}

void ListingGuide::followWait() {
    const int row = view_.currentRow();
    const ListingContent& content = view_.content();
    if (row < 0 || content.sass == nullptr || !content.outline()->instruction_on(static_cast<std::size_t>(row))) return;
    const ControlBits bits = control_bits(content.rows()[static_cast<std::size_t>(row)]);
    std::optional<int> nearest;
    for (int barrier = 0; barrier < scoreboard_count; ++barrier) {
        if (!bits.waits_for(barrier)) continue;
        const auto found = destinationOf(row, {ListingHit::Part::wait, {}, barrier});
        if (found && (!nearest || ranMoreRecently(*found, *nearest, row))) nearest = found;
    }
    if (nearest) jumpTo(*nearest);
}

void ListingGuide::goToPeak(Direction direction) {
    const ListingContent& content = view_.content();
    if (!content.pressure || content.pressure->peaks.empty()) return;
    const auto& peaks = content.pressure->peaks;
    const auto rowOf = [&content](std::size_t instruction) {
        return static_cast<int>(content.outline()->instruction_rows[instruction]);
    };
    const auto at = std::ranges::find(peaks, view_.currentRow(), rowOf);
    if (at == peaks.end()) {
        const auto liveAt = [&content](std::size_t peak) { return content.pressure->live[peak]; };
        const std::size_t highest = std::ranges::max(peaks, {}, liveAt);
        jumpTo(rowOf(highest));
        return;
    }
    const std::size_t step = direction == Direction::next ? 1 : peaks.size() - 1;
    const auto index = static_cast<std::size_t>(at - peaks.begin());
    jumpTo(rowOf(peaks[(index + step) % peaks.size()]));
}

ListingGuide::Spot ListingGuide::here() const {
    const int scroll = view_.verticalScrollBar()->value();
    return {view_.currentRow() >= 0 ? view_.currentRow() : scroll, scroll};
}

void ListingGuide::jumpTo(int row) {
    if (row != view_.currentRow()) {
        back_.push_back(here());
        forward_.clear();
    }
    view_.chooseRow(row);
    emit changed();
}

void ListingGuide::retrace(std::vector<Spot>& from, std::vector<Spot>& to) {
    if (from.empty()) return;
    to.push_back(here());
    view_.verticalScrollBar()->setValue(from.back().scroll);
    view_.chooseRow(from.back().row);
    from.pop_back();
    emit changed();
}

void ListingGuide::lightRegister(std::string name) {
    const ListingContent& content = view_.content();
    register_ = std::move(name);
    if (register_.empty()) {
        view_.setMentions({});
    } else {
        view_.setMentions(content.sass != nullptr ? mentions_of(*content.sass, register_)
                                                  : mentions_of(*content.ptx, register_));
    }
    emit changed();
}

QString ListingGuide::litRegisterText() const {
    const auto& mentions = view_.mentions();
    if (mentions.empty()) return {};
    const auto writes = static_cast<std::size_t>(std::ranges::count(mentions, true, &Mention::written));
    return toQt(
        fmt::format("{}: {}, {}", register_, count_of(writes, "write"), count_of(mentions.size() - writes, "read")));
}

bool ListingGuide::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) lightRegister({});
    // The event's type is tested before the view is touched, as other events still come while it is destroyed.
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr || watched != view_.viewport()) return false;
    if (event->type() == QEvent::MouseMove) {
        const auto [row, hit] = view_.hitAt(mouse->pos());
        view_.viewport()->setCursor(destinationOf(row, hit) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    } else if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick) {
        if (mouse->button() == Qt::BackButton) goBack();
        if (mouse->button() == Qt::ForwardButton) goForward();
    }
    return false;
}

}  // namespace warpbench::gui
