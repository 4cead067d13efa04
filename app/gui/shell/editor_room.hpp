#pragma once

#include <QObject>
#include <QSize>
#include <vector>

class QDockWidget;
class QMainWindow;

namespace warpbench::gui {

/// Shrinks the docks in proportion when the window gets smaller. QMainWindow would shrink only the editor. When the
/// window grows again, the docks get back the sizes that the user gave them.
class EditorRoom : public QObject {
public:
    explicit EditorRoom(QMainWindow& window);

    /// While it is paused, the sizes of the docks are not the user's, and are neither noted nor changed.
    void setPaused(bool paused);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct ChosenSize {
        QDockWidget* dock = nullptr;
        QSize size;
    };

    void noteSizes();
    void fitDocks();

    QMainWindow& window_;
    bool isPaused_ = false;
    /// The window's size when the docks were last noted or fitted. It is empty until the window is shown.
    QSize fittedWindow_;
    /// The window's size when the docks were last noted.
    QSize chosenWindow_;
    std::vector<ChosenSize> chosen_;
};

}  // namespace warpbench::gui
