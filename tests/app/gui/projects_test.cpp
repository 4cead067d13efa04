#include "app/gui/window_driver.hpp"
#include "harness/cmake_project.hpp"
#include "logs/log_window.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QTextBrowser>

namespace warpbench::test {
namespace {

class Projects : public Window {
protected:
    std::string activeName() { return document().source.active().path.filename(); }

    std::vector<std::string> changeIds() {
        std::vector<std::string> ids;
        for (const Change& change : document().comparison.pair()->changes) ids.emplace_back(to_string(change.id));
        return ids;
    }

    void replace(std::string_view from, const QString& with) {
        const auto at = static_cast<long>(text().find(from));
        ASSERT_GE(at, 0);
        editor().setFocus();
        editor().send(QsciScintillaBase::SCI_SETSEL, at, at + std::ssize(from));
        type(with);
        settle();
    }

    void openWithHeader(const std::string& bytes = "__device__ int value() { return 1; }\n") {
        write("value.cuh", bytes);
        launch(write("k.cu", "#include \"value.cuh\"\n__global__ void k(int* p) { *p = value(); }\n"));
        press("F12");
        ASSERT_EQ(activeName(), "value.cuh");
    }

    std::string ptx() { return document().builds.shown()->ptx; }
};

TEST_F(Projects, ACMakeProjectIsOpenedEditedInAHeaderAndComparedWithNoFlagTyped) {
    configure_cmake_project(work / "p", "Ninja", "12.4");
    launch(work / "p/src/main.cu");
    ASSERT_NE(document().kernel.function(), nullptr) << panels().sass->emptyReason().toStdString();
    EXPECT_EQ(document().builds.shown()->toolkit_version, "12.4");
    EXPECT_EQ(named<QComboBox>("Target").itemText(0), "sm_80");
    EXPECT_EQ(named<QComboBox>("Target").itemText(1), "sm_90");
    press("Ctrl+P");

    goToEndOf("kernels/scale.cuh");
    press("F12");
    ASSERT_EQ(activeName(), "scale.cuh");
    EXPECT_GT(window->editorPane().costMargin().costAt(13).value().instructions, 4);
    goToEndOf("item = scaled");
    EXPECT_THAT(panels().sass->view().litRows(), Not(IsEmpty()));
    goToEndOf("factor.cuh");
    press("F12");
    replace("0.3f", "0.3");

    EXPECT_THAT(must(read_file(work / "p/include/factor.cuh")), HasSubstr("0.3f"));
    EXPECT_THAT(changeIds(), testing::Contains("fp64"));
    const KernelPair& pair = *document().comparison.pair();
    EXPECT_EQ(pair.source_file, work / "p/include/factor.cuh");
    EXPECT_EQ(pair.source_diff->changed_rows(), 1);
    EXPECT_EQ(pair.causes.at(0).factors.at(0).text(), "the edit of factor.cuh");
    EXPECT_THAT(window->editorPane().costMargin().findingsAt(7), Not(IsEmpty()));
    EXPECT_THAT(named<QTabBar>("Open files").tabText(2).toStdString(), HasSubstr("\u2022"));

    // Each tab keeps its own undo history.
    press("Ctrl+PgUp");
    EXPECT_EQ(activeName(), "scale.cuh");
    press("Ctrl+PgDown");
    while (editor().isUndoAvailable()) editor().undo();
    settle();
    EXPECT_EQ(document().comparison.pair()->code.kind, VerdictKind::identical);
    EXPECT_FALSE(document().source.isModified());

    window->showFlags();
    EXPECT_THAT(label("flagsOrigin"), HasSubstr("main.cu in " + (work / "p/build/compile_commands.json").string()));
    clickButton("Use none");
    settle();
    EXPECT_TRUE(document().builds.hasFailed());
}

TEST_F(Projects, AHeaderOpensFromADiagnosticAndFromASassLine) {
    write("value.cuh", "\n__device__ int value(int x) { return x * nothing; }\n");
    launch(write("k.cu", "#include \"value.cuh\"\n\n__global__ void k(int* p) { *p = value(*p); }\n"));
    press("F8");
    EXPECT_EQ(activeName(), "value.cuh");
    EXPECT_EQ(editor().currentLine(), 2);
    EXPECT_NE(editor().markersAtLine(1), 0);
    replace("nothing", "x");
    EXPECT_FALSE(document().builds.hasFailed());
    press("Ctrl+S");
    press("Ctrl+W");
    settle();
    ASSERT_EQ(activeName(), "k.cu");

    ListingView& view = panels().sass->view();
    const auto rows = view.content().rows();
    view.chooseRow(static_cast<int>(
        std::ranges::find_if(rows, [](const auto& row) { return row.text.starts_with("IMAD R"); }) - rows.begin()));
    QTest::keyClick(&view, Qt::Key_Return);
    EXPECT_EQ(activeName(), "value.cuh");
    EXPECT_EQ(editor().currentLine(), 2);
}

TEST_F(Projects, AToolkitsHeaderOpensForReadingOnly) {
    launch(write("k.cu", "#include <cuda_fp16.h>\n__global__ void k() {}\n"));
    press("F12");
    EXPECT_EQ(activeName(), "cuda_fp16.h");
    type("x");
    EXPECT_FALSE(document().source.isModified());
    EXPECT_EQ(text(), document().source.active().content.text);
}

TEST_F(Projects, SavingAHeaderKeepsItsEncodingLineEndsPermissionsAndSymlink) {
    const auto bytes = [](const char* text) { return must(encode_text(text, Encoding::utf16_le)); };
    const fs::path real = write("real/value.cuh", "");
    fs::permissions(real, fs::perms(0640));
    fs::create_symlink(real, work / "value.cuh");
    openWithHeader(bytes("__device__ int value() { return 1; }\r\n"));
    replace("1", "7777");
    goToEndOf("value");
    press("Return");
    EXPECT_THAT(ptx(), HasSubstr("7777"));
    EXPECT_THAT(answer(QMessageBox::Save, [this] { window->close(); }), HasSubstr("value.cuh"));
    EXPECT_EQ(must(read_file(real)), bytes("__device__ int value() { return 7777; }\r\n\r\n"));
    EXPECT_TRUE(fs::is_symlink(work / "value.cuh"));
    EXPECT_EQ(fs::status(real).permissions(), fs::perms(0640));
}

TEST_F(Projects, EachTabKeepsItsLineEndsAndUndoHistory) {
    openWithHeader("__device__ int value() { return 1; }\r\n");
    press("Ctrl+PgDown");
    ASSERT_EQ(activeName(), "k.cu");
    const std::string original(text());
    press("Ctrl+End");
    type("\n");
    EXPECT_EQ(text(), original + "\n");

    press("Ctrl+PgDown");
    press("Ctrl+End");
    type("\n");
    EXPECT_EQ(text(), "__device__ int value() { return 1; }\r\n\r\n");

    press("Ctrl+PgDown");
    press("Ctrl+Z");
    EXPECT_EQ(text(), original);
}

TEST_F(Projects, AnOpenHeaderFollowsTheDiskUnlessItHasUnsavedText) {
    openWithHeader();
    write("value.cuh", "__device__ int value() { return 2222; }\n");
    waitUntil([this] { return contains(ptx(), "2222") && contains(text(), "2222"); });
    replace("2222", "3333");
    write("value.cuh", "__device__ int value() { return 4444; }\n");
    waitUntil([this] { return hasButton("Keep mine"); });
    settle();
    EXPECT_THAT(ptx(), HasSubstr("3333"));
    answer(QMessageBox::Discard, [] { press("Ctrl+W"); });
    settle();
    EXPECT_THAT(ptx(), HasSubstr("4444"));
}

TEST_F(Projects, UnsavedHeadersAreRecovered) {
    openWithHeader();
    replace("1", "5555");
    window.reset();
    launch();
    clickButton("Restore");
    settle();
    EXPECT_THAT(ptx(), HasSubstr("5555"));
    EXPECT_TRUE(document().source.tabs().at(1).hasUnsavedChanges());
    EXPECT_FALSE(document().source.tabs().at(0).hasUnsavedChanges());
}

TEST_F(Projects, AnInstanceIsTypedAndKeptInTheProjectFile) {
    launch(write("t.cuh", "namespace n { template <class T, int N> __global__ void tile(T* p) { *p = N; } }\n"));
    EXPECT_THAT(panels().sass->emptyReason().toStdString(), HasSubstr("n::tile<class T, int N>"));
    clickButton("Add an instance\u2026");
    QTest::keyClicks(&named<QWidget>("Instances"), "float, 8");
    clickButton("Save");
    settle();
    ASSERT_NE(document().kernel.function(), nullptr);
    EXPECT_EQ(document().kernel.function()->short_name, "n::tile<float, 8>");
    EXPECT_THAT(must(read_file(work / "t.warpbench.toml")), HasSubstr("instances = [\"n::tile<float, 8>\"]"));
    EXPECT_FALSE(document().source.isModified());
}

TEST_F(Projects, OneClickReplacesPastedCharactersInTheTextAndInTheFlags) {
    launch(write("k.cu", "__global__\u00A0void k(int* p) { *p = \u2018a\u2019; }\n"));
    clickButton("Use plain characters");
    settle();
    EXPECT_EQ(text(), "__global__ void k(int* p) { *p = 'a'; }\n");
    document().config.setFlags("nvcc \u2013arch=sm_80\u00A0k.cu -o k");
    settle();
    clickButton("Use plain characters");
    settle();
    EXPECT_EQ(document().builds.shown()->config.target.name(), "sm_80");
    EXPECT_THAT(document().builds.diagnostics().back().detail, HasSubstr("k.cu  (is an input file)"));
    EXPECT_FALSE(hasButton("Use plain characters"));
}

TEST_F(Projects, ALibrarysKernelsAreSearchedAndDisassembledOneAtATime) {
    const auto source = write("k.cu", "__global__ void kernel_a(int* p) { *p = 1; }\n");
    run_tool(toolkit().nvcc.path,
             {"-c", "-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=sm_90", "k.cu"}, work);
    std::vector<std::string> arguments{"rc", "lib.a"};
    for (char letter = 'a'; letter < 'p'; ++letter)
        arguments.push_back(write(fmt::format("{}_.o", letter), replace_all(must(read_file(work / "k.o")), "kernel_a",
                                                                            fmt::format("kernel_{}", letter))));
    run_tool("ar", arguments, work);
    const std::string bytes = must(read_file(work / "lib.a"));

    launch(work / "lib.a");
    EXPECT_THAT(label("compiledSummary"), HasSubstr("15 kernels for sm_90, compiled by CUDA 13.0"));
    EXPECT_EQ(document().inspections.current()->sass->codes().size(), 1);
    document().baseline.choose(AnotherFile{source});
    settle();
    EXPECT_EQ(document().comparison.pair()->code.kind, VerdictKind::identical);

    press("Ctrl+P");
    press("Ctrl+K");
    auto* search = QApplication::activePopupWidget()->findChild<QLineEdit*>();
    QTest::keyClicks(search, "_M kern");
    QTest::keyClick(search, Qt::Key_Return);
    pick("Target", "sm_80");
    settle();
    EXPECT_EQ(panels().sass->view().content().section->name, "_Z8kernel_mPi");
    EXPECT_EQ(document().comparison.pair()->a->kernel.short_name, "kernel_m");
    EXPECT_EQ(document().comparison.pair()->code.kind, VerdictKind::different);
    EXPECT_TRUE(window->files().save());
    EXPECT_EQ(must(read_file(work / "lib.a")), bytes);
}

TEST_F(Projects, LogsArePastedOrOpenedAndCompared) {
    launch();
    const std::string before = text();
    const auto cell = [this](const char* table, int row, int column) {
        const auto tables = window->showLogs().findChildren<QTableView*>();
        const auto* model = (*std::ranges::find(tables, QString(table), &QWidget::accessibleName))->model();
        return model->index(row, column).data().toString().toStdString();
    };
    QApplication::clipboard()->setText(toQt(must(read_file(source_path("tests/fixtures/logs/same_kernel_twice.log")))));
    press("Ctrl+Shift+V");
    waitUntil([&] { return cell("Kernels in the logs", 1, 0) == "solve(float*)"; });
    named<QTableView>("Kernels in the logs").selectAll();
    EXPECT_EQ(cell("Changes", 0, 3), "40 B \u2192 0 (\u221240 B)");

    window->files().open(
        pathText(write("b.txt", "Compiling entry function '_Z5solvePf' for 'sm_35'\nUsed 60 registers\n")));
    waitUntil([&] { return cell("Changes", 0, 2) == "64 \u2192 60 (\u22124)"; });
    EXPECT_EQ(cell("Changes", 1, 1), "sm_35, only in A");
    window->showLogs().nextPane().setText("hello");
    waitUntil([this] { return contains(label("Log B"), "There is nothing to read"); });
    EXPECT_EQ(text(), before);
}

TEST_F(Projects, APastedLogGetsItsNoticesAndAReadingOfItsFigures) {
    launch();
    const auto log = [](const char* name) { return must(read_file(source_path("tests/fixtures/reports") / name)); };
    const auto reading = [this] { return named<QTextBrowser>("What the logs say").toPlainText().toStdString(); };
    QApplication::clipboard()->setText(
        toQt(replace_all(log("log_notice.log"), "_Z8big_tilePf", "tile<float>") + log("log_stack_no_spills.log")));
    press("Ctrl+Shift+V");
    waitUntil([&] { return contains(reading(), "tile<float> (log line 3): ptxas warns"); });
    named<QTableView>("Kernels in the logs").selectAll();
    EXPECT_THAT(reading(), testing::StartsWith("B has a stack of 448 B with no spills, and 32 registers"));
}

}  // namespace
}  // namespace warpbench::test
