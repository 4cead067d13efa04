#include "app/gui/window_driver.hpp"
#include "harness/fake_program.hpp"
#include "support/shell_words.hpp"
#include "widgets/bar_delegate.hpp"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>

namespace warpbench::test {
namespace {

class ProgramWindow : public WindowIn<ProgramSandbox> {
protected:
    ProgramWindow() {
        launch(write("other.cu", "__global__ void other() {}"));
        waitUntil([this] { return document().machine.usableGpu() != nullptr; });
    }

    void startProgram(const std::vector<std::string>& steps) {
        press("Ctrl+Alt+R");
        named<QLineEdit>("Command").setText(toQt(join_shell_words(program(steps))));
        named<QLineEdit>("Folder").setText(pathText(work));
        closeDialogWith("Run");
    }
    void closeDialogWith(const QString& button) {
        clickButton(button);
        // With no window manager, nothing gives the keyboard back.
        window->activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    }
    void finishProgram() {
        waitUntil([this] { return !document().program.isRunning(); });
        settle();
    }
    QModelIndex cell(int row, int column) {
        return named<QTableView>("The program's kernels").model()->index(row, column);
    }
    void clickRow(int row) {
        auto& table = named<QTableView>("The program's kernels");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(cell(row, 0)).center());
        finishProgram();
    }
    QString printed() { return named<QPlainTextEdit>("What the program printed").toPlainText(); }
};

TEST_F(ProgramWindow, AClickOnTheTopKernelOpensItsSourceWithItsLaunchAndTimeAndTheEditGoesBackIn) {
    startProgram({launch_of_gathers, launch_of_adds(768), "print", "<b>text</b>"});
    finishProgram();
    EXPECT_EQ(printed(), "out 2 calls 1\n[<b>text</b>]\n");
    EXPECT_EQ(cell(0, 0).data().toString(), "adds");
    EXPECT_EQ(cell(0, 1).data(BarDelegate::shareRole).toDouble(), 0.75);

    clickRow(0);
    EXPECT_EQ(document().source.snapshot().path, work / "app.cu");
    EXPECT_TRUE(showsLabel("The replay equals the program's own result"));
    EXPECT_TRUE(showsLabel("compiles to the same code as the program's"));
    ASSERT_NE(document().timing.measurement(), nullptr);
    EXPECT_EQ(document().timing.measurement()->launch.grid[0], 12);
    EXPECT_EQ(document().timing.outcome()->timing.verdict(*document().timing.round()), SpeedVerdict::equivalent);
    EXPECT_THAT(must(read_file(work / "app.warpbench.toml")), HasSubstr("capture = "));
    document().source.replaceText(document().source.compiledTab(), text() + "// A comment changes no code.\n");
    settle();
    EXPECT_FALSE(document().timing.isOutOfDate());
    document().source.replaceText(document().source.compiledTab(), std::string(app_source));
    settle();

    press("Ctrl+Shift+F5");
    named<QLineEdit>("Block").setText("2048");
    EXPECT_THAT(label("launchStatus"), HasSubstr("2048"));
    named<QLineEdit>("Block").setText("128");
    closeDialogWith("Save and run");
    settle();
    EXPECT_EQ(document().timing.measurement()->launch.block[0], 128);

    document().source.replaceText(document().source.compiledTab(), std::string(mark_of_an_edit) + text());
    press("Ctrl+Alt+W");
    EXPECT_FALSE(document().program.isRunning()) << "that would be the build from before the edit";
    settle();
    press("Ctrl+Alt+W");
    finishProgram();
    EXPECT_TRUE(showsLabel("Swapped 1 launch of adds"));
    EXPECT_THAT(printed().toStdString(), testing::StartsWith("out 3"));
    EXPECT_EQ(must(read_file(work / "app.cu")), app_source);
}

TEST_F(ProgramWindow, ACaptureTakesThePlaceOfAColleaguesAndKeepsTheirBlock) {
    startProgram({launch_of_adds(768)});
    finishProgram();
    clickRow(0);
    const LaunchSpec own = document().plan.launch().value();
    LaunchSpec theirs = own;
    theirs.capture = "/absent/" + own.capture_path().filename().string();
    theirs.block = {"128"};
    must(document().source.editProject(
        [&](std::string text) { return with_launch(std::move(text), work / "app.warpbench.toml", {theirs}); }));
    settle();

    clickRow(0);
    EXPECT_EQ(document().plan.launch().value().capture_path(), own.capture_path());
    ASSERT_FALSE(document().timing.isOutOfDate());
    EXPECT_EQ(document().timing.measurement()->launch.block[0], 128);
}

TEST_F(ProgramWindow, AKernelWithNoSourceOpensAsItsCapture) {
    fs::remove(work / "app.cu");
    startProgram({launch_of_gathers});
    finishProgram();
    clickRow(0);
    EXPECT_EQ(document().source.snapshot().path.extension(), ".wbcap");
    ASSERT_NE(document().timing.measurement(), nullptr);
    EXPECT_FALSE(document().timing.measurement()->is_wrong());
}

TEST_F(ProgramWindow, AStoppedProgramKeepsItsTableAndRefusalsSayWhatToDo) {
    startProgram({"kind:managed", launch_of_adds(64), "pause"});
    waitUntil([this] { return printed().contains("paused"); });
    clickButton("Stop");
    finishProgram();
    EXPECT_TRUE(showsLabel("The program was stopped"));
    EXPECT_EQ(cell(0, 0).data().toString(), "adds");

    startProgram({"kind:managed", launch_of_adds(64)});
    finishProgram();
    clickRow(0);
    EXPECT_TRUE(showsLabel("points to managed memory"));
    EXPECT_EQ(document().source.snapshot().path, work / "other.cu");

    set_variable("WARPBENCH_CUPTI", "/absent");
    window.reset();
    launch(work / "other.cu");
    waitUntil([this] { return document().machine.usableGpu() != nullptr; });
    EXPECT_FALSE(document().program.run()) << "a program starts only when it is asked for";
    startProgram({launch_of_adds(64)});
    finishProgram();
    EXPECT_TRUE(hasButton("Install CUPTI"));
}

}  // namespace
}  // namespace warpbench::test
