#include "compare/diff_viewer.hpp"

#include "report/diff_text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <algorithm>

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

void DiffViewer::setFolds(const FoldOptions& folds) {
    folds_ = folds;
    unfolded_.clear();
    current_ = -1;
    layOut();
}

void DiffViewer::layOut() {
    items_.clear();
    for (const Stretch& stretch : diff_ ? fold(*diff_, folds_) : std::vector<Stretch>{}) {
        const bool folded = stretch.folded && !unfolded_.contains(stretch.begin);
        if (folded) items_.push_back(stretch);
        for (std::size_t row = stretch.begin; !folded && row < stretch.end; ++row)
            items_.push_back({row, row + 1, false});
    }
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
    std::tie(litA_, litB_) = std::pair(a, b);
    viewport()->update();
}

DiffPainter::Marks DiffViewer::marksOf(const DiffRow& row) const {
    return {&row == currentRow(), litA_ != 0 && row.a && diff_->a[row.a->line].source_line == litA_,
            litB_ != 0 && row.b && diff_->b[row.b->line].source_line == litB_};
}

void DiffViewer::revealLitRows() {
    const auto isLit = [this](const Stretch& item) {
        const auto marks = marksOf(diff_->rows[item.begin]);
        return !item.folded && (marks.litA || marks.litB);
    };
    const auto top = items_.begin() + verticalScrollBar()->value();
    const auto first = std::ranges::find_if(items_, isLit);
    if (first == items_.end() ||
        std::any_of(top, top + std::min<std::ptrdiff_t>(rowsInSight(), items_.end() - top), isLit))
        return;
    bringIntoSight(static_cast<int>(first - items_.begin()));
}

void DiffViewer::bringIntoSight(int item) {
    const int top = verticalScrollBar()->value();
    if (item < top || item >= top + rowsInSight() - 1) verticalScrollBar()->setValue(item - (rowsInSight() / 3));
}

const DiffRow* DiffViewer::currentRow() const {
    const Stretch* item = current_ >= 0 ? &items_[static_cast<std::size_t>(current_)] : nullptr;
    return item != nullptr && !item->folded ? &diff_->rows[item->begin] : nullptr;
}

void DiffViewer::select(int item) {
    if (items_.empty()) return;
    current_ = std::clamp(item, 0, static_cast<int>(items_.size()) - 1);
    verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), current_ - rowsInSight() + 1, current_));
    viewport()->update();
    emit rowChosen();
}

void DiffViewer::goToChange(Direction direction) {
    const auto count = static_cast<int>(items_.size());
    const auto changedAt = [this](int item) {
        return item >= 0 && !items_[static_cast<std::size_t>(item)].folded &&
               stands_out(diff_->rows[items_[static_cast<std::size_t>(item)].begin], folds_);
    };
    const int step = direction == Direction::next ? 1 : count - 1;
    for (int tried = 0, item = current_ < 0 && step != 1 ? 0 : current_; tried < count; ++tried) {
        item = (item + step) % count;
        if (!changedAt(item) || changedAt(item - 1)) continue;
        bringIntoSight(item);
        select(item);
        return;
    }
}

void DiffViewer::goToRow(std::size_t row) {
    const auto holder = [this, row] { return std::ranges::upper_bound(items_, row, {}, &Stretch::begin) - 1; };
    if (holder()->folded) {
        unfolded_.insert(holder()->begin);
        layOut();
    }
    bringIntoSight(static_cast<int>(holder() - items_.begin()));
    select(static_cast<int>(holder() - items_.begin()));
}

void DiffViewer::unfoldCurrent() {
    if (current_ < 0 || currentRow() != nullptr) return;
    unfolded_.insert(items_[static_cast<std::size_t>(current_)].begin);
    layOut();
    emit rowChosen();
}

void DiffViewer::copy() const {
    if (diff_) QGuiApplication::clipboard()->setText(toQt(unified(*diff_, folds_, diff_->rows.size())));
}

void DiffViewer::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().base);
    QRect area(0, 0, viewport()->width(), rowHeight());
    for (int i = verticalScrollBar()->value(); std::cmp_less(i, items_.size()) && area.top() < viewport()->height();
         ++i, area.translate(0, rowHeight())) {
        const Stretch& item = items_[static_cast<std::size_t>(i)];
        if (item.folded) {
            painter_.paintFold(painter, area, toQt(folded_text(*diff_, item)), i == current_);
        } else {
            const DiffRow& row = diff_->rows[item.begin];
            painter_.paintRow(painter, area, *diff_, row, folds_, marksOf(row), horizontalScrollBar()->value());
        }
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
        select((current_ >= 0 ? current_ : verticalScrollBar()->value() - 1) + step->second);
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
