#pragma once

#include <QAction>
#include <QPointer>
#include <QString>
#include <vector>

class QMenuBar;

namespace warpbench::gui {

/// An entry of the menus, in the words that the user sees there.
struct MenuCommand {
    /// The action may become null, because a menu that fills itself when it opens deletes its old actions.
    QPointer<QAction> action;
    QString name;
    QString menuPath;
    QString keys;
    bool isEnabled = false;  ///< It is false also when the entry's menu is disabled.
};

/// Lists the entries of all menus, in their order and as they would be if they were opened now.
std::vector<MenuCommand> commandsOf(const QMenuBar& bar);

/// Returns the commands that fit each of the typed words, the best first. A word may be a part of the name, the path or
/// the keys, or some of the name's letters in their order.
std::vector<MenuCommand> commandsMatching(const std::vector<MenuCommand>& commands, const QString& typed);

}  // namespace warpbench::gui
