#include "shell/menu_commands.hpp"

#include <QMenu>
#include <QMenuBar>
#include <QRegularExpression>
#include <functional>
#include <map>

namespace warpbench::gui {
namespace {

QString withoutMnemonic(QString text) {
    static const QRegularExpression mark("&(.)");
    return text.replace(mark, "\\1");
}

void addCommandsOf(QMenu& menu, const QString& path, bool isEnabled, std::vector<MenuCommand>& commands) {
    // Some menus fill themselves, or set their entries' states, only when they open.
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible()) continue;
        const QString name = withoutMnemonic(action->text());
        const bool isUsable = isEnabled && action->isEnabled();
        if (QMenu* inner = QMenu::menuInAction(action)) {
            addCommandsOf(*inner, path + QStringLiteral(" \u203a ") + name, isUsable, commands);
        } else {
            commands.push_back({action, name, path, action->shortcut().toString(QKeySequence::NativeText), isUsable});
        }
    }
}

bool startsAWordAt(const QString& text, qsizetype position) {
    return position == 0 || !text[position - 1].isLetterOrNumber();
}

/// Returns where `part` first stands at the start of a word, or -1.
qsizetype findAtWordStart(const QString& text, const QString& part) {
    qsizetype found = text.indexOf(part, 0, Qt::CaseInsensitive);
    while (found >= 0 && !startsAWordAt(text, found)) found = text.indexOf(part, found + 1, Qt::CaseInsensitive);
    return found;
}

/// The first letter must start a word, or else a few letters would fit almost every long name.
bool hasLettersInOrder(const QString& text, const QString& letters) {
    qsizetype position = findAtWordStart(text, letters.first(1));
    for (const QChar letter : letters.sliced(1)) {
        if (position < 0) break;
        position = text.indexOf(letter, position + 1, Qt::CaseInsensitive);
    }
    return position >= 0;
}

QString initialsOf(const QString& text) {
    QString initials;
    for (qsizetype position = 0; position < text.size(); ++position) {
        if (text[position].isLetterOrNumber() && startsAWordAt(text, position)) initials += text[position];
    }
    return initials;
}

/// Returns 0 for a word that does not fit, and otherwise more for a better fit.
int scoreOfWord(const MenuCommand& command, const QString& word) {
    if (command.keys.compare(word, Qt::CaseInsensitive) == 0) return 8;
    if (command.name.startsWith(word, Qt::CaseInsensitive)) return 7;
    if (findAtWordStart(command.name, word) >= 0) return 6;
    if (findAtWordStart(command.menuPath, word) >= 0) return 5;
    if (initialsOf(command.name).startsWith(word, Qt::CaseInsensitive)) return 4;
    if (command.name.contains(word, Qt::CaseInsensitive)) return 3;
    if (command.keys.contains(word, Qt::CaseInsensitive)) return 2;
    return hasLettersInOrder(command.name, word) ? 1 : 0;
}

int scoreOfCommand(const MenuCommand& command, const QStringList& words) {
    const bool isWholeName = command.name.compare(words.join(' '), Qt::CaseInsensitive) == 0;
    int total = isWholeName ? 1 : 0;
    for (const QString& word : words) {
        const int score = scoreOfWord(command, word);
        if (score == 0) return 0;
        total += score;
    }
    return total;
}

}  // namespace

std::vector<MenuCommand> commandsOf(const QMenuBar& bar) {
    std::vector<MenuCommand> commands;
    for (const QAction* title : bar.actions()) {
        if (QMenu* menu = QMenu::menuInAction(title))
            addCommandsOf(*menu, withoutMnemonic(title->text()), title->isEnabled(), commands);
    }
    return commands;
}

std::vector<MenuCommand> commandsMatching(const std::vector<MenuCommand>& commands, const QString& typed) {
    const QStringList words = typed.simplified().split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty()) return commands;

    // Those with the same score stay in the order of the menus.
    std::multimap<int, const MenuCommand*, std::greater<>> byScore;
    for (const MenuCommand& command : commands) {
        if (const int score = scoreOfCommand(command, words); score > 0) byScore.emplace(score, &command);
    }
    std::vector<MenuCommand> matches;
    matches.reserve(byScore.size());
    for (const auto& [score, command] : byScore) matches.push_back(*command);
    return matches;
}

}  // namespace warpbench::gui
