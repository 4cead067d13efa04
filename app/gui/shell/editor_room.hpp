#pragma once

#include <QList>
#include <QObject>

class QDockWidget;
class QMainWindow;

namespace warpbench::gui {

/// Keeps the editor's share of the width when the window gets narrower, where QMainWindow would take all the room from
/// the editor. When the window grows again, the docks get back the widths that the user gave them.
class EditorRoom : public QObject {
public:
    explicit EditorRoom(QMainWindow& window);

    /// While it is paused, the widths of the docks are not the user's, and are neither noted nor changed.
    void setPaused(bool paused);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void noteWidths();
    void fitDocks();

    QMainWindow& window_;
    bool isPaused_ = false;
    /// The window's width when the docks were last noted or fitted. It is 0 until the window is shown.
    int fittedWindowWidth_ = 0;
    int chosenWindowWidth_ = 0;
    QList<QDockWidget*> docks_;
    QList<int> chosenWidths_;
};

}  // namespace warpbench::gui
