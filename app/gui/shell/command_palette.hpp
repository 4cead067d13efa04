#pragma once

#include "shell/menu_commands.hpp"

#include <QFrame>
#include <vector>

class QMainWindow;

namespace warpbench::gui {

class Label;
class RowsModel;
class Table;

/// A list of all that the menus offer, which is searched and run from the keyboard.
class CommandPalette : public QFrame {
    Q_OBJECT

public:
    /// Opens a palette over the top of the window. It deletes itself when it closes.
    static void open(QMainWindow& window);

private:
    explicit CommandPalette(QMainWindow& window);
    void showMatches(const QString& typed);
    void runCurrent();

    std::vector<MenuCommand> commands_;
    std::vector<MenuCommand> matches_;
    Table* table_;
    RowsModel* rows_;
    Label* message_;
};

}  // namespace warpbench::gui
