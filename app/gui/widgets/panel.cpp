#include "widgets/panel.hpp"

#include <QBoxLayout>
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

    auto* bar = new QFrame;
    bar->setObjectName("panelHeader");
    auto* grip = iconButton("grip", tr("Drag to move this panel"));
    // The dock moves when its title bar gets the mouse.
    grip->setAttribute(Qt::WA_TransparentForMouseEvents);
    grip->setFocusPolicy(Qt::NoFocus);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(2, 3, 6, 3);
    row->setSpacing(4);
    row->addWidget(grip);
    row->addWidget(title_);
    header_->setSpacing(8);
    header_->setContentsMargins(2, 0, 0, 0);
    row->addLayout(header_, 1);
    setTitleBarWidget(bar);

    body_->setObjectName("panelBody");
    body_->addWidget(makeEmptyState());
    setWidget(body_);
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
        body_->currentWidget()->setFocus();
    } else {
        offerButton_->setFocus();
    }
}

QString Panel::emptyReason() const {
    return body_->currentIndex() == emptyPage ? headline_->text() + '\n' + detail_->text() : QString();
}

void Panel::setContent(QWidget* content) {
    body_->addWidget(content);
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
