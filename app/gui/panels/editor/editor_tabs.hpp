#pragma once

#include <QFrame>

class QTabBar;
class QToolButton;

namespace warpbench::gui {

class LiveBuild;
class Navigator;
class SourceFile;

/// The compiled file and the open headers, and a menu of the headers that the build read.
class EditorTabs : public QFrame {
    Q_OBJECT

public:
    EditorTabs(SourceFile& source, Navigator& navigator, const LiveBuild& builds);

    void openHeaderMenu();

signals:
    void closeRequested(std::size_t tab);
    void compileRequested(const QString& path);

private:
    void refresh();
    void fillHeaderMenu();
    void showTabMenu(const QPoint& at);

    SourceFile& source_;
    Navigator& navigator_;
    const LiveBuild& builds_;
    QTabBar* bar_;
    QToolButton* headers_;
};

}  // namespace warpbench::gui
