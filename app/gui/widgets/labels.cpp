#include "widgets/labels.hpp"

#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QAction>
#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolButton>
#include <QToolTip>
#include <array>

namespace warpbench::gui {

Label::Label(Tone tone, const QString& text) : QLabel(text) {
    setTextFormat(Qt::PlainText);
    setTone(tone);
}

void Label::setTone(Tone tone) {
    static constexpr std::array names{"normal", "muted", "faint", "bright", "change", "warning", "error", "accent"};
    const QString name = names.at(static_cast<std::size_t>(tone));
    if (property("tone") == name) return;
    setProperty("tone", name);
    // A style sheet does not notice a changed property by itself.
    style()->unpolish(this);
    style()->polish(this);
}

void Label::emphasize(double scale, QFont::Weight weight) {
    // The font is set through a style sheet, because a change of tone or theme would undo setFont.
    setStyleSheet(QStringLiteral("QLabel { font-size: %1pt; font-weight: %2; }")
                      .arg(QApplication::font().pointSizeF() * scale)
                      .arg(weight));
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, QLabel::minimumSizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() || sizeHint().width() <= width())
        return Label::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
    return true;
}

void ElidedLabel::paintEvent(QPaintEvent* event) {
    if (sizeHint().width() <= width()) {
        Label::paintEvent(event);
        return;
    }
    QPainter painter(this);
    painter.drawText(contentsRect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

QToolButton* iconButton(const QString& iconName, const QString& name) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setToolTip(name);
    button->setAccessibleName(name);
    return button;
}

QToolButton* buttonShownWhileEnabled(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    // The button is only hidden here, never shown: it has no parent yet, so showing it would make it a window.
    if (!action->isEnabled()) button->hide();
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    return button;
}

}  // namespace warpbench::gui
