#include "app/gui/window_driver.hpp"
#include "harness/tunable.hpp"
#include "panels/sweep/search_chart.hpp"
#include "shell/examples.hpp"
#include "support/text.hpp"
#include "widgets/bar_delegate.hpp"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTableView>
#include <QTest>

namespace warpbench::test {
namespace {

class Tuning : public Window {
protected:
    void openTunable() {
        use_fake_gpu();
        write("k.warpbench.toml", tunable_project);
        launch(write("k.cu", tunable_source));
        waitUntil([this] { return document().sweep.canTime(); });
        press("Ctrl+Shift+W");
    }

    void tuneOver(const QString& ways) {
        panels().sweep->editSweep();
        named<QLineEdit>("Values of How").setText(ways);
        waitUntil([this] { return label("sweepStatus").ends_with("points"); });
        clickButton("Tune");
    }

    void finishSearch() {
        waitUntil([this] { return !document().sweep.isRunning(); });
    }

    QModelIndex cell(const QString& view, int row, int column) {
        return named<QTableView>(view).model()->index(row, column);
    }
};

TEST_F(Tuning, ASearchShowsItsPointsAsTheyComeGoesOnAfterAStopAndItsWinnerIsOneClickAway) {
    openTunable();
    tuneOver("slowly, quickly");
    finishSearch();
    EXPECT_THAT(label("searchHeadline"), testing::StartsWith("The winner is 2.00\u00D7 faster"));

    tuneOver("slowly, quickly, hangs");
    waitUntil([this] { return fake_gpu_launches("hangs") > 0 && document().sweep.shown(); });
    EXPECT_THAT(label("searchHeadline"), testing::StartsWith("Best so far, not yet confirmed: 50."));
    EXPECT_FALSE(hasButton("Use the winner"));
    clickButton("Stop");

    const auto launches = fake_gpu_launches("slowly");
    tuneOver("slowly, quickly, wrongly_quickly");
    finishSearch();
    EXPECT_EQ(fake_gpu_launches("slowly"), launches);
    EXPECT_THAT(label("searchTally"),
                testing::AllOf(HasSubstr("2 of them in an earlier run"), HasSubstr("1 gave wrong results")));
    EXPECT_EQ(cell("What mattered", 0, 1).data().toString(), "quickly, plainly (2.00\u00D7), slowly (2.20\u00D7)");
    EXPECT_THAT(label("searchAdoption"), HasSubstr("adds<quickly, 32, 1>"));

    clickButton("Use the winner");
    settle();
    EXPECT_EQ(document().kernel.function()->short_name, "adds<quickly, 32, 1>");
    EXPECT_EQ(document().history.entries().back().change, "How plainly to quickly");
    EXPECT_FALSE(document().source.isModified());
}

TEST_F(Tuning, TheRecordedSearchOfTheExampleIsExploredWithNoGpu) {
    launch();
    document().source.openExample("sgemm");
    presentExample(*window, "sgemm");
    settle();
    EXPECT_THAT(label("searchTally"), testing::StartsWith("Tried 1,112 of 1,112 points"));
    EXPECT_FALSE(document().sweep.isOutOfDate());

    auto& chart = named<SearchChart>("Points of the search");
    const auto& rows = document().sweep.shown()->table.rows;
    const auto last = std::ranges::find(rows, &document().sweep.shown()->results.points.back(), &SweepRow::point);
    QTest::qWait(50);
    QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, chart.placeOf(&*last).toPoint());
    settle();
    EXPECT_EQ(document().builds.shown()->kernels.size(), 2);

    auto& pages = named<QTabBar>("Pages of the sweep");
    EXPECT_TRUE(pages.rect().contains(pages.tabRect(3).center())) << "the tab of the search is in sight";
    pages.setCurrentIndex(1);
    EXPECT_EQ(cell("Heat map", 2, 4).data().toString(), "2.651 ms")
        << "BM=128 and BN=256, with the fastest of the rest";
    EXPECT_EQ(cell("Heat map", 2, 4).data(BarDelegate::shareRole), 1.0);
    EXPECT_LT(cell("Heat map", 0, 1).data(BarDelegate::shareRole).toDouble(), 0.1);
    pick("Figure", "Shared memory");
    QTest::qWait(50);
    EXPECT_EQ(cell("Heat map", 2, 4).data().toString(), "49664 B");
    pick("Figure", "Traced global sectors");
    QTest::qWait(50);
    EXPECT_EQ(cell("Heat map", 2, 4).data().toString(), "103M");
    must(panels().sweep->exportTo(work / "map.svg"));
    EXPECT_THAT(must(read_file(work / "map.svg")), HasSubstr(">103M<"));
}

TEST_F(Tuning, TheDialogsHaveAFieldForEachParameter) {
    openTunable();
    press("Ctrl+I");
    EXPECT_EQ(named<QLineEdit>("Value of How").text(), "plainly");
    QTest::keyClicks(&named<QLineEdit>("Value of U"), "2");
    EXPECT_EQ(named<QPlainTextEdit>("Instances").toPlainText(), "adds<plainly, 32, 2>");
    clickButton("Save");
    settle();
    EXPECT_EQ(document().kernel.function()->short_name, "adds<plainly, 32, 2>");

    panels().sweep->editSweep();
    EXPECT_EQ(named<QLineEdit>("Values of U").placeholderText(), "2");
    named<QLineEdit>("Values of B").setText("32, 96, 128");
    named<QPlainTextEdit>("Conditions").setPlainText("B * u > 64");
    waitUntil([this] { return contains(label("sweepStatus"), "no parameter 'u'"); });
    named<QPlainTextEdit>("Conditions").setPlainText("B * U > 64\n");
    named<QLineEdit>("Name of the sweep").setText("blocks");
    waitUntil([this] { return label("sweepStatus") == "2 points"; });
    clickButton("Save");
    EXPECT_THAT(must(read_file(work / "k.warpbench.toml")),
                testing::EndsWith("[sweep.blocks]\ntemplate = { B = [32, 96, 128] }\nwhere = [\"B * U > 64\"]\n"));
    clickButton("Run");
    finishSearch();
    EXPECT_EQ(document().sweep.shown()->results.points.back().instance, "adds<plainly, 128, 2>");
}

}  // namespace
}  // namespace warpbench::test
