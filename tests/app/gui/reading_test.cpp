#include "analysis/control_bits.hpp"
#include "app/gui/window_driver.hpp"
#include "panels/listing/listing_help.hpp"

#include <QAbstractItemModelTester>
#include <QScrollBar>
#include <QSpinBox>
#include <QTextBrowser>

namespace warpbench::test {
namespace {

class ReadingWindow : public Window {
protected:
    ReadingWindow() { countsLiveRegisters = true; }

    ListingView& sass() { return panels().sass->view(); }
    std::string rowText(int row) { return sass().content().rows()[static_cast<std::size_t>(row)].text; }
    int rowWith(std::string_view part) {
        const auto rows = sass().content().rows();
        return static_cast<int>(
            std::ranges::find_if(rows, [part](const ListingRow& row) { return contains(row.text, part); }) -
            rows.begin());
    }
    QPoint pointAt(int row, qreal x) {
        sass().verticalScrollBar()->setValue(row - 2);
        return {static_cast<int>(x), ((row - sass().verticalScrollBar()->value()) * sass().rowHeight()) + 5};
    }
    QPoint pointOf(int row, std::string_view word) {
        const ListingLayout& layout = sass().rowLayout();
        const ListingRow& listed = sass().content().rows()[static_cast<std::size_t>(row)];
        return pointAt(row, layout.textX(sass().content(), listed) +
                                ((static_cast<qreal>(listed.text.find(word)) + 1) * layout.charWidth));
    }
    void click(QPoint point) { QTest::mouseClick(sass().viewport(), Qt::LeftButton, {}, point); }
};

TEST_F(ReadingWindow, ABranchLeadsToItsTargetAndBackAndForward) {
    launch();
    const int branch = rowWith("BRA `(");
    const std::string label(before(after(rowText(branch), "`("), ")"));
    click(pointOf(branch, label));
    const int target = sass().currentRow();
    EXPECT_EQ(rowText(target - 1), label + ':');
    press("Alt+Left");
    EXPECT_EQ(sass().currentRow(), branch);
    press("Alt+Right");
    EXPECT_EQ(sass().currentRow(), target);
    press("Alt+Left");
    press("F12");
    EXPECT_EQ(sass().currentRow(), target);
}

TEST_F(ReadingWindow, AClickLightsARegistersUsesAndHoverExplainsAnOpcode) {
    launch(copy("tests/fixtures/simple/float2.cu"));
    const int load = rowWith("LDG.E.64");
    const std::string loaded(parse_statement(rowText(load)).operand(0));
    click(pointOf(load, loaded));
    EXPECT_THAT(panels().sass->guide().litRegisterText().toStdString(), testing::StartsWith(loaded + ": "));
    EXPECT_GE(sass().mentions().size(), 2U);
    press("Esc");
    EXPECT_THAT(sass().mentions(), IsEmpty());

    const auto help =
        listingHelp(sass().content(), static_cast<std::size_t>(load), sass().hitAt(pointOf(load, "LDG")).second)
            .toStdString();
    EXPECT_THAT(help, HasSubstr("Load from global memory"));
    EXPECT_THAT(help, HasSubstr(".CONSTANT"));
}

TEST_F(ReadingWindow, AWaitLeadsToTheLoadAndTheColumnsAreRemembered) {
    launch(copy("tests/fixtures/simple/float2.cu"));
    press("Ctrl+Shift+K");
    const int load = rowWith("LDG.E.64");
    const int barrier = *control_bits(sass().content().rows()[static_cast<std::size_t>(load)]).write_barrier;
    const ListingLayout& layout = sass().rowLayout();
    click(pointAt(rowWith("FADD"), layout.controlX + ((ListingLayout::waitColumn + barrier + 0.5) * layout.charWidth)));
    EXPECT_EQ(sass().currentRow(), load);
    window->close();
    launch();
    EXPECT_TRUE(sass().columns().controlBits);
}

TEST_F(ReadingWindow, AKeyGoesToThePeakAndTheMarginFollowsEdits) {
    launch();
    press("F7");
    const ListingContent& content = sass().content();
    ASSERT_TRUE(content.pressure);
    const int peak = content.pressure->peak;
    EXPECT_EQ(
        content.pressure->live.at(*content.outline()->instruction_on(static_cast<std::size_t>(sass().currentRow()))),
        peak);
    EXPECT_EQ(editor().currentLine(), 24);

    const CostMargin& margin = window->editorPane().costMargin();
    const auto cost = margin.costAt(24);
    EXPECT_EQ(cost, (LineCost{static_cast<int>(sass().litRows().size()), peak}));
    goToEndOf("float sum");
    type("\n");
    EXPECT_EQ(margin.costAt(25), cost);
    settle();
    EXPECT_EQ(margin.costAt(25), cost);
}

TEST_F(ReadingWindow, CountingLiveRegistersCanBeStoppedAndAskedForAgain) {
    launch(write("long.cu",
                 "__global__ void k(float* x) {\n float a = x[0];\n#pragma unroll\n for (int i = 0; i < 3000; ++i) a = "
                 "a * a + i;\n x[0] = a;\n}\n"));
    goToEndOf("x[0] = a");
    type(" x[1] = 2;");
    waitUntil([this] {
        return !document().builds.isBuilding() && !document().inspections.isDisassembling() &&
               document().pressure.isCounting();
    });
    clickButton("Stop counting");
    EXPECT_TRUE(eventually([this] {
        return std::ranges::none_of(processes(), [](const std::string& line) { return contains(line, " -plr "); });
    }));
    EXPECT_FALSE(sass().content().pressure);
    clickButton("Count live registers");
    settle();
    EXPECT_TRUE(sass().content().pressure);
}

TEST_F(ReadingWindow, AFindingLeadsToItsLineAndEvidenceAndGoesWhenItIsFixed) {
    launch(write("k.cu",
                 "__global__ void first(int* x) { *x = 1; }\n__global__ void second(float* x) {\n x[threadIdx.x] *= "
                 "0.3\n ;\n}\n"));
    EXPECT_EQ(panels().findings->windowTitle(), "Findings (1)");
    EXPECT_THAT(window->editorPane().costMargin().findingsAt(3), ElementsAre(0));
    press("F9");
    const QAbstractItemModelTester tester(named<QTableView>("Findings").model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_EQ(document().kernel.function()->short_name, "second");
    EXPECT_EQ(editor().currentLine(), 3);
    EXPECT_THAT(sass().evidenceRows(), testing::Contains(rowWith("DMUL")));
    EXPECT_THAT(named<QTextBrowser>("Advice and evidence").toPlainText().toStdString(), HasSubstr("Write 0.3f"));

    goToEndOf("0.3");
    type("f");
    settle();
    EXPECT_THAT(panels().findings->emptyReason().toStdString(), HasSubstr("No findings"));
    EXPECT_THAT(window->editorPane().costMargin().findingsAt(3), IsEmpty());
}

TEST_F(ReadingWindow, OccupancyFollowsTheLaunchAndTheUsersBlock) {
    launch();
    press("Ctrl+7");
    EXPECT_EQ(label("occupancy"), "100%");
    EXPECT_THAT(label("occupancyResidents"), HasSubstr("8 blocks of 256 threads"));
    const auto enter = [this](const QString& field, const QString& value) {
        named<QSpinBox>(field).setFocus();
        named<QSpinBox>(field).selectAll();
        type(value + '\n');
    };
    enter("Dynamic shared memory", "116736");
    EXPECT_EQ(label("occupancyPercent"), "12.5%");
    EXPECT_EQ(label("occupancyStep"), "1 KiB less shared memory would fit one more block.");
    enter("Threads in a block", "2048");
    EXPECT_THAT(document().findings.entries().at(0).finding.message, HasSubstr("the launch cannot fit"));
    clickButton("Reset");
    EXPECT_EQ(label("occupancy"), "100%");
    EXPECT_THAT(document().findings.entries(), IsEmpty());
}

TEST_F(ReadingWindow, TheMixHasARowForEachLoopWhichLeadsThere) {
    launch();
    press("Ctrl+8");
    auto& table = named<QTableView>("Instruction mix");
    const QAbstractItemModelTester tester(table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_EQ(table.model()->index(0, 1).data().toString().toStdString(), label("instructions"));
    const QModelIndex outer = table.model()->index(1, 0);
    EXPECT_TRUE(outer.data().toString().endsWith("line 15"));
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(outer).center());
    EXPECT_THAT(sass().content().loopRemark(static_cast<std::size_t>(sass().currentRow() - 1)).toStdString(),
                HasSubstr("depth 1"));
}

}  // namespace
}  // namespace warpbench::test
