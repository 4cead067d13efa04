#include "shell/editor_room.hpp"

#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <QMainWindow>
#include <QScopedValueRollback>

namespace warpbench::gui {

EditorRoom::EditorRoom(QMainWindow& window) : window_(window) {
    window.installEventFilter(this);
    window.centralWidget()->installEventFilter(this);
}

void EditorRoom::setPaused(bool paused) {
    isPaused_ = paused;
    if (!paused && window_.size() != fittedWindow_) fitDocks();
}

bool EditorRoom::eventFilter(QObject* watched, QEvent* event) {
    if (isPaused_) return false;

    if (watched == &window_ && event->type() == QEvent::Show && fittedWindow_.isEmpty()) {
        noteSizes();
    } else if (event->type() == QEvent::Resize && !fittedWindow_.isEmpty()) {
        const bool windowHasChanged = window_.size() != fittedWindow_;
        if (watched == &window_ && windowHasChanged) fitDocks();
        // Only the user, or a command of theirs, changes the editor's size inside the same window. The docks are laid
        // out before the editor, so they have their new sizes by now.
        if (watched != &window_ && !windowHasChanged) noteSizes();
    }
    return false;
}

void EditorRoom::noteSizes() {
    chosenWindow_ = window_.size();
    fittedWindow_ = window_.size();
    chosen_.clear();
    for (QDockWidget* dock : window_.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
        // A dock behind another's tab is moved out of the window, and keeps an old size.
        const bool isInSight = !dock->isHidden() && !dock->isFloating() && dock->x() >= 0;
        if (isInSight) chosen_.push_back({dock, dock->size()});
    }
}

void EditorRoom::fitDocks() {
    if (chosenWindow_.isEmpty()) return;
    const QScopedValueRollback paused(isPaused_, true);
    fittedWindow_ = window_.size();

    const QSize room = window_.size().boundedTo(chosenWindow_);
    QList<QDockWidget*> besideEditor;
    QList<int> widths;
    QList<QDockWidget*> aboveOrBelow;
    QList<int> heights;
    for (const auto& [dock, size] : chosen_) {
        if (dock->isHidden() || dock->isFloating()) continue;
        const Qt::DockWidgetArea area = window_.dockWidgetArea(dock);
        if (area == Qt::LeftDockWidgetArea || area == Qt::RightDockWidgetArea) {
            besideEditor.append(dock);
            widths.append(size.width() * room.width() / chosenWindow_.width());
        } else {
            aboveOrBelow.append(dock);
            heights.append(size.height() * room.height() / chosenWindow_.height());
        }
    }
    window_.resizeDocks(besideEditor, widths, Qt::Horizontal);
    window_.resizeDocks(aboveOrBelow, heights, Qt::Vertical);
    window_.layout()->activate();
}

}  // namespace warpbench::gui
