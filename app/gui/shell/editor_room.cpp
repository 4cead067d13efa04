#include "shell/editor_room.hpp"

#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <QMainWindow>
#include <QScopedValueRollback>
#include <algorithm>

namespace warpbench::gui {

EditorRoom::EditorRoom(QMainWindow& window) : window_(window) {
    window.installEventFilter(this);
    window.centralWidget()->installEventFilter(this);
}

void EditorRoom::setPaused(bool paused) {
    isPaused_ = paused;
    if (!paused && window_.width() != fittedWindowWidth_) fitDocks();
}

bool EditorRoom::eventFilter(QObject* watched, QEvent* event) {
    if (isPaused_) return false;

    if (watched == &window_ && event->type() == QEvent::Show && fittedWindowWidth_ == 0) {
        noteWidths();
    } else if (event->type() == QEvent::Resize && fittedWindowWidth_ > 0) {
        const bool windowHasChanged = window_.width() != fittedWindowWidth_;
        if (watched == &window_ && windowHasChanged) fitDocks();
        // Only the user, or a command of theirs, changes the editor's width inside the same window. The docks are
        // laid out before the editor, so they have their new widths by now.
        if (watched != &window_ && !windowHasChanged) noteWidths();
    }
    return false;
}

void EditorRoom::noteWidths() {
    chosenWindowWidth_ = window_.width();
    fittedWindowWidth_ = window_.width();
    docks_.clear();
    chosenWidths_.clear();
    for (QDockWidget* dock : window_.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
        const Qt::DockWidgetArea area = window_.dockWidgetArea(dock);
        const bool isBesideEditor = area == Qt::LeftDockWidgetArea || area == Qt::RightDockWidgetArea;
        // A dock behind another's tab is moved out of the window, and keeps an old size.
        const bool isInSight = !dock->isHidden() && !dock->isFloating() && dock->x() >= 0;
        if (!isBesideEditor || !isInSight) continue;
        docks_.append(dock);
        chosenWidths_.append(dock->width());
    }
}

void EditorRoom::fitDocks() {
    if (chosenWindowWidth_ == 0) return;
    const QScopedValueRollback paused(isPaused_, true);
    fittedWindowWidth_ = window_.width();

    QList<QDockWidget*> docks;
    QList<int> widths;
    for (qsizetype index = 0; index < docks_.size(); ++index) {
        if (docks_[index]->isHidden() || docks_[index]->isFloating()) continue;
        docks.append(docks_[index]);
        widths.append(chosenWidths_[index] * std::min(window_.width(), chosenWindowWidth_) / chosenWindowWidth_);
    }
    window_.resizeDocks(docks, widths, Qt::Horizontal);
    window_.layout()->activate();
}

}  // namespace warpbench::gui
