#include "widgets/overflow.hpp"

#include "widgets/icons.hpp"
#include "widgets/labels.hpp"

#include <QApplication>
#include <QEvent>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// Stands between a scroll area and its content, so that the area scrolls only below the content's least size. Without
/// it, content with a wrapping label would get its whole preferred height, and the area would scroll a table that can
/// scroll by itself.
class LeastSizeHolder : public QWidget {
public:
    explicit LeastSizeHolder(QWidget* content) : content_(content) { content->setParent(this); }

    QSize sizeHint() const override { return content_->sizeHint(); }
    QSize minimumSizeHint() const override { return content_->minimumSizeHint().expandedTo(content_->minimumSize()); }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest) updateGeometry();
        if (event->type() == QEvent::Resize) content_->setGeometry(rect());
        return QWidget::event(event);
    }

private:
    QWidget* content_;
};

}  // namespace

QScrollArea* scrollingWhenShort(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(new LeastSizeHolder(content));
    area->widget()->setAutoFillBackground(false);
    area->viewport()->setAutoFillBackground(false);
    return area;
}

OverflowRow::OverflowRow(QWidget* row)
    : viewport_(new QWidget(this)), row_(row), more_(iconButton("forward", tr("More controls"))) {
    row_->setParent(viewport_);
    viewport_->installEventFilter(this);
    more_->setParent(this);
    more_->setFocusPolicy(Qt::NoFocus);
    more_->hide();
    connect(more_, &QToolButton::clicked, this, &OverflowRow::moveAlong);
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* focused) {
        if (isVisible() && row_->isAncestorOf(focused)) bringIntoSight(focused);
    });
}

OverflowRow::~OverflowRow() {
    // QWidget's destructor may move the focus, and Qt ends the connection only after that.
    disconnect(qApp, nullptr, this, nullptr);
}

QSize OverflowRow::sizeHint() const {
    return row_->sizeHint();
}

QSize OverflowRow::minimumSizeHint() const {
    return {0, row_->minimumSizeHint().height()};
}

bool OverflowRow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::LayoutRequest) {
        updateGeometry();
        placeRow();
    }
    return QWidget::eventFilter(watched, event);
}

void OverflowRow::resizeEvent(QResizeEvent* event) {
    placeRow();
    QWidget::resizeEvent(event);
}

int OverflowRow::hiddenWidth() const {
    return row_->width() - viewport_->width();
}

void OverflowRow::moveAlong() {
    const bool isAtEnd = offset_ >= hiddenWidth();
    offset_ = isAtEnd ? 0 : offset_ + (viewport_->width() * 3 / 4);
    placeRow();
}

void OverflowRow::bringIntoSight(const QWidget* control) {
    const int left = control->mapTo(row_, QPoint()).x();
    offset_ = std::max(offset_, left + control->width() - viewport_->width());
    offset_ = std::min(offset_, left);
    placeRow();
}

void OverflowRow::placeRow() {
    const int needed = row_->minimumSizeHint().width();
    const bool overflows = needed > width();
    const int room = overflows ? std::max(0, width() - more_->sizeHint().width()) : width();
    viewport_->setGeometry(0, 0, room, height());
    row_->resize(std::max(needed, room), height());
    offset_ = std::clamp(offset_, 0, hiddenWidth());
    row_->move(-offset_, 0);

    more_->setVisible(overflows);
    if (!overflows) return;
    more_->setGeometry(room, 0, width() - room, height());
    more_->setIcon(icon(offset_ < hiddenWidth() ? "forward" : "back", &Theme::accent));
}

}  // namespace warpbench::gui
