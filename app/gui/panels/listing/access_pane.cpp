#include "panels/listing/access_pane.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_trace.hpp"
#include "panels/listing/listing_view.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>

namespace warpbench::gui {

AccessPane::AccessPane(const SourceFile& source, const Navigator& navigator, const LiveTrace& trace,
                       const ListingView& view)
    : source_(source), navigator_(navigator), trace_(trace), view_(view) {
    // The name gives it the style of other footers, with a line above.
    setObjectName("panelFooter");
    setAttribute(Qt::WA_StyledBackground);
    caption_->setObjectName("accessPattern");
    caption_->setWordWrap(true);
    origin_->setObjectName("accessOrigin");
    origin_->emphasize(0.92, QFont::Normal);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(ListingLayout::margin, 5, ListingLayout::margin, 0);
    column->setSpacing(2);
    column->addWidget(caption_);
    column->addWidget(origin_);
    column->addSpacing(2);
    column->addWidget(lanes_);
    hide();
}

void AccessPane::setWanted(bool wanted) {
    wanted_ = wanted;
    refresh();
}

void AccessPane::refresh() {
    if (auto traced = trace_.chosen(); traced != traced_ || file_ != source_.active().path) {
        traced_ = std::move(traced);
        file_ = source_.active().path;
        byLine_ = traced_ ? worst_access_by_line(*traced_, file_.native()) : std::map<int, TracedAccess>{};
    }
    const auto access = wanted_ && traced_ ? selectedAccess() : std::nullopt;
    const bool isShown = access && access->sample != nullptr;
    if (isShown) describe(*access);
    const bool wasShown = !isHidden();
    if (isShown == wasShown) return;
    setVisible(isShown);
    // The listing is about to scroll to what was selected, and must know how much room it has for that.
    parentWidget()->layout()->activate();
}

std::optional<TracedAccess> AccessPane::worstOfRows(std::span<const std::size_t> rows) const {
    std::optional<TracedAccess> worst;
    for (const std::size_t row : rows) {
        const auto access = view_.content().accessOf(*traced_, row);
        if (access && (!worst || is_worse_access(*access, *worst))) worst = access;
    }
    return worst;
}

std::optional<TracedAccess> AccessPane::selectedAccess() const {
    if (view_.currentRow() >= 0) {
        if (const auto access = view_.content().accessOf(*traced_, static_cast<std::size_t>(view_.currentRow())))
            return access;
    } else if (const auto access = worstOfRows(view_.evidenceRows())) {
        return access;
    }
    const auto found = byLine_.find(navigator_.toEditor(*traced_->build).backward(navigator_.linkedLine()));
    if (found == byLine_.end()) return std::nullopt;
    return found->second;
}

void AccessPane::describe(const TracedAccess& access) {
    lanes_->setSample(*access.sample);
    lanes_->setDimmed(trace_.isStale());
    caption_->setText(sentence(traced_->pattern_at(access.place())));
    const Heat::Spot& spot = *access.spot;
    QString state = trace_.isStale() ? tr("Stale trace") : tr("Traced");
    if (trace_.isProvisional()) state = tr("Provisional trace");
    origin_->setText(tr("%1: %2 at %3, %4  \u00B7  %5")
                         .arg(state, toQt(spot.code->instructions[spot.instruction].opcode), addressText(spot.row()),
                              toQt(sampled_warp_text(*access.sample, traced_->trace.launch.launch)),
                              toQt(lanes_->picture().legend)));
    lanes_->setAccessibleDescription(caption_->text());
    lanes_->setToolTip(plainTooltip(toQt(traced_access_help(*traced_, access, spot.counters))));
}

}  // namespace warpbench::gui
