#pragma once

#include "shell/main_window.hpp"

#include <QAction>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>

namespace warpbench::gui {

class ListingPanel;

/// Adds commands to one menu of the window.
class MenuBuilder {
public:
    /// Starts a new menu at the end of the menu bar.
    MenuBuilder(MainWindow& window, const QString& title) : window_(window), menu_(*window.menuBar()->addMenu(title)) {}
    MenuBuilder(MainWindow& window, QMenu& menu) : window_(window), menu_(menu) {}

    /// `keys` holds any number of shortcuts, separated by "; ". The slot is a function or a method of the window.
    template <class Slot>
    QAction* add(const QString& text, const char* keys, const Slot& slot) {
        QAction* action = menu_.addAction(text, &window_, slot);
        action->setShortcuts(QKeySequence::listFromString(keys));
        return action;
    }
    void addSeparator() { menu_.addSeparator(); }
    QMenu* qtMenu() const { return &menu_; }

private:
    MainWindow& window_;
    QMenu& menu_;
};

/// The commands that have a button in the config bar as well. Each is set by the menu that holds it.
struct ButtonActions {
    QAction* open = nullptr;
    QAction* save = nullptr;
    QAction* examples = nullptr;
    QAction* copyCommand = nullptr;
    QAction* pin = nullptr;
    QAction* profile = nullptr;
    QAction* run = nullptr;
    QAction* stop = nullptr;
};

void addFileMenu(MainWindow& window, ButtonActions& buttons);
void addEditMenu(MainWindow& window);
/// The Code menu has the commands that understand the source.
void addCodeMenu(MainWindow& window);
void addViewMenu(MainWindow& window);
void addBuildMenu(MainWindow& window, ButtonActions& buttons);
/// The Read menu moves through listings and findings, and switches the optional columns.
void addReadMenu(MainWindow& window);
/// The Compare menu chooses the baseline, and moves through the comparison.
void addCompareMenu(MainWindow& window, ButtonActions& buttons, QMenu* projectBaselines);
/// Makes the menu of what the project is compared with, which the Compare menu and the Project panel both show.
QMenu* makeProjectBaselineMenu(MainWindow& window);
void addProjectMenu(MainWindow& window, QMenu* baselines);
void addSweepMenu(MainWindow& window);
void addProfileMenu(MainWindow& window, ButtonActions& buttons);

/// Returns the listing that has the keyboard, or null.
ListingPanel* focusedListing(MainWindow& window);

}  // namespace warpbench::gui
