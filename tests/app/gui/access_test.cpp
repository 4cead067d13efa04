#include "app/gui/window_driver.hpp"
#include "logs/log_window.hpp"
#include "shell/examples.hpp"

#include <QAccessible>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace warpbench::test {
namespace {

/// The controls that a screen reader would have no name for, each with the way to it.
std::vector<std::string> unnamedIn(const QWidget& top) {
    std::vector<std::string> unnamed;
    for (QWidget* widget : top.findChildren<QWidget*>()) {
        const QWidget* parent = widget->parentWidget();
        const bool isPartOfAnother = widget->focusProxy() != nullptr || parent->focusProxy() == widget ||
                                     parent->inherits("QComboBoxPrivateContainer") || parent->inherits("QLineEdit") ||
                                     parent->inherits("QComboBox") || parent->inherits("QAbstractItemView") ||
                                     widget->objectName().startsWith("qt_");
        const bool isControl = (widget->focusPolicy() & Qt::TabFocus) != 0 || widget->inherits("QAbstractButton");
        // A button with no text yet is hidden until it has one.
        const bool isWaiting = widget->inherits("QPushButton") && widget->isHidden();
        if (!isControl || isPartOfAnother || isWaiting || widget->inherits("QTabBar")) continue;
        // Qt gives a combo box's choice for its name.
        const QString name = widget->inherits("QComboBox")
                                 ? widget->accessibleName()
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        if (!name.isEmpty()) continue;
        std::string& way = unnamed.emplace_back();
        for (const QWidget* each = widget; each != nullptr; each = each->parentWidget())
            way += fmt::format("{}:{} ", each->metaObject()->className(), each->objectName().toStdString());
    }
    return unnamed;
}

TEST_F(Window, EveryControlHasAnAccessibleName) {
    launch();
    press("Ctrl+P");
    for (Panel* panel : panels().all()) {
        panel->reveal();
        settle();
    }
    window->showLogs().hide();
    window->showToolkits();
    window->showFlags();
    window->editInstances();
    emit document().requests.connectionsRequested();
    panels().sweep->editSweep();
    window->editLaunch();
    waitUntil([this] { return hasButton("Guess again"); });
    EXPECT_THAT(unnamedIn(*window), IsEmpty());
    new QLineEdit(window.get());
    EXPECT_EQ(unnamedIn(*window).size(), 1);
}

TEST_F(Window, NoTwoCommandsShareAKey) {
    launch();
    std::map<QString, QString> shortcuts;
    for (const QMenu* menu : window->menuBar()->findChildren<QMenu*>()) {
        std::map<QString, QString> mnemonics;
        for (const QAction* action : menu->actions()) {
            const QString text = action->text();
            const auto claim = [&text](std::map<QString, QString>& owners, const QKeySequence& key) {
                if (key.isEmpty()) return;
                EXPECT_EQ(owners.emplace(key.toString(), text).first->second, text) << key.toString().toStdString();
            };
            claim(mnemonics, QKeySequence::mnemonic(text));
            for (const QKeySequence& key : action->shortcuts()) claim(shortcuts, key);
        }
    }
    EXPECT_GT(shortcuts.size(), 60);
}

TEST_F(Window, AMessageIsAnsweredByKeyboard) {
    launch(write("k.cu", ""));
    type("// mine");
    launch();
    press("Alt+M");
    press("Return");
    EXPECT_EQ(text(), "// mine");
    EXPECT_TRUE(editor().hasFocus());
}

TEST_F(Window, TheManualOpensAndItsLinksLeadOn) {
    launch();
    press("F1");
    auto& page = named<QTextBrowser>("Page");
    EXPECT_TRUE(page.toPlainText().startsWith("A ten-minute tour"));
    emit page.anchorClicked(QUrl("window.md#keys"));
    EXPECT_EQ(page.textCursor().block().text(), "Keys");
    EXPECT_EQ(named<QListWidget>("Pages").currentItem()->text(), "The window");
}

TEST_F(Window, AnExampleLeavesNothingBehindForTheNextFile) {
    launch();
    const int width = window->editorPane().width();
    document().source.openExample("math_flags");
    presentExample(*window, "math_flags");
    waitUntil([this] { return document().baseline.isSet(); });
    press("Ctrl+N");
    settle();
    EXPECT_EQ(document().baseline.choice().index(), 0);
    EXPECT_FALSE(panels().sass->visibleRegion().isEmpty());
    EXPECT_EQ(window->editorPane().width(), width);
}

}  // namespace
}  // namespace warpbench::test
