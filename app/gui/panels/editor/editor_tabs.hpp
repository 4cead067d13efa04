#pragma once

#include <QFrame>

class QTabBar;
class QToolButton;

namespace warpbench::gui {

class LiveBuild;
class Navigator;
class SourceFile;

/// The open files, a menu of the headers that the build read, and the button of the outline.
class EditorTabs : public QFrame {
    Q_OBJECT

public:
    EditorTabs(SourceFile& source, Navigator& navigator, const LiveBuild& builds);

    void openHeaderMenu();
    QWidget& outlineButton() const;

signals:
    void closeRequested(std::size_t tab);
    void outlineRequested();

private:
    void refresh();
    void fillHeaderMenu();
    void showTabMenu(const QPoint& at);

    SourceFile& source_;
    Navigator& navigator_;
    const LiveBuild& builds_;
    QTabBar* bar_;
    QToolButton* headers_;
    QToolButton* outline_;
};

}  // namespace warpbench::gui
