#include "app/gui/window_driver.hpp"
#include "harness/toolkits.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLayout>
#include <QTextBrowser>

namespace warpbench::test {
namespace {

using Page = ComparePanel::Page;

class Comparing : public Window {
protected:
    std::string summary() {
        panels().compare->showPage(Page::summary);
        return named<QTextBrowser>("Summary").toPlainText().toStdString();
    }
    DiffViewer& viewer() { return panels().compare->diffPage().viewer(); }
    /// A window grows when its layout is next worked out, so that is done first.
    void expectToFit(QSize screen) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        window->layout()->activate();
        EXPECT_EQ(window->minimumSizeHint().expandedTo(screen), screen);
        EXPECT_EQ(window->size(), screen);
    }
    void pinNow() {
        press("Ctrl+P");
        settle();
    }
};

TEST_F(Comparing, APinnedBuildIsHeldAgainstEditsAndFlagsAndTheCauseIsNamed) {
    launch(copy("tests/fixtures/simple/float2.cu"));
    pinNow();
    EXPECT_THAT(summary(), HasSubstr("Identical"));
    goToEndOf("float2 pair = in[i]");
    type(" // harmless");
    press("Ctrl+L");
    type("-G");
    settle();
    EXPECT_EQ(label("sideA"), "the text of build 1");
    EXPECT_EQ(label("sideB"), "the text in the editor, -G");
    EXPECT_THAT(summary(), HasSubstr("The 64-bit global load was split"));
    EXPECT_THAT(summary(), HasSubstr("-G alone explains"));
    EXPECT_THAT(summary(), HasSubstr("Not needed to reproduce those: the edit."));

    press("Ctrl+E");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("**-G alone** explains"));
    press("Ctrl+Shift+X");
    settle();
    EXPECT_EQ(label("sideA"), "the text in the editor, -G");
    EXPECT_THAT(summary(), HasSubstr("joined into a 64-bit one"));
}

TEST_F(Comparing, TheSummaryOpensWithTheAnswerNamesTheHunkAndFoldsTheDetails) {
    launch(write("k.cu", "__global__ void k(float* x) {\n  x[0] *= 0.3f;\n  x[1] += 1.0f;\n}\n"));
    pinNow();
    const auto tracedBaseline = document().comparison.pair()->traced_a;
    ASSERT_NE(tracedBaseline, nullptr);
    goToEndOf("0.3f;");
    press("Left");
    press("Backspace");
    goToEndOf("1.0f;");
    type(" x[1] += 2.0f;");
    settle();
    EXPECT_EQ(document().comparison.pair()->traced_a, tracedBaseline);
    EXPECT_THAT(summary(), testing::StartsWith("On line 2 of B's k.cu, but not in A, "));
    EXPECT_THAT(summary(), HasSubstr("The cause is the change on line 2 alone"));
    EXPECT_THAT(summary(), Not(HasSubstr("Instructions by line")));

    auto& page = named<QTextBrowser>("Summary");
    ASSERT_TRUE(page.find("Details ("));
    QTextCursor inLink = page.textCursor();
    inLink.setPosition(inLink.selectionStart() + 2);
    page.setTextCursor(inLink);
    QTest::mouseClick(page.viewport(), Qt::LeftButton, {}, page.cursorRect().center());
    EXPECT_THAT(summary(), testing::AllOf(HasSubstr("Instructions by line"), Not(HasSubstr("line-instructions"))));
}

TEST_F(Comparing, ASecondConfigFollowsTheEditsAndItsErrorsAreShown) {
    launch(copy("tests/fixtures/simple/float2.cu"));
    press("Ctrl+Alt+P");
    type("-G");
    settle();
    EXPECT_EQ(label("sideA"), "-G");
    press("Ctrl+1");
    goToEndOf("pair.y += addend");
    type(" pair.x *= pair.y;");
    settle();
    EXPECT_EQ(label("sideB"), "without -G");
    EXPECT_EQ(document().comparison.pair()->a->build.snapshot.text, text());

    panels().compare->focusBaselineFlags();
    type(" -std=c++0");
    settle();
    EXPECT_THAT(label("compareReason"), HasSubstr("c++0"));
}

TEST_F(Comparing, KeysStepThroughChangesAndBothSidesLeadToTheirSource) {
    launch(copy("tests/fixtures/kernels/unaligned_pair.cu"));
    document().baseline.choose(AnotherKernel{document().builds.shown()->kernels.at(1)});
    settle();
    EXPECT_EQ(label("sideA"), "swap_float2");
    press("F6");
    ASSERT_NE(viewer().currentRow(), nullptr);
    EXPECT_EQ(editor().currentLine(), 5);
    press("Ctrl+Shift+D");
    while (!viewer().currentRow()->a) press("Down");
    EXPECT_THAT(label("sourceOfA"), HasSubstr("line 10:  const float2 p"));

    const std::size_t hidden = viewer().itemCount();
    QTest::mouseClick(viewer().viewport(), Qt::LeftButton, {}, {20, 5});
    EXPECT_GT(viewer().itemCount(), hidden);
    panels().compare->showPage(Page::ptx);
    settle();
    EXPECT_EQ(viewer().diff()->view, DiffView::ptx);
}

TEST_F(Comparing, ARenamedKernelKeepsItsPartnerAndAnotherFileHasNoBaseline) {
    launch(write("k.cu", "__global__ void other() {}\n__global__ void k\n(int* x) { *x = 1; }\n"));
    document().kernelChoice.choose(document().builds.shown()->kernels.at(1));
    pinNow();
    press("Ctrl+Shift+X");
    goToEndOf("void k");
    type("2");
    settle();
    EXPECT_THAT(summary(), HasSubstr("k2 against k"));
    pinNow();
    EXPECT_FALSE(document().comparison.isSwapped());
    must(document().source.open(copy("tests/fixtures/simple/float2.cu")));
    settle();
    EXPECT_EQ(document().comparison.pair(), nullptr);
}

TEST_F(Comparing, APtxFileIsHeldAgainstACompiledFileWithoutAskingItsDatabase) {
    const Build build = build_text(work / "k.cu", "__global__ void k(int* x) { *x = 1; }");
    write("compile_commands.json", "[]");
    write("other.warpbench.toml", "compile_commands = 'compile_commands.json'\n");
    launch(write("made.cubin", build.cubin));
    document().baseline.choose(AnotherFile{write("other.ptx", build.ptx)});
    settle();
    EXPECT_FALSE(document().baseline.error().has_value());
    ASSERT_NE(document().comparison.pair(), nullptr);
    EXPECT_EQ(document().comparison.pair()->code.kind, VerdictKind::identical);
}

TEST_F(Comparing, TheWindowStillFitsASmallScreen) {
    launch();
    window->setWindowState(Qt::WindowNoState);
    window->resize(1366, 700);
    press("Ctrl+Alt+P");
    settle();
    panels().resetLayout();
    expectToFit(QSize(1366, 700));
    Panels::present(panels().compare);
    expectToFit(QSize(1366, 700));
    press("Ctrl+Shift+B");
    expectToFit(QSize(1366, 700));
}

TEST_F(Comparing, ASwitchHidesPureRenames) {
    launch(copy("tests/fixtures/kernels/toolkit_registers.cu"));
    pinNow();
    pick("Toolkit", "CUDA 12.4");
    settle();
    panels().compare->showPage(Page::sass);
    const std::size_t hidden = viewer().itemCount();
    press("Ctrl+R");
    EXPECT_GT(viewer().itemCount(), hidden);
    EXPECT_THAT(summary(), HasSubstr("The difference arises in ptxas"));
}

TEST_F(Comparing, AnotherFileIsFollowedOnDiskAndItsKernelsAreListed) {
    launch(write("new.cu", "__global__ void k(int* x) { *x = 1; }\n__global__ void fresh() {}\n"));
    document().baseline.choose(AnotherFile{write("old.cu", "__global__ void k(int* x) { *x = 1; }\n")});
    settle();
    EXPECT_THAT(summary(), HasSubstr("Identical"));
    write("old.cu", "__global__ void k(int* x) { *x += 2; }\n");
    waitUntil([this] { return document().comparison.pair()->code.kind == VerdictKind::different; });
    panels().compare->showPage(Page::kernels);
    QAbstractItemModel* pairs = named<QTableView>("Pairs").model();
    const QAbstractItemModelTester tester(pairs, QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_EQ(pairs->index(1, 1).data(), "Only in B");
    named<QTableView>("Pairs").selectRow(1);
    EXPECT_EQ(document().kernel.function()->short_name, "fresh");
}

TEST_F(Comparing, TheHistoryBringsBackASourceAsAnEditAndGivesABaseline) {
    const std::string other = "__global__ void other() {}";
    launch(write("other.cu", other));
    must(document().source.compile(copy("tests/fixtures/simple/float2.cu")));
    settle();
    const std::string first = text();
    goToEndOf("pair.y += addend");
    editor().insert(" pair.x *= pair.y;");
    settle();
    const std::string second = text();
    press("Ctrl+Shift+H");
    auto& table = named<QTableView>("History");
    ASSERT_EQ(table.model()->rowCount(), 3);
    EXPECT_EQ(table.model()->index(0, 2).data(), "edited line 14");
    table.selectRow(1);
    clickButton("Use as baseline");
    settle();
    EXPECT_THAT(summary(), testing::AllOf(HasSubstr("Different"), Not(HasSubstr("explains"))));
    clickButton("Restore its source");
    settle();
    EXPECT_EQ(text(), first);
    EXPECT_EQ(document().source.tabs().at(0).content.text, other);
    EXPECT_THAT(summary(), HasSubstr("Identical"));
    editor().undo();
    EXPECT_EQ(text(), second);
}

TEST_F(Comparing, TheSearchForCausesCanBeStoppedAndLeavesNothingBehind) {
    launch(copy("tests/fixtures/simple/float2.cu"));
    pinNow();
    document().config.setFlags("-G -DA -DB -DC -DD -DE");
    waitUntil([this] { return !document().comparison.causeProgress().isEmpty(); });
    EXPECT_THAT(summary(), HasSubstr("Looking for the cause, build"));
    document().comparison.cancelCauses();
    settle();
    EXPECT_THAT(summary(), HasSubstr("The search was stopped"));
    EXPECT_THAT(summary(), HasSubstr("was split"));
    // Only the parked tools' folders stay.
    EXPECT_TRUE(eventually([this] { return temporary_files().size() <= 7; }));
}

TEST_F(Comparing, AChangedHeaderIsACauseThatCanBeToldFromOthers) {
    write("scale.cuh", "constexpr float scale = 0.3f;\n");
    launch(write("k.cu", "#include \"scale.cuh\"\n__global__ void k(float* x) { *x *= scale; }\n"));
    pinNow();
    write("scale.cuh", "constexpr double scale = 0.3;\n");
    waitUntil([this] { return contains(summary(), "Different"); });
    document().config.setFlags("-DX");
    settle();
    EXPECT_THAT(summary(), HasSubstr("The edit of scale.cuh alone explains"));
    goToEndOf("*x *= scale; }");
    type(" void elsewhere() {}");
    settle();
    EXPECT_THAT(summary(), HasSubstr("The change on line 1 of scale.cuh alone explains"));
}

}  // namespace
}  // namespace warpbench::test
