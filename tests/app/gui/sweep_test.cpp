#include "app/gui/window_driver.hpp"
#include "panels/sweep/sweep_chart.hpp"
#include "results/results_file.hpp"
#include "shell/examples.hpp"

#include <QAbstractButton>
#include <QLineEdit>
#include <QTabBar>
#include <QTableView>
#include <QValueAxis>

namespace warpbench::test {
namespace {

class Sweeping : public Window {
protected:
    void openExample(const char* name) {
        if (!window) launch();
        document().source.openExample(name);
        presentExample(*window, name);
        settle();
    }
    void finishSweep() {
        waitUntil([this] { return !document().sweep.isRunning(); });
    }
    const SweepTable& table() { return document().sweep.shown()->table; }
    void clickBar(const std::string& key, const std::string& value, Qt::KeyboardModifiers modifiers = {}) {
        auto& chart = named<SweepChart>("Plot of the sweep");
        const auto row =
            std::ranges::find_if(table().rows, [&](const SweepRow& each) { return each.value(key) == value; });
        waitUntil([&] { return chart.placeOf(&*row).height() > 20; });
        QTest::mouseClick(chart.viewport(), Qt::LeftButton, modifiers, chart.placeOf(&*row).center().toPoint());
        settle();
    }
    std::string cell(const QString& view, int row, int column) {
        return named<QTableView>(view).model()->index(row, column).data().toString().toStdString();
    }
};

TEST_F(Sweeping, EveryExampleOpensWithItsComparisonOrItsRecordedPlot) {
    for (const QString& name : exampleNames()) {
        SCOPED_TRACE(name.toStdString());
        openExample(name.toUtf8().constData());
        if (name != "transpose" && name != "photos") {
            EXPECT_THAT(label("sweepCaption"),
                        testing::StartsWith(name == "sgemm" ? "Recorded on NVIDIA H200" : "Recorded on NVIDIA H100"));
        }
        const bool compares =
            QStringList{"float2", "transpose", "temporaries", "toolkits", "math_flags"}.contains(name);
        ASSERT_EQ(document().comparison.pair() != nullptr, compares);
        if (compares) {
            EXPECT_EQ(document().comparison.pair()->code.kind == VerdictKind::identical, name == "temporaries");
        }
    }
    openExample("toolkits");
    goToEndOf("constexpr");
    type(" ");
    EXPECT_THAT(label("sweepCaption"), testing::StartsWith("Out of date"));
    press("Ctrl+Z");
    EXPECT_THAT(label("sweepCaption"), testing::StartsWith("Recorded"));
}

TEST_F(Sweeping, AnExampleOpensOnItsOwnTabWhateverWasShownBefore) {
    openExample("float2");
    panels().compare->showPage(ComparePanel::Page::sass);
    openExample("transpose");
    EXPECT_EQ(named<QTabBar>("Pages of the comparison").currentIndex(), static_cast<int>(ComparePanel::Page::summary));

    openExample("gemv");
    waitUntil([this] { return !panels().sass->visibleRegion().isEmpty(); });
    EXPECT_TRUE(panels().sweep->visibleRegion().isEmpty());
}

TEST_F(Sweeping, AnExampleThatIsOpenedAgainKeepsItsEditsAndSaysSo) {
    openExample("spills");
    EXPECT_FALSE(showsLabel("This tab has your edits"));
    editor().insert("// Mine.\n");
    openExample("spills");
    EXPECT_THAT(text(), HasSubstr("// Mine."));
    EXPECT_TRUE(showsLabel("This tab has your edits"));
}

TEST_F(Sweeping, TheCapSweepShowsThreeFiguresAndAppliesACapWithOneClick) {
    openExample("spills");
    QStringList titles;
    for (const SweepChart* chart : window->findChildren<SweepChart*>()) {
        const auto* up = qobject_cast<QValueAxis*>(chart->chart()->axes(Qt::Vertical).front());
        titles << chart->title();
        EXPECT_EQ(up->min(), 0);
    }
    EXPECT_EQ(titles.join("; "),
              "Time (ms) by register cap; Spills (B) by register cap; Occupancy (%) by register cap");
    clickBar(axis::register_cap, "48");
    EXPECT_EQ(label("registers"), "48");
    clickBar(axis::register_cap, "64", Qt::ControlModifier);
    const KernelPair* pair = document().comparison.pair();
    EXPECT_EQ(std::pair(pair->a->kernel.resources.registers, pair->b->kernel.resources.registers),
              std::pair(Figure(48), Figure(64)));
    press("Ctrl+Shift+W");
    // The recorded time of cap 128 is a little shorter, but its code is that of cap 96.
    clickButton("Use cap 96");
    EXPECT_EQ(document().config.flags(), "-maxrregcount=96");
}

TEST_F(Sweeping, AllTargetsIsOneClickAndIsKeptForTheNextStart) {
    use_fake_gpu();
    write("k.warpbench.toml", "[launch.l]\nkernel = 'k'\ngrid = 1\nblock = 32\n");
    launch(write("k.cu", "__global__ void k() {}"));
    press("Ctrl+Shift+W");
    clickButton("All targets");
    finishSweep();
    EXPECT_THAT(label("sweepNotes"), HasSubstr("take the same time because the same code ran"));
    named<QTabBar>("Pages of the sweep").setCurrentIndex(1);
    EXPECT_EQ(cell("Heat map", 0, 1), "(driver) 102.0 \u00B5s");
    EXPECT_EQ(cell("Heat map", 6, 1), "102.0 \u00B5s");
    EXPECT_EQ(cell("Heat map", 7, 1), "cannot run");
    named<QTabBar>("Pages of the sweep").setCurrentIndex(2);
    named<QTableView>("Points of the sweep").sortByColumn(0, Qt::DescendingOrder);
    EXPECT_EQ(cell("Points of the sweep", 0, 0), "sm_121");

    for (const char* name : {"p.png", "p.svg", "p.csv", "p.json"}) must(panels().sweep->exportTo(work / name));
    EXPECT_GT(QImage(pathText(work / "p.png")).width(), 800);
    EXPECT_THAT(must(read_file(work / "p.svg")), testing::AllOf(HasSubstr(">cannot run<"), HasSubstr(">sm_121<")));
    const SweepResults exported = must(load_results(work / "p.json"));
    launch(work / "k.cu");
    EXPECT_EQ(document().sweep.shown()->results, exported);
}

TEST_F(Sweeping, TheDialogSavesASweepAndAStoppedOneKeepsItsPoints) {
    use_fake_gpu();
    write("k.warpbench.toml", "[launch.l]\nkernel = 'k'\ngrid = 1\nblock = 32\n");
    launch(write("k.cu", "template <class> __global__ void k() {}\nstruct hangs;\ntemplate __global__ void k<int>();"));
    press("Ctrl+Shift+T");
    named<QLineEdit>("Kernels").setText("k<int>, k<char>, k<hangs>");
    named<QLineEdit>("Register caps").setText("many");
    EXPECT_THAT(label("sweepStatus"), HasSubstr("'many' is not a register cap"));
    named<QLineEdit>("Register caps").clear();
    named<QLineEdit>("Name of the sweep").setText("kinds");
    waitUntil([this] { return label("sweepStatus") == "3 points"; });
    clickButton("Save");
    EXPECT_THAT(must(read_file(work / "k.warpbench.toml")),
                testing::EndsWith("[sweep.kinds]\nkernel = [\"k<int>\", \"k<char>\", \"k<hangs>\"]\n"));
    clickButton("Run");
    waitUntil([this] { return fake_gpu_launches("hangs") > 0; });
    document().sweep.stop();
    EXPECT_EQ(table().rows.size(), 2);
    clickBar(axis::kernel, "k<char>");
    EXPECT_EQ(document().kernel.function()->short_name, "k<char>");
}

TEST_F(Sweeping, ALayoutThatWasStoredWithoutThePanelGetsItAsATab) {
    launch();
    panels().sweep->setObjectName("unknown");
    window->close();
    launch();
    EXPECT_TRUE(window->tabifiedDockWidgets(panels().sass).contains(panels().sweep));
}

TEST_F(Sweeping, ALargeOneAsksFirstAndAResultsFileCannotNameAProgram) {
    write("k.warpbench.toml", "[sweep.s]\narch = 'all'\ndefine = { A = [1, 2, 3, 4, 5], B = [1, 2, 3, 4] }\n");
    launch(write("k.cu", "__global__ void k() {}"));
    press("Ctrl+Shift+W");
    const auto buttons = panels().sweep->findChildren<QAbstractButton*>();
    QAbstractButton* run = *std::ranges::find(buttons, "Run", &QAbstractButton::text);
    EXPECT_THAT(answer(QMessageBox::No, [run] { run->click(); }), HasSubstr("240 points"));
    EXPECT_FALSE(document().sweep.isRunning());

    const auto sample = must(read_file(source_path("tests/fixtures/formats/results.v1.json")));
    must(document().sweep.addResults(
        write("theirs.json", replace_all(sample, R"("flags": "")", R"("flags": "-ccbin ./theirs")"))));
    clickBar(axis::target, "sm_90");
    EXPECT_TRUE(showsLabel("could run an arbitrary program"));
    EXPECT_EQ(document().config.flags(), "");
}

TEST_F(Sweeping, ANewSweepTakesBackTheErrorOfTheLast) {
    launch(write("k.cu", "__global__ void k() {}"));
    std::vector<std::string> many;
    for (int value = 32; value < 82; ++value) many.push_back(std::to_string(value));
    document().sweep.start({.axes = {{axis::block, many}, {axis::register_cap, many}}});
    finishSweep();
    ASSERT_TRUE(document().sweep.error());
    const QString error = sentence(document().sweep.error()->message);
    EXPECT_TRUE(showsLabel(error));
    document().sweep.start({.axes = {{axis::block, {"32"}}}});
    finishSweep();
    EXPECT_FALSE(showsLabel(error));
}

TEST_F(Sweeping, AnExportedHeatMapHasTheRowsThatAreOutOfSight) {
    launch(write("k.cu", "__global__ void k() {}"));
    SweepAxis blocks{axis::block, {}};
    for (int warps = 1; warps <= 32; ++warps) blocks.values.push_back(std::to_string(32 * warps));
    press("Ctrl+Shift+W");
    document().sweep.start({.axes = {blocks}});
    finishSweep();
    named<QTabBar>("Pages of the sweep").setCurrentIndex(1);
    must(panels().sweep->exportTo(work / "map.svg"));
    EXPECT_THAT(must(read_file(work / "map.svg")), testing::AllOf(HasSubstr("32<"), HasSubstr("1024<")));
}

TEST_F(Sweeping, ALargeSweepIsCountedInTheBackgroundAndCanBeCalledOff) {
    launch(write("k.cu", "__global__ void k() {}"));
    std::optional<std::size_t> counted;
    document().sweep.start({.axes = {{axis::block, {"32", "64", "96"}}}}, [&counted](std::size_t points) {
        counted = points;
        return false;
    });
    EXPECT_FALSE(counted);
    finishSweep();
    EXPECT_EQ(counted, 3);
    EXPECT_EQ(document().sweep.shown(), nullptr);
}

}  // namespace
}  // namespace warpbench::test
