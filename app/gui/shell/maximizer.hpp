#pragma once

#include <QByteArray>
#include <QObject>
#include <span>
#include <vector>

class QMainWindow;

namespace warpbench::gui {

class Panel;

/// Lets one panel, or the editor, fill the window for a while. The layout comes back by itself when a hidden panel or
/// the hidden editor is asked for.
class Maximizer : public QObject {
    Q_OBJECT

public:
    Maximizer(QMainWindow& window, std::span<Panel* const> panels);

    bool isMaximized() const { return maximized_ != nullptr; }
    /// Maximises the panel that has the keyboard or else the editor, or restores the layout.
    void toggleFocused();
    void toggle(Panel& panel);
    void restore();

    /// Returns the window's state as it is when nothing is maximised.
    QByteArray normalLayout() const;

signals:
    /// It is sent before the docks are hidden, and after they are back.
    void maximizedChanged(bool maximized);

private:
    void maximize(QWidget& part);
    void followFocus(const QWidget* focused);

    QMainWindow& window_;
    std::vector<Panel*> panels_;
    QWidget* maximized_ = nullptr;  ///< It is a panel, the window's central widget, or null.
    QByteArray normalLayout_;
};

}  // namespace warpbench::gui
