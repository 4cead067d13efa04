#include "panels/listing/listing_view.hpp"

#include "panels/listing/listing_gutter.hpp"
#include "panels/listing/listing_help.hpp"
#include "widgets/column_titles.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QFrame>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QKeyEvent>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>
#include <algorithm>

namespace warpbench::gui {

ListingView::ListingView()
    : titles_(new ColumnTitles([this](QPainter& painter, const QRect& area) {
          painter.translate(-horizontalScrollBar()->value(), 0);
          paintColumnTitles(painter, layout_, area);
      })) {
    titles_->setParent(this);
    setFrameShape(QFrame::NoFrame);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&Appearance::instance(), &Appearance::changed, this, [this] { setContent(content_); });
    setContent({});
}

void ListingView::setContent(ListingContent content) {
    const bool isOtherSection = content.section != content_.section;
    if (isOtherSection && content.listing == content_.listing) clearSelection();
    content_ = std::move(content);
    layout_ = ListingLayout(content_, columnsThatFit());
    if (std::max(current_, anchor_) >= rowCount()) clearSelection();
    titles_->setVisible(content_.sass != nullptr);
    setViewportMargins(0, content_.sass != nullptr ? titles_->height() : 0, 0, 0);
    layOut();
    if (!isOtherSection) return;
    marks_.evidence.clear();
    emit sectionChanged();
}

/// Leaves out the traffic and the live registers in a narrow panel, where the instructions need the room.
ListingColumns ListingView::columnsThatFit() const {
    const int characters = width() / QFontMetrics(Appearance::instance().codeFont()).averageCharWidth();
    ListingColumns fitting = columns_;
    fitting.traffic = characters >= 62;
    fitting.liveRegisters = columns_.liveRegisters && characters >= 45;
    return fitting;
}

void ListingView::setPressure(std::shared_ptr<const Pressure> pressure) {
    if (content_.pressure == pressure) return;
    content_.pressure = std::move(pressure);
    viewport()->update();
}

void ListingView::setColumns(ListingColumns columns) {
    columns_ = columns;
    setContent(content_);
}

void ListingView::showEvidence(std::vector<std::size_t> rows) {
    if (rows.empty() && marks_.evidence.empty()) return;
    if (!rows.empty()) scrollTo(static_cast<int>(rows.front()));
    std::ranges::sort(rows);
    // The evidence is the newer choice, so a row that was selected before gives way.
    if (!rows.empty()) clearSelection();
    marks_.evidence = std::move(rows);
    viewport()->update();
}

void ListingView::setMentions(std::vector<Mention> mentions) {
    marks_.mentions = std::move(mentions);
    viewport()->update();
}

void ListingView::layOut() {
    verticalScrollBar()->setRange(0, std::max(0, rowCount() - rowsInSight()));
    verticalScrollBar()->setPageStep(rowsInSight());
    horizontalScrollBar()->setRange(0, std::max(0, layout_.width - viewport()->width()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    horizontalScrollBar()->setSingleStep(rowHeight());
    titles_->resize(viewport()->width(), titles_->height());
    titles_->update();
    viewport()->update();
}

void ListingView::setDimmed(bool dimmed) {
    if (marks_.dimmed == dimmed) return;
    marks_.dimmed = dimmed;
    viewport()->update();
}

void ListingView::setLitRows(std::vector<std::size_t> rows) {
    // Every key press comes here, and most change nothing.
    if (marks_.lit != rows) viewport()->update();
    marks_.lit = std::move(rows);
    // Selecting a single row only serves to light its source line, so the selection goes when another line is lit.
    const bool pointsElsewhere = !std::ranges::binary_search(marks_.lit, static_cast<std::size_t>(current_));
    const bool isSingleRow = current_ >= 0 && current_ == anchor_;
    if (isSingleRow && pointsElsewhere && !hasFocus() && !marks_.search) {
        clearSelection();
        viewport()->update();
    }
}

void ListingView::revealLitRows() {
    const int top = verticalScrollBar()->value();
    const auto next = std::ranges::lower_bound(marks_.lit, static_cast<std::size_t>(top));
    if (marks_.lit.empty() || (next != marks_.lit.end() && std::cmp_less(*next, top + rowsInSight()))) return;
    scrollTo(static_cast<int>(marks_.lit.front()));
}

void ListingView::scrollTo(int row) {
    const int top = verticalScrollBar()->value();
    if (row < top || row >= top + rowsInSight()) verticalScrollBar()->setValue(row - (rowsInSight() / 3));
}

void ListingView::chooseRow(int row) {
    scrollTo(row);
    moveTo(row, Selection::move);
}

void ListingView::moveTo(int row, Selection selection) {
    if (rowCount() == 0) return;
    current_ = std::clamp(row, 0, rowCount() - 1);
    if (selection == Selection::move || anchor_ < 0) anchor_ = current_;
    verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), current_ - rowsInSight() + 1, current_));
    viewport()->update();
    if (selection == Selection::move) emit rowChosen(current_);
}

void ListingView::clearSelection() {
    current_ = -1;
    anchor_ = -1;
}

void ListingView::selectAll() {
    anchor_ = rowCount() > 0 ? 0 : -1;
    current_ = rowCount() - 1;
    viewport()->update();
}

void ListingView::copy() const {
    auto rows = content_.rows();
    if (current_ >= 0) {
        rows = rows.subspan(static_cast<std::size_t>(std::min(current_, anchor_)),
                            static_cast<std::size_t>(std::abs(current_ - anchor_)) + 1);
    }
    copyRows(rows);
}

void ListingView::copyRows(std::span<const ListingRow> rows) const {
    QString text;
    for (const auto& row : rows) text += content_.plainText(row) + '\n';
    QGuiApplication::clipboard()->setText(text);
}

SearchResult ListingView::search(const SearchQuery& query, SearchStep step) {
    marks_.search = query.expression();
    viewport()->update();
    if (!marks_.search) return {};
    const auto matches = [this](const QString& text) {
        return !text.isEmpty() && marks_.search->match(text).hasMatch();
    };
    std::vector<int> found;
    for (int i = 0; i < rowCount(); ++i) {
        const ListingRow& row = content_.rows()[static_cast<std::size_t>(i)];
        // A name that is shown short is also found by its full form, which the user may have pasted.
        const bool matchesInFull = content_.symbols && matches(toQt(row.text));
        if (matchesInFull || matches(content_.shownText(row)) || matches(content_.namesReadBy(row))) found.push_back(i);
    }
    if (found.empty()) return {};
    const auto here = std::ranges::lower_bound(found, current_ >= 0 ? current_ : verticalScrollBar()->value());
    const auto total = static_cast<int>(found.size());
    const int index =
        matchAfterStep(static_cast<int>(here - found.begin()), here != found.end() && *here == current_, total, step);
    if (step != SearchStep::recount) chooseRow(found[static_cast<std::size_t>(index)]);
    return {index + 1, total};
}

int ListingView::rowsInSight() const {
    return std::max(1, viewport()->height() / rowHeight());
}

int ListingView::rowAt(int y) const {
    return verticalScrollBar()->value() + (y < 0 ? -1 : y / rowHeight());
}

std::pair<int, ListingHit> ListingView::hitAt(QPoint point) const {
    const int row = rowAt(point.y());
    return {row, layout_.hit(content_, static_cast<std::size_t>(row), point.x() + horizontalScrollBar()->value())};
}

void ListingView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    marks_.firstSelected = std::min(current_, anchor_);
    marks_.lastSelected = std::max(current_, anchor_);
    marks_.current = current_;
    paintListing(painter, viewport()->rect(), layout_, content_, marks_, verticalScrollBar()->value(),
                 horizontalScrollBar()->value());
}

void ListingView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    viewport()->update();
    titles_->update();
}

void ListingView::resizeEvent(QResizeEvent* event) {
    const int top = verticalScrollBar()->value();
    const bool wasInSight = current_ >= top && current_ < top + (event->oldSize().height() / rowHeight());
    if (content_.sass != nullptr && layout_.columns != columnsThatFit())
        layout_ = ListingLayout(content_, columnsThatFit());
    layOut();
    // Selecting an access opens a pane under the listing, which must not cover the selected row.
    if (wasInSight && current_ >= top + rowsInSight()) verticalScrollBar()->setValue(current_ - rowsInSight() + 1);
}

void ListingView::setSource(const fs::path& file, const LineMap& toEditor) {
    const auto index = content_.listing ? content_.listing->file_index(file.native()) : std::nullopt;
    if (content_.sourceFile != index || content_.toEditor != toEditor) viewport()->update();
    content_.sourceFile = index;
    content_.toEditor = toEditor;
}

void ListingView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    moveTo(rowAt(event->pos().y()),
           event->modifiers().testFlag(Qt::ShiftModifier) ? Selection::extend : Selection::move);
}

void ListingView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) moveTo(rowAt(event->pos().y()), Selection::extend);
}

void ListingView::mouseReleaseEvent(QMouseEvent* event) {
    const auto [row, hit] = hitAt(event->pos());
    if (event->button() == Qt::LeftButton && row == current_ && row == anchor_) emit clicked(row, hit);
}

void ListingView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (current_ >= 0 && event->button() == Qt::LeftButton) emit rowActivated(current_);
}

void ListingView::keyPressEvent(QKeyEvent* event) {
    const auto selection = event->modifiers().testFlag(Qt::ShiftModifier) ? Selection::extend : Selection::move;
    const int from = current_ >= 0 ? current_ : verticalScrollBar()->value() - 1;
    switch (event->key()) {
        case Qt::Key_Up:
            moveTo(from - 1, selection);
            break;
        case Qt::Key_Down:
            moveTo(from + 1, selection);
            break;
        case Qt::Key_PageUp:
            moveTo(from - rowsInSight(), selection);
            break;
        case Qt::Key_PageDown:
            moveTo(from + rowsInSight(), selection);
            break;
        case Qt::Key_Home:
            moveTo(0, selection);
            break;
        case Qt::Key_End:
            moveTo(rowCount() - 1, selection);
            break;
        case Qt::Key_Return:
        case Qt::Key_Enter:
            if (current_ >= 0) emit rowActivated(current_);
            break;
        default:
            QAbstractScrollArea::keyPressEvent(event);
    }
}

void ListingView::wheelEvent(QWheelEvent* event) {
    if (!zoomOnWheel(*event)) QAbstractScrollArea::wheelEvent(event);
}

void ListingView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction(current_ >= 0 ? tr("Copy") : tr("Copy all"), this, &ListingView::copy);
    menu.addAction(tr("Select all"), this, &ListingView::selectAll);
    const int row = event->reason() == QContextMenuEvent::Mouse ? hitAt(event->pos()).first : current_;
    if (row >= 0 && row < rowCount()) {
        menu.addSeparator();
        for (const SourceLine& place :
             content_.listing->origins[content_.rows()[static_cast<std::size_t>(row)].origin]) {
            const QString name = menuText(pathText(fs::path(content_.listing->files[place.file]).filename()));
            menu.addAction(tr("Go to %1:%2").arg(name).arg(place.line), this,
                           [this, place] { emit placeRequested(place); });
        }
    }
    menu.exec(event->globalPos());
}

bool ListingView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto [row, hit] = hitAt(help->pos());
    QToolTip::showText(help->globalPos(), listingHelp(content_, static_cast<std::size_t>(row), hit), this);
    return true;
}

}  // namespace warpbench::gui
