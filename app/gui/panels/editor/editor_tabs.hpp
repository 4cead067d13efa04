#pragma once

#include "document/document.hpp"

#include <QFrame>

class QTabBar;
class QToolButton;

namespace warpbench::gui {

/// The compiled file and the open headers, and a menu of the headers that the build read.
class EditorTabs : public QFrame {
    Q_OBJECT

public:
    explicit EditorTabs(Document& document);

    void openHeaderMenu();

signals:
    void closeRequested(std::size_t tab);
    void compileRequested(const QString& path);

private:
    void refresh();
    void fillHeaderMenu();
    void showTabMenu(const QPoint& at);

    Document& document_;
    QTabBar* bar_;
    QToolButton* headers_;
};

}  // namespace warpbench::gui
