#include "panels/compare/diff_viewer.hpp"

#include "report/comparison/diff_text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QClipboard>
#include <QFrame>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>
#include <algorithm>
#include <map>

namespace warpbench::gui {

DiffViewer::DiffViewer() {
    setFrameShape(QFrame::NoFrame);
    connect(&Appearance::instance(), &Appearance::changed, this, [this] {
        painter_ = {};
        layOut();
    });
}

void DiffViewer::setDiff(std::shared_ptr<const ListingDiff> diff) {
    if (diff == diff_) return;
    if (!diff || !diff_ || diff->view != diff_->view) verticalScrollBar()->setValue(0);
    diff_ = std::move(diff);
    unfolded_.clear();
    current_ = -1;
    layOut();
}

void DiffViewer::setNames(std::shared_ptr<const ConstantNames> a, std::shared_ptr<const ConstantNames> b) {
    namesOfA_ = std::move(a);
    namesOfB_ = std::move(b);
    viewport()->update();
}

void DiffViewer::setFolds(const FoldOptions& folds) {
    folds_ = folds;
    unfolded_.clear();
    current_ = -1;
    layOut();
}

void DiffViewer::listItems() {
    for (const Stretch& stretch : fold(*diff_, folds_)) {
        if (stretch.folded && !unfolded_.contains(stretch.begin)) {
            items_.push_back(stretch);
            continue;
        }
        for (std::size_t row = stretch.begin; row < stretch.end; ++row) items_.push_back({row, row + 1, false});
    }
}

void DiffViewer::layOut() {
    items_.clear();
    if (diff_) listItems();
    verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(items_.size()) - rowsInSight()));
    verticalScrollBar()->setPageStep(rowsInSight());
    horizontalScrollBar()->setRange(0, diff_ ? painter_.overflow(*diff_, viewport()->width()) : 0);
    horizontalScrollBar()->setPageStep(viewport()->width() / 2);
    horizontalScrollBar()->setSingleStep(rowHeight());
    viewport()->update();
}

int DiffViewer::rowsInSight() const {
    return std::max(1, viewport()->height() / rowHeight());
}

void DiffViewer::setLitLines(int a, int b) {
    litA_ = a;
    litB_ = b;
    viewport()->update();
}

DiffPainter::Marks DiffViewer::marksOf(const DiffRow& row) const {
    return {.selected = &row == currentRow(),
            .a = {.lit = litA_ != 0 && row.a && diff_->a[row.a->line].source_line == litA_, .names = namesOfA_.get()},
            .b = {.lit = litB_ != 0 && row.b && diff_->b[row.b->line].source_line == litB_, .names = namesOfB_.get()}};
}

void DiffViewer::revealLitRows() {
    const auto isLit = [this](const Stretch& item) {
        const auto marks = marksOf(diff_->rows[item.begin]);
        return !item.folded && (marks.a.lit || marks.b.lit);
    };
    const auto top = items_.begin() + verticalScrollBar()->value();
    const auto bottom = top + std::min<std::ptrdiff_t>(rowsInSight(), items_.end() - top);
    const auto first = std::ranges::find_if(items_, isLit);
    if (first == items_.end() || std::any_of(top, bottom, isLit)) return;
    bringIntoSight(static_cast<int>(first - items_.begin()));
}

void DiffViewer::bringIntoSight(int item) {
    const int top = verticalScrollBar()->value();
    if (item < top || item >= top + rowsInSight() - 1) verticalScrollBar()->setValue(item - (rowsInSight() / 3));
}

const DiffRow* DiffViewer::currentRow() const {
    if (current_ < 0) return nullptr;
    const Stretch& item = items_[static_cast<std::size_t>(current_)];
    return item.folded ? nullptr : &diff_->rows[item.begin];
}

void DiffViewer::select(int item) {
    if (items_.empty()) return;
    current_ = std::clamp(item, 0, static_cast<int>(items_.size()) - 1);
    verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), current_ - rowsInSight() + 1, current_));
    viewport()->update();
    emit rowChosen();
}

bool DiffViewer::isChange(int item) const {
    if (item < 0) return false;
    const Stretch& stretch = items_[static_cast<std::size_t>(item)];
    return !stretch.folded && stands_out(diff_->rows[stretch.begin], folds_);
}

void DiffViewer::goToChange(Direction direction) {
    const auto count = static_cast<int>(items_.size());
    const int step = direction == Direction::next ? 1 : count - 1;
    // With nothing selected, the search starts at the first item, or backwards at the last.
    int item = current_;
    if (current_ < 0 && step != 1) item = 0;
    for (int tried = 0; tried < count; ++tried) {
        item = (item + step) % count;
        if (!isChange(item) || isChange(item - 1)) continue;
        bringIntoSight(item);
        select(item);
        return;
    }
}

void DiffViewer::goToRow(std::size_t row) {
    // The item is looked up anew each time, because unfolding replaces `items_`.
    const auto itemWithRow = [this, row] { return std::ranges::upper_bound(items_, row, {}, &Stretch::begin) - 1; };
    if (itemWithRow()->folded) {
        unfolded_.insert(itemWithRow()->begin);
        layOut();
    }
    bringIntoSight(static_cast<int>(itemWithRow() - items_.begin()));
    select(static_cast<int>(itemWithRow() - items_.begin()));
}

void DiffViewer::unfoldCurrent() {
    if (current_ < 0 || currentRow() != nullptr) return;
    unfolded_.insert(items_[static_cast<std::size_t>(current_)].begin);
    layOut();
    emit rowChosen();
}

void DiffViewer::copy() const {
    if (diff_) QGuiApplication::clipboard()->setText(toQt(unified_diff(*diff_, folds_, diff_->rows.size())));
}

void DiffViewer::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().base);
    QRect area(0, 0, viewport()->width(), rowHeight());
    bool aFollowsGap = true;
    bool bFollowsGap = true;
    for (int i = verticalScrollBar()->value(); std::cmp_less(i, items_.size()) && area.top() < viewport()->height();
         ++i) {
        const Stretch& item = items_[static_cast<std::size_t>(i)];
        if (item.folded) {
            painter_.paintFold(painter, area, toQt(folded_text(*diff_, item)), i == current_);
            aFollowsGap = true;
            bFollowsGap = true;
        } else {
            const DiffRow& row = diff_->rows[item.begin];
            DiffPainter::Marks marks = marksOf(row);
            marks.a.followsGap = aFollowsGap;
            marks.b.followsGap = bFollowsGap;
            painter_.paintRow(painter, area, *diff_, row, folds_, marks, horizontalScrollBar()->value());
            if (row.a) aFollowsGap = false;
            if (row.b) bFollowsGap = false;
        }
        area.translate(0, rowHeight());
    }
}

void DiffViewer::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void DiffViewer::mousePressEvent(QMouseEvent* event) {
    const int item = verticalScrollBar()->value() + (event->pos().y() / rowHeight());
    if (event->button() != Qt::LeftButton || std::cmp_greater_equal(item, items_.size())) return;
    select(item);
    unfoldCurrent();
}

void DiffViewer::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (currentRow() != nullptr) emit rowActivated();
}

void DiffViewer::keyPressEvent(QKeyEvent* event) {
    const auto all = static_cast<int>(items_.size());
    const std::map<int, int> steps{
        {Qt::Key_Up, -1},     {Qt::Key_Down, 1}, {Qt::Key_PageUp, -rowsInSight()}, {Qt::Key_PageDown, rowsInSight()},
        {Qt::Key_Home, -all}, {Qt::Key_End, all}};
    if (const auto step = steps.find(event->key()); step != steps.end()) {
        const int from = current_ >= 0 ? current_ : verticalScrollBar()->value() - 1;
        select(from + step->second);
    } else if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QAbstractScrollArea::keyPressEvent(event);
    } else if (currentRow() != nullptr) {
        emit rowActivated();
    } else {
        unfoldCurrent();
    }
}

void DiffViewer::wheelEvent(QWheelEvent* event) {
    if (!zoomOnWheel(*event)) QAbstractScrollArea::wheelEvent(event);
}

}  // namespace warpbench::gui
