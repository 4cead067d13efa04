#include "shell/maximizer.hpp"

#include "widgets/panel.hpp"

#include <QApplication>
#include <QLayout>
#include <QMainWindow>

namespace warpbench::gui {

Maximizer::Maximizer(QMainWindow& window, std::span<Panel* const> panels)
    : window_(window), panels_(panels.begin(), panels.end()) {
    for (Panel* panel : panels_) {
        connect(panel, &Panel::maximizeToggled, this, [this, panel] { toggle(*panel); });
        connect(panel, &Panel::aboutToOpen, this, &Maximizer::restore);
        // A panel that was floating has been put back into the window.
        connect(panel, &QDockWidget::topLevelChanged, this, &Maximizer::restore, Qt::QueuedConnection);
    }
    connect(qApp, &QApplication::focusChanged, this,
            [this](const QWidget*, const QWidget* focused) { followFocus(focused); });
}

void Maximizer::toggleFocused() {
    const QWidget* focused = QApplication::focusWidget();
    for (Panel* panel : panels_) {
        if (!panel->isAncestorOf(focused)) continue;
        toggle(*panel);
        return;
    }
    if (isMaximized()) {
        restore();
    } else {
        maximize(*window_.centralWidget());
    }
}

void Maximizer::toggle(Panel& panel) {
    if (panel.isFloating()) {
        panel.setWindowState(panel.windowState() ^ Qt::WindowMaximized);
    } else if (isMaximized()) {
        restore();
    } else {
        if (!panel.isAncestorOf(QApplication::focusWidget())) panel.reveal();
        panel.setFillsWindow(true);
        maximize(panel);
    }
}

void Maximizer::maximize(QWidget& part) {
    emit maximizedChanged(true);
    normalLayout_ = window_.saveState();
    // A floating panel takes no room from the window, and may be on another screen.
    for (Panel* panel : panels_) {
        if (panel != &part && !panel->isFloating()) panel->hide();
    }
    window_.centralWidget()->setVisible(&part == window_.centralWidget());
    maximized_ = &part;
}

void Maximizer::restore() {
    if (!isMaximized()) return;
    if (auto* panel = qobject_cast<Panel*>(maximized_)) panel->setFillsWindow(false);
    maximized_ = nullptr;

    window_.centralWidget()->show();
    window_.restoreState(normalLayout_);
    window_.layout()->activate();
    emit maximizedChanged(false);
}

QByteArray Maximizer::normalLayout() const {
    return isMaximized() ? normalLayout_ : window_.saveState();
}

/// Commands such as "Go to line" give the keyboard to the editor, which must then be in sight.
void Maximizer::followFocus(const QWidget* focused) {
    const QWidget* editor = window_.centralWidget();
    if (isMaximized() && maximized_ != editor && editor->isAncestorOf(focused)) restore();
}

}  // namespace warpbench::gui
