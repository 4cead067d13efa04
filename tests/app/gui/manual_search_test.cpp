#include "shell/manual_search.hpp"

#include "app/gui/window_driver.hpp"
#include "shell/manual_results.hpp"

#include <QApplication>
#include <QLineEdit>
#include <QTextBrowser>

namespace warpbench::test {
namespace {

class ManualSearching : public Window {
protected:
    void searchFor(const QString& words) {
        launch();
        press("F1");
        waitUntil([this] { return page().hasFocus(); });
        press("Ctrl+F");
        type(words);
    }
    QTextBrowser& page() { return named<QTextBrowser>("Page"); }
    ManualResults& results() { return dynamic_cast<ManualResults&>(named<QListWidget>("Results")); }
};

TEST_F(ManualSearching, AClickGoesToTheLitMatchOnItsPage) {
    searchFor("template instances");
    int row = 0;
    while (row < results().count() &&
           results().matchAt(row).place != QStringLiteral("Your own project \u203a Templates"))
        ++row;
    ASSERT_LT(row, results().count());
    EXPECT_THAT(results().matchAt(row).excerpt.toStdString(), HasSubstr("Build > Template instances"));

    results().scrollToItem(results().item(row));
    QTest::mouseClick(results().viewport(), Qt::LeftButton, {}, results().visualItemRect(results().item(row)).center());
    EXPECT_TRUE(page().toPlainText().startsWith("Your own project"));
    EXPECT_EQ(page().textCursor().selectedText(), "Template instances");
    EXPECT_TRUE(page().viewport()->rect().contains(page().cursorRect()));
    EXPECT_GT(page().extraSelections().size(), 2);
}

TEST_F(ManualSearching, EnterGoesThroughAllPagesWithHeadingsFirst) {
    searchFor("TRUST");
    EXPECT_EQ(results().matchAt(0).excerpt, "Trust");
    const int count = results().count();
    ASSERT_GT(count, 5);
    // The word stands in paragraphs, in lists and in the later cells of tables.
    for (int row = 0; row < count; ++row) {
        EXPECT_EQ(results().currentRow(), row);
        EXPECT_EQ(page().textCursor().selectedText().toLower(), "trust") << row;
        press("Return");
    }
    EXPECT_EQ(results().currentRow(), 0);
}

TEST_F(ManualSearching, WhatIsTypedIsPlainTextAndEscapeEndsTheSearch) {
    searchFor("tile<float, 8>");
    EXPECT_EQ(page().textCursor().selectedText(), "tile<float, 8>");
    type(" (*[");
    EXPECT_EQ(results().count(), 0);
    EXPECT_THAT(page().extraSelections(), IsEmpty());

    press("Escape");
    EXPECT_EQ(named<QLineEdit>("Search the manual").text(), "");
    EXPECT_GT(named<QListWidget>("Pages").count(), 10);
}

}  // namespace
}  // namespace warpbench::test
