#include "app/gui/window_driver.hpp"
#include "shell/menu_commands.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QDropEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <algorithm>

namespace warpbench::test {
namespace {

std::string kernelWithShared(std::string_view name, std::string_view floats) {
    return fmt::format(
        "__global__ void {0}(float* p) {{\n"
        "    __shared__ float s[{1}];\n"
        "    s[threadIdx.x] = p[threadIdx.x];\n"
        "    __syncthreads();\n"
        "    p[threadIdx.x] = s[{1} - 1 - threadIdx.x];\n"
        "}}\n",
        name, floats);
}

class WholeProjectWindow : public Window {
protected:
    /// Makes a project of two sources, one of which takes a size from a header.
    void writeProject() const {
        write("app/size.cuh", "#define SIZE 32\n");
        write("app/a.cu", kernelWithShared("small", "64") + kernelWithShared("large", "256"));
        write("app/sub/b.cu", "#include \"../size.cuh\"\n" + kernelWithShared("sized", "SIZE"));
    }
    void launchOnProject(const fs::path& path) {
        launch(path);
        waitUntil([this] { return document().projectChoice.isOpen(); });
        settleProject();
    }
    void settleProject() {
        waitUntil([this] { return !document().project.isBuilding() && !document().projectChoice.isLooking(); });
        settle();
    }
    void command(const QString& name) {
        const std::vector<MenuCommand> commands = commandsOf(*window->menuBar());
        const auto found = std::ranges::find(commands, name, &MenuCommand::name);
        ASSERT_TRUE(found != commands.end() && found->isEnabled) << name.toStdString();
        found->action->trigger();
    }
    void comeBackToTheWindow() {
        QEvent activation(QEvent::ActivationChange);
        QApplication::sendEvent(window.get(), &activation);
        settleProject();
    }

    QTableView& table() { return named<QTableView>("Kernels of the project"); }
    std::vector<std::string> column(int index) {
        const QAbstractItemModel& model = *table().model();
        std::vector<std::string> texts;
        texts.reserve(static_cast<std::size_t>(model.rowCount()));
        for (int row = 0; row < model.rowCount(); ++row)
            texts.push_back(model.index(row, index).data().toString().toStdString());
        return texts;
    }
    std::vector<std::string> kernels() { return column(ProjectRow::kernelColumn); }
    /// Finds the row whose kernel cell starts with `kernel`.
    QModelIndex cellOf(const QString& kernel, int index) {
        const QAbstractItemModel& model = *table().model();
        return model.match(model.index(0, ProjectRow::kernelColumn), Qt::DisplayRole, kernel)
            .value(0)
            .siblingAtColumn(index);
    }
    std::string sharedOf(const QString& kernel) { return cellOf(kernel, sharedColumn).data().toString().toStdString(); }
    void clickRow(const QString& kernel) {
        const QModelIndex cell = cellOf(kernel, ProjectRow::kernelColumn);
        ASSERT_TRUE(cell.isValid()) << kernel.toStdString();
        table().scrollTo(cell);
        QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, table().visualRect(cell).center());
        settleProject();
    }
    void clickTitle(int index) {
        QHeaderView& titles = *table().horizontalHeader();
        QTest::mouseClick(titles.viewport(), Qt::LeftButton, {}, {titles.sectionViewportPosition(index) + 20, 8});
    }
    Figure sharedOfChosen() { return document().kernel.function()->resources.static_shared_bytes; }
    Figure sharedOfBaseline() {
        if (document().comparison.error()) throw std::runtime_error(document().comparison.error()->message);
        return document().baseline.inspection()->build->kernels.front().resources.static_shared_bytes;
    }
    /// Enters a name in the dialog of revisions, and returns its complaint, which is empty if it has closed.
    std::string enterRevision(const QString& name) {
        auto& field = named<QLineEdit>("Revision");
        const QPointer<QLabel> problem = field.window()->findChild<QLabel*>("revisionProblem");
        const QString before = problem->text();
        field.selectAll();
        QTest::keyClicks(&field, name);
        QTest::keyClick(&field, Qt::Key_Return);
        const auto hasClosed = [&problem] { return !problem || !problem->window()->isVisible(); };
        waitUntil([&] { return hasClosed() || problem->text() != before; });
        return hasClosed() ? "" : problem->text().toStdString();
    }

    static constexpr int sharedColumn = ProjectRow::occupancyColumn - 1;
    const fs::path app = work / "app";
};

TEST_F(WholeProjectWindow, AFolderShowsEveryFileAndKernelInOneTable) {
    writeProject();
    write("app/broken.cu", "\n\n__global__ void k() { oops(); }\n");
    write("app/host.cu", "int answer() { return 42; }\n");
    launchOnProject(app);
    const QAbstractItemModelTester tester(table().model(), QAbstractItemModelTester::FailureReportingMode::Warning);
    EXPECT_THAT(column(ProjectRow::sourceColumn), ElementsAre("a.cu", "a.cu", "broken.cu", "host.cu", "sub/b.cu"));
    EXPECT_THAT(kernels(), testing::IsSupersetOf({"small", "large", "no kernels", "sized"}));
    EXPECT_THAT(kernels().at(2), HasSubstr("failed: broken.cu:3: "));
    EXPECT_EQ(cellOf("small", ProjectRow::occupancyColumn).data().toString(), QString("\u2013"));
    EXPECT_THAT(label("projectTotals"),
                HasSubstr("4 files: 1 failed, 1 without kernels; no flags from a build system. 3 kernels"));

    // As texts, these sizes would sort otherwise. The rows without a figure stay last both ways.
    clickTitle(sharedColumn);
    EXPECT_THAT(kernels(), ElementsAre("large", "small", "sized", testing::_, testing::_));
    clickTitle(sharedColumn);
    EXPECT_THAT(kernels(), ElementsAre("sized", "small", "large", testing::_, testing::_));

    named<QLineEdit>("Filter by source or kernel").setText("a.cu LAR");
    EXPECT_THAT(kernels(), ElementsAre("large"));
    named<QLineEdit>("Filter by source or kernel").setText("nothing");
    clickButton("Clear the filter");

    clickRow("failed");
    EXPECT_EQ(document().source.name(), "broken.cu");
    EXPECT_EQ(editor().currentLine(), 3);
    clickButton("1 note");
    EXPECT_THAT(named<QPlainTextEdit>("Notes on the project").toPlainText().toStdString(), HasSubstr("oops"));
}

TEST_F(WholeProjectWindow, AClickOrEnterOpensTheKernelWhereItIsDefined) {
    writeProject();
    write("app/fill.cuh", "\n\ntemplate <int N> __global__ void fill(int* p) { *p = N; }\n");
    write("app/c.cu",
          "#include \"fill.cuh\"\ntemplate __global__ void fill<1>(int*);\ntemplate __global__ void fill<2>(int*);\n");
    launchOnProject(app);
    for (const char* kernel : {"large", "small"}) {
        clickRow(kernel);
        EXPECT_EQ(document().source.name(), "a.cu");
        EXPECT_EQ(document().kernel.function()->label, kernel);
    }
    for (const char* instance : {"fill<1>", "fill<2>"}) {
        press("Ctrl+Shift+E");
        table().setCurrentIndex(cellOf(instance, 0));
        press("Return");
        settle();
        EXPECT_EQ(document().source.name(), "c.cu");
        EXPECT_EQ(document().source.active().path, app / "fill.cuh");
        EXPECT_EQ(editor().currentLine(), 3);
        EXPECT_EQ(document().kernel.function()->label, instance);
    }
}

TEST_F(WholeProjectWindow, AKernelOpensWithTheFlagsOfItsRow) {
    const fs::path source = write("app/k.cu", kernelWithShared("k", "SIZE"));
    const fs::path database =
        write("far/away/compile_commands.json",
              fmt::format(R"([{{"directory": "{}", "file": "k.cu", "command": "nvcc -DSIZE=64 -arch=sm_86 -c k.cu"}}])",
                          app.string()));
    launch(source);
    document().config.setFlags("-DSIZE=32");
    document().config.setTarget(Target::parse("sm_90").value());
    window->files().open(pathText(database));
    settleProject();
    EXPECT_EQ(sharedOf("k"), "256 B");

    clickRow("k");
    EXPECT_EQ(sharedOfChosen(), 256);
    EXPECT_EQ(document().builds.shown()->config.target.name(), "sm_86");
    EXPECT_TRUE(showsLabel("The flags that you had typed were dropped: -DSIZE=32"));

    pick("Target", "sm_90");
    settleProject();
    EXPECT_THAT(label("projectSubject"), HasSubstr("sm_90"));
}

TEST_F(WholeProjectWindow, ASaveBuildsAgainAndKeepsTheUsersPlace) {
    writeProject();
    std::string many;
    for (int i = 0; i < 40; ++i) many += fmt::format("__global__ void k{0:02}(int* p) {{ *p = {0}; }}\n", i);
    write("app/many.cu", many);
    launchOnProject(app);
    clickRow("k20");
    table().verticalScrollBar()->setValue(15);
    const std::string top = kernels().at(15);

    write("app/a.cu", kernelWithShared("only", "64") + kernelWithShared("x", "8") + kernelWithShared("y", "8"));
    write("app/many.cu", kernelWithShared("first", "64") + many + kernelWithShared("last", "64"));
    waitUntil([this] { return cellOf("only", 0).isValid() && cellOf("last", 0).isValid(); });
    settleProject();
    EXPECT_EQ(table().selectionModel()->selectedRows(ProjectRow::kernelColumn).value(0).data().toString(), "k20");
    EXPECT_EQ(table().verticalScrollBar()->value(), cellOf(toQt(top), 0).row());

    clickRow("sized");
    document().navigator.openHeader(app / "size.cuh");
    document().source.replaceText(document().source.activeTab(), "#define SIZE 64\n");
    press("Ctrl+S");
    settleProject();
    EXPECT_EQ(sharedOf("sized"), "256 B");

    // Nothing watches for a new file, which is found when the user comes back.
    write("app/new.cu", kernelWithShared("fresh", "64"));
    comeBackToTheWindow();
    EXPECT_THAT(kernels(), testing::Contains("fresh"));
}

TEST_F(WholeProjectWindow, TwoThousandRowsArriveWithoutMovingThoseInSight) {
    ProjectTable rows;
    rows.resize(900, 300);
    rows.show();
    rows.sortByColumn(ProjectRow::firstFigureColumn, Qt::DescendingOrder);
    ProjectFiles files;
    for (int i = 0; i < 200; ++i) files[fmt::format("f{:03}.cu", i)] = {};
    const auto finish = [&](int number) {
        FileDigest digest{.source = fmt::format("f{:03}.cu", number)};
        for (int i = 0; i < 10; ++i) {
            Function& kernel = digest.kernels.emplace_back().kernel;
            kernel.label = fmt::format("k{}_{}", number, i);
            kernel.stable_name = kernel.label;
            kernel.resources.registers = (number * 7 + i * 13) % 255;
        }
        files[digest.source].digest = std::make_shared<const FileDigest>(digest);
        rows.setFiles(files);
    };
    const auto kernelAt = [&rows](int row) { return rows.model()->index(row, ProjectRow::kernelColumn).data(); };
    for (int number = 0; number < 5; ++number) finish(number);
    rows.selectRow(22);
    rows.verticalScrollBar()->setValue(20);
    const QVariant top = kernelAt(20);
    const QVariant selected = kernelAt(22);

    for (int number = 5; number < 200; ++number) finish(number);
    EXPECT_EQ(rows.model()->rowCount(), 2000);
    EXPECT_EQ(kernelAt(rows.rowAt(0)), top);
    EXPECT_EQ(kernelAt(rows.selectionModel()->selectedRows().value(0).row()), selected);
}

TEST_F(WholeProjectWindow, StopHoldsUntilBuildAgainAndClosingEndsTheCompilers) {
    writeProject();
    launch(write("k.cu", ""));
    window->files().open(pathText(app));
    waitUntil([this] { return !document().project.files().empty(); });
    command("Stop building");
    write("app/size.cuh", "#define SIZE 64\n");
    comeBackToTheWindow();
    EXPECT_THAT(label("projectTotals"), HasSubstr("Stopped after"));
    EXPECT_THAT(kernels(), testing::Contains("waiting"));

    clickButton("Build again");
    settleProject();
    EXPECT_EQ(sharedOf("sized"), "256 B");

    write("app/a.cu", "#include <cub/cub.cuh>\n");
    press("Ctrl+Alt+B");
    waitUntil([this] { return document().project.isBuilding() && !document().projectChoice.isReading(); });
    window.reset();
    EXPECT_TRUE(eventually([this] { return processes().empty(); }));
}

TEST_F(WholeProjectWindow, AnEmptyPanelSaysWhyAndAFolderCanBeDropped) {
    writeProject();
    launch(write("k.cu", ""));
    press("Ctrl+Alt+G");
    EXPECT_THAT(panels().project->emptyReason().toStdString(), HasSubstr("No folder is open"));
    fillIn(pathText(write("empty/notes.md", "").parent_path()), [] { press("Ctrl+Alt+Shift+O"); });
    settleProject();
    EXPECT_THAT(panels().project->emptyReason().toStdString(), HasSubstr("has no CUDA sources"));

    QMimeData dragged;
    dragged.setUrls({QUrl::fromLocalFile(pathText(app))});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent drop({5, 5}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QApplication::sendEvent(window.get(), &drop);
    waitUntil([this] { return document().projectChoice.path() == app; });
    settleProject();
    EXPECT_EQ(kernels().size(), 3);
    EXPECT_EQ(window->settings().recentFolders(), QStringList{pathText(app)});

    press("Ctrl+Alt+G");
    settleProject();
    EXPECT_THAT(panels().project->emptyReason().toStdString(), HasSubstr("repository"));
    clickButton("Stop comparing");
    settleProject();
    EXPECT_EQ(kernels().size(), 3);
}

TEST_F(WholeProjectWindow, ALayoutFromBeforeThePanelMakesItATab) {
    launch(write("k.cu", ""));
    panels().project->setObjectName("unknown");
    ASSERT_TRUE(window->close());
    launch();
    EXPECT_TRUE(window->tabifiedDockWidgets(panels().kernels).contains(panels().project));
}

TEST_F(WholeProjectWindow, FlagsThatCouldRunAProgramWaitForTrust) {
    writeProject();
    const fs::path compiler = write_script("app/host-compiler", "exec g++ \"$@\"");
    write("app/warpbench.toml",
          fmt::format("version = 1\n[config.default]\nflags = [\"-ccbin\", \"{}\"]\n", compiler.string()));
    launchOnProject(app);
    ASSERT_THAT(kernels(), testing::Each(HasSubstr("could run an arbitrary program")));
    clickButton("Trust this project");
    waitUntil([this] { return kernels().size() == 3 && cellOf("sized", 0).isValid(); });
    EXPECT_FALSE(hasButton("Trust this project"));
}

TEST_F(WholeProjectWindow, ASourceFollowsTheSharedSettingsAndDoesNotCopyThem) {
    launch(write("app/sub/k.cu", "#ifndef SIZE\n#define SIZE 32\n#endif\n" + kernelWithShared("k", "SIZE")));
    EXPECT_EQ(sharedOfChosen(), 128);
    for (const int size : {64, 128}) {
        write("app/warpbench.toml", fmt::format("version = 1\n[config.default]\nflags = [\"-DSIZE={}\"]\n", size));
        waitUntil([&] { return sharedOfChosen() == 4 * size; });
    }

    command("Flags in use\u2026");
    clickButton("Use none");
    const std::string own = must(read_file(app / "sub/k.warpbench.toml", mebibyte));
    EXPECT_THAT(own, HasSubstr("compile_commands"));
    EXPECT_THAT(own, Not(HasSubstr("SIZE")));
    settle();
    EXPECT_EQ(sharedOfChosen(), 512);
}

TEST_F(WholeProjectWindow, HeadIsOneKeyAwayAndFollowsTheRepository) {
    writeProject();
    commit(app);
    launch(app / "sub/b.cu");
    press("Ctrl+Shift+G");
    settle();
    EXPECT_THAT(label("sideA"), testing::StartsWith("HEAD ("));
    const auto found = document().baseline.revision();
    goToEndOf("__syncthreads");
    type(" // note");
    settle();
    EXPECT_EQ(document().baseline.revision(), found);
    EXPECT_EQ(label("sideB"), "the text in the editor");

    // The header was as HEAD has it when the revision was read, and now the disk has another.
    write("app/size.cuh", "#define SIZE 64\n");
    waitUntil([this] { return sharedOfChosen() == 256; });
    settle();
    EXPECT_EQ(sharedOfBaseline(), 128);

    pick("Target", "sm_90");
    settle();
    EXPECT_EQ(document().baseline.inspection()->build->config.target.name(), "sm_90");

    commit(app);
    comeBackToTheWindow();
    EXPECT_EQ(sharedOfBaseline(), 256);
    git({"reset", "--quiet", "HEAD~"}, app);
    press("Ctrl+B");
    settle();
    EXPECT_EQ(sharedOfBaseline(), 128);
}

TEST_F(WholeProjectWindow, TheDialogSaysWhyARevisionCannotBeUsed) {
    writeProject();
    launch(write("app/late.cu", kernelWithShared("late", "32")));
    command("With a git revision\u2026");
    EXPECT_EQ(named<QLineEdit>("Revision").text(), "HEAD");
    EXPECT_THAT(enterRevision("HEAD"), HasSubstr("repository"));

    fs::rename(app / "late.cu", work / "late.cu");
    commit(app);
    fs::rename(work / "late.cu", app / "late.cu");
    commit(app);
    EXPECT_THAT(enterRevision("mian"), HasSubstr("mian"));
    EXPECT_THAT(enterRevision("HEAD~"), HasSubstr("does not have late.cu"));
    EXPECT_FALSE(document().baseline.isSet());
    EXPECT_EQ(enterRevision("main"), "");
    settle();
    EXPECT_THAT(label("sideA"), testing::StartsWith("main ("));
}

TEST_F(WholeProjectWindow, AgainstARevisionTheWorseComeFirstAndOpenWithItAsBaseline) {
    writeProject();
    write("app/c.cu", kernelWithShared("untouched", "64"));
    write("app/gone.cu", kernelWithShared("gone", "16"));
    commit(app);
    write("app/a.cu", kernelWithShared("small", "64") + kernelWithShared("large", "128"));
    write("app/size.cuh", "#define SIZE 64\n");
    fs::remove(app / "gone.cu");
    launchOnProject(app);
    press("Ctrl+Alt+G");
    settleProject();
    EXPECT_THAT(kernels(), ElementsAre("sized", "large", "gone", "small", "unaffected"));
    EXPECT_THAT(column(ProjectRow::standingColumn), ElementsAre("worse", "better", "removed", "identical", ""));
    EXPECT_EQ(sharedOf("sized"), "128 B \u2192 256 B");
    EXPECT_THAT(label("projectTotals"), HasSubstr("1 got worse, 1 got better"));

    clickRow("gone");
    EXPECT_TRUE(showsLabel("gone.cu has been deleted since HEAD"));
    clickRow("sized");
    EXPECT_EQ(sharedOfChosen(), 256);
    EXPECT_EQ(sharedOfBaseline(), 128);

    commit(app);
    comeBackToTheWindow();
    EXPECT_THAT(kernels(), testing::Each("unaffected"));
    command("The project against a git revision\u2026");
    EXPECT_EQ(enterRevision("HEAD~"), "");
    settleProject();
    EXPECT_EQ(kernels().front(), "sized");
}

}  // namespace
}  // namespace warpbench::test
