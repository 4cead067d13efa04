#include "app/gui/window_driver.hpp"
#include "widgets/theme.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QChartView>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QScatterSeries>
#include <QScrollBar>
#include <algorithm>

namespace warpbench::test {
namespace {

class WindowOnCalls : public Window {
protected:
    WindowOnCalls() {
        copy("tests/fixtures/kernels/calls.cuh");
        launch(copy("tests/fixtures/kernels/calls.cu"));
    }

    static std::string litText(ListingPanel* panel) {
        std::string lit;
        for (const auto row : panel->view().litRows()) lit += panel->view().content().rows()[row].text + '\n';
        return lit;
    }
};

TEST_F(WindowOnCalls, SourceAndListingsAreLinkedBothWaysThroughHeaders) {
    goToEndOf("cube_plus(out");
    EXPECT_THAT(litText(panels().sass), testing::AllOf(HasSubstr("FMUL"), HasSubstr("FFMA"), Not(HasSubstr("BAR"))));
    EXPECT_THAT(litText(panels().ptx), HasSubstr("fma.rn.f32"));

    goToEndOf("One of everything");
    ListingView& view = panels().sass->view();
    const auto rows = view.content().rows();
    const auto square = std::ranges::find_if(rows, [](const auto& row) { return row.text.starts_with("FMUL"); });
    EXPECT_EQ(view.content().shortOrigin(*square), "calls.cuh:4 \u2190 line 14");
    view.verticalScrollBar()->setValue(static_cast<int>(square - rows.begin()));
    const int y = (static_cast<int>(square - rows.begin()) - view.verticalScrollBar()->value()) * view.rowHeight();
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {100, y + 2});
    EXPECT_EQ(editor().currentLine(), 14);
    EXPECT_THAT(litText(panels().ptx), HasSubstr("fma.rn.f32"));
}

TEST_F(WindowOnCalls, AStaleListingFollowsLinesThatHaveMoved) {
    goToEndOf("One of everything");
    type("\nx\n\n");
    settle();
    ASSERT_TRUE(document().builds.isStale());
    goToEndOf("cube_plus(out");
    EXPECT_THAT(litText(panels().sass), HasSubstr("FMUL"));
    const ListingContent& content = panels().sass->view().content();
    EXPECT_EQ(content.sourceLine(content.rows()[panels().sass->view().litRows().at(0)]), 17);
}

TEST_F(WindowOnCalls, TheChoiceFollowsARenamedKernel) {
    pick("Kernel", "recurses");
    editor().replaceContents(replace_all(text(), "recurses", "renamed"));
    settle();
    EXPECT_EQ(document().kernel.function()->name, "renamed");
}

TEST_F(Window, AnOverloadDoesNotShowItsTwinsTime) {
    use_fake_gpu();
    write("k.warpbench.toml", "[launch.l]\nkernel = 'k'\ngrid = 1\nblock = 1\nargs = [{ i32 = 1 }]\n");
    launch(write("k.cu", "__global__ void k(int) {}\n__global__ void k(unsigned) {}\n"));
    press("F5");
    settle();
    EXPECT_EQ(label("time"), "102.0 \u00B5s");
    pick("Kernel", "k(unsigned int)");
    EXPECT_EQ(label("time"), "\u2013");
}

TEST_F(Window, ListingsKeepTheirPlaceAndCanBeSearchedAndCopied) {
    launch();
    ListingView& view = panels().sass->view();
    goToEndOf("float sum =");
    view.verticalScrollBar()->setValue(120);
    type(" sum += n;");
    settle();
    EXPECT_THAT(document().builds.shown()->snapshot.text, HasSubstr("sum += n;"));
    EXPECT_EQ(view.verticalScrollBar()->value(), 120);

    press("Ctrl+2");
    press("Ctrl+F");
    type("stg");
    EXPECT_EQ(named<QLabel>("Matches").text(), "1 of 1");
    press("Esc");
    press("Shift+Down");
    press("Ctrl+C");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                testing::MatchesRegex("/\\*....\\*/  STG[^\n]*\n/\\*....\\*/  EXIT\n"));
}

TEST_F(WindowOnCalls, TheKernelsTableSortsFiltersAndChooses) {
    auto& table = named<QTableView>("Kernels");
    const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto column = [&table](int index) {
        QStringList cells;
        for (int row = 0; row < table.model()->rowCount(); ++row)
            cells << table.model()->index(row, index).data().toString();
        return cells.join('|');
    };
    EXPECT_EQ(column(1), "kernel|kernel|kernel|device, in recurses");
    EXPECT_EQ(named<QComboBox>("Kernel").itemText(3), "fibonacci (device, in recurses)");
    table.sortByColumn(FunctionsModel::firstFigureColumn, Qt::AscendingOrder);
    EXPECT_THAT(column(FunctionsModel::firstFigureColumn).toStdString(),
                testing::MatchesRegex("\u2013\\|1.\\|24\\|24"));

    named<QLineEdit>("Filter by name").setFocus();
    type("FIB");
    EXPECT_EQ(column(0), "fibonacci");
    EXPECT_EQ(document().kernel.function()->short_name, "inlines");
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 0)).center());
    EXPECT_THAT(label("spills"), testing::MatchesRegex("[0-9]+ B / [0-9]+ B"));

    pick("Kernel", "recurses");
    goToEndOf("void recurses(");
    editor().replaceContents(replace_all(text(), "recurses(int* out)", "recurses(int* out, int more)"));
    settle();
    EXPECT_EQ(panels().ptx->view().content().section->name, "recurses");
}

TEST_F(Window, FitsASmallScreenAndRemembersItsLayout) {
    launch(copy("tests/fixtures/simple/gemv.cu"));
    EXPECT_LE(window->minimumSizeHint().width(), 1000);
    press("Ctrl+Shift+B");
    Appearance::instance().setTheme("light");
    pick("Target", "sm_80");
    ASSERT_TRUE(window->close());
    Appearance::instance().setTheme("dark");

    launch();
    EXPECT_EQ(document().source.snapshot().path, work / "gemv.cu");
    EXPECT_EQ(document().builds.shown()->config.target, Target{80});
    EXPECT_TRUE(window->tabifiedDockWidgets(panels().ptx).isEmpty());
    EXPECT_EQ(Appearance::instance().themeName(), "light");
}

}  // namespace
}  // namespace warpbench::test
