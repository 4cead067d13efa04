#include "app/gui/window_driver.hpp"
#include "widgets/theme.hpp"

#include <QApplication>
#include <QLabel>
#include <QTableView>

namespace warpbench::test {
namespace {

class Palette : public Window {
protected:
    void search(const QString& words) {
        // With no window manager, nothing gives the keyboard back after a popup.
        QApplication::processEvents();
        window->activateWindow();
        waitUntil([this] { return QGuiApplication::focusWindow() == window->windowHandle(); });
        press("Ctrl+Shift+P");
        ASSERT_NE(QApplication::activePopupWidget(), nullptr);
        type(words);
    }
    static void pressEnter() {
        press("Return");
        QApplication::processEvents();
    }
    /// Returns the cells of the row that Enter would run, or nothing when there is none.
    std::string currentRow() {
        const QModelIndex current = named<QTableView>("Commands").currentIndex();
        if (!current.isValid()) return {};
        QStringList cells;
        for (int column = 0; column < 4; ++column) cells.append(current.siblingAtColumn(column).data().toString());
        return cells.join('|').toStdString();
    }
    std::string firstMatchOf(const QString& words) {
        search(words);
        std::string row = currentRow();
        press("Escape");
        return row;
    }
    static std::string paletteMessage() {
        const QWidget* palette = QApplication::activePopupWidget();
        return palette != nullptr ? palette->findChild<QLabel*>()->text().toStdString() : "the palette is closed";
    }
};

TEST_F(Palette, FindsACommandByItsWordsLettersMenuOrKey) {
    launch();
    const std::string reset = "Reset the layout||View|";
    for (const char* typed : {"reset the layout", "LAYOUT res", "rtl", "rstlay", "view reset"})
        EXPECT_EQ(firstMatchOf(typed), reset) << typed;
    EXPECT_EQ(firstMatchOf("ctrl+alt+p"), "With a second config (toolkit, target, flags)||Compare|Ctrl+Alt+P");
    EXPECT_EQ(firstMatchOf("hide mix"), "Mix|on|View \u203a Show or hide|");
    EXPECT_EQ(QApplication::activePopupWidget(), nullptr);

    search("(*[ no such thing");
    EXPECT_EQ(currentRow(), "");
    pressEnter();
    EXPECT_EQ(paletteMessage(), "No command matches.");
    press("Escape");
}

TEST_F(Palette, RunsACommandOnThePartThatHadTheKeyboard) {
    launch();
    press("Ctrl+2");
    search("maximise");
    EXPECT_THAT(currentRow(), HasSubstr("|off|View|F11"));
    pressEnter();
    EXPECT_EQ(QApplication::activePopupWidget(), nullptr);
    EXPECT_TRUE(panels().sass->isVisible());
    EXPECT_FALSE(editor().isVisible());
    EXPECT_THAT(firstMatchOf("maximise"), HasSubstr("|on|View|F11"));

    search("view zoom");
    press("Down");
    EXPECT_THAT(currentRow(), HasSubstr("Zoom out"));
    pressEnter();
    EXPECT_EQ(Appearance::instance().zoom(), -1);
    Appearance::instance().setZoom(0);
}

TEST_F(Palette, ADisabledCommandIsListedAndDoesNotRun) {
    launch();
    search("swap the sides");
    EXPECT_EQ(currentRow(), "Swap the sides|disabled|Compare|Ctrl+Shift+X");
    pressEnter();
    ASSERT_NE(QApplication::activePopupWidget(), nullptr);
    EXPECT_THAT(paletteMessage(), HasSubstr("is not available now"));
    press("Escape");
}

TEST_F(Palette, HasTheEntriesOfMenusThatFillThemselves) {
    launch(write("k.cu", "__global__ void first() {}\n__global__ void other_one(int* p) { *p = 1; }\n"));
    search("another other_one");
    pressEnter();
    EXPECT_TRUE(document().baseline.isSet());
    settle();
}

}  // namespace
}  // namespace warpbench::test
