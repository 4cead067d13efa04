#include "widgets/panel.hpp"

#include "widgets/overflow.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QToolButton>

namespace warpbench::gui {
namespace {

constexpr int emptyPage = 0;
constexpr int contentPage = 1;

}  // namespace

Panel::Panel(const QString& name, const QString& title)
    : QDockWidget(title), header_(new QHBoxLayout), body_(new QStackedWidget), offerButton_(new QPushButton) {
    setObjectName(name);
    title_->setText(title);
    connect(this, &QWidget::windowTitleChanged, title_, &QLabel::setText);
    setTitleBarWidget(makeHeaderBar());

    body_->setObjectName("panelBody");
    body_->addWidget(makeEmptyState());
    setWidget(body_);
}

QWidget* Panel::makeHeaderBar() {
    auto* bar = new QFrame;
    bar->setObjectName("panelHeader");
    auto* grip = iconButton("grip", tr("Drag to move this panel, or double-click to maximise it"));
    // The grip lets the mouse through to the title bar, which is what drags the dock.
    grip->setAttribute(Qt::WA_TransparentForMouseEvents);
    grip->setFocusPolicy(Qt::NoFocus);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(2, 3, 6, 3);
    row->setSpacing(4);
    row->addWidget(grip);
    row->addWidget(title_);
    header_->setSpacing(8);
    header_->setContentsMargins(2, 0, 0, 0);
    auto* controls = new QWidget;
    controls->setLayout(header_);
    row->addWidget(new OverflowRow(controls), 1);
    addWindowButtons(*row);
    return bar;
}

void Panel::addWindowButtons(QHBoxLayout& row) {
    QToolButton* dockButton = iconButton("restore", tr("Put this panel back into the window"));
    QToolButton* closeButton = iconButton("close", tr("Close this panel"));
    for (QToolButton* button : {restoreButton_, dockButton, closeButton}) {
        row.addWidget(button);
        button->hide();
    }
    connect(restoreButton_, &QToolButton::clicked, this, &Panel::maximizeToggled);
    connect(dockButton, &QToolButton::clicked, this, [this] {
        setFloating(false);
        reveal();
    });
    connect(closeButton, &QToolButton::clicked, this, &QWidget::close);
    // A dock with a title bar of its own gets no buttons from the desktop when it floats.
    for (QToolButton* button : {dockButton, closeButton})
        connect(this, &QDockWidget::topLevelChanged, button, &QWidget::setVisible);
}

QWidget* Panel::makeEmptyState() {
    auto* page = new QFrame;
    page->setObjectName("emptyState");
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(24, 6, 24, 6);
    column->addStretch();
    headline_->emphasize(1.1, QFont::Medium);
    for (Label* label : {headline_, detail_}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    }
    column->addSpacing(4);
    column->addWidget(offerButton_, 0, Qt::AlignCenter);
    column->addStretch();
    connect(offerButton_, &QPushButton::clicked, this, [this] {
        // The function is copied, because acting may replace the offer.
        const auto act = offer_.act;
        act();
    });

    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    return scroll;
}

void Panel::setTabbed(bool tabbed) {
    title_->setVisible(!tabbed);
}

void Panel::reveal() {
    show();
    raise();
    if (body_->currentIndex() == contentPage) {
        content_->setFocus();
    } else if (!offerButton_->isHidden()) {
        offerButton_->setFocus();
    } else {
        body_->currentWidget()->setFocus();
    }
}

void Panel::setFillsWindow(bool fills) {
    restoreButton_->setVisible(fills);
    setFeatures(fills ? NoDockWidgetFeatures : DockWidgetClosable | DockWidgetMovable | DockWidgetFloatable);
}

void Panel::setVisible(bool visible) {
    if (visible && isHidden()) emit aboutToOpen();
    QDockWidget::setVisible(visible);
}

bool Panel::event(QEvent* event) {
    if (event->type() != QEvent::MouseButtonDblClick) return QDockWidget::event(event);

    // A double click is not passed on to QDockWidget, which would make the panel float.
    const auto* click = static_cast<QMouseEvent*>(event);
    if (click->button() == Qt::LeftButton && titleBarWidget()->geometry().contains(click->position().toPoint()))
        emit maximizeToggled();
    event->accept();
    return true;
}

void Panel::paintEvent(QPaintEvent* event) {
    QDockWidget::paintEvent(event);
    if (!isFloating()) return;

    // The style sheet leaves room for a frame, but QDockWidget draws none around a title bar that is not its own.
    QPainter painter(this);
    painter.setPen(theme().muted);
    painter.setBrush(theme().raised);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

QString Panel::emptyReason() const {
    return body_->currentIndex() == emptyPage ? headline_->text() + '\n' + detail_->text() : QString();
}

void Panel::setContent(QWidget* content) {
    content_ = content;
    body_->addWidget(scrollingWhenShort(content));
}

void Panel::showContent() {
    body_->setCurrentIndex(contentPage);
}

void Panel::showEmpty(const QString& headline, const QString& detail, Offer offer) {
    headline_->setText(headline);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    offer_ = std::move(offer);
    offerButton_->setText(offer_.text);
    offerButton_->setVisible(!offer_.text.isEmpty());
    body_->setCurrentIndex(emptyPage);
}

}  // namespace warpbench::gui
