#include "app/gui/window_driver.hpp"
#include "compile/listings.hpp"
#include "harness/installer.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <algorithm>

namespace warpbench::test {
namespace {

constexpr std::string_view innerLoopPrelude = "const float* column";

TEST_F(Window, TypingChangesTheRegisterCount) {
    launch();
    EXPECT_EQ(label("registers"), "32");
    EXPECT_EQ(label("registers_change"), "");
    goToEndOf(innerLoopPrelude);
    // Commented out until it is complete, so that no half-typed pragma is the previous build.
    type("\n// #pragma unroll 1");
    settle();
    press("Ctrl+/");
    settle();

    const auto plain = build_text(work / "gemv.cu", text()).kernels.at(0).resources;
    ASSERT_LT(plain.registers, 32);
    EXPECT_EQ(label("registers"), std::to_string(*plain.registers));
    EXPECT_EQ(label("registers_change"), fmt::format("\u2212{}", 32 - *plain.registers));
    EXPECT_EQ(label("instructions"), std::to_string(*plain.instructions));

    press("Ctrl+Z");
    settle();
    EXPECT_EQ(label("registers"), "32");
    EXPECT_EQ(label("buildState"), "From the cache");
}

TEST_F(Window, ASyntaxErrorKeepsTheLastOutputMarkedStale) {
    launch();
    const auto rows = panels().sass->view().content().rows().size();
    goToEndOf("float sum =");
    const int line = editor().currentLine();
    type(" zz;");
    settle();
    EXPECT_EQ(label("buildState"), "Stale: 1 error");
    EXPECT_EQ(label("registers"), "32");
    EXPECT_EQ(panels().sass->view().content().rows().size(), rows);
    EXPECT_EQ(panels().sass->emptyReason(), "");

    const auto squiggled = [this](std::size_t at) {
        return editor().send(QsciScintillaBase::SCI_INDICATORVALUEAT, CodeEditor::errorSquiggle,
                             static_cast<long>(at)) != 0;
    };
    const auto error = text().find("zz;");
    EXPECT_TRUE(squiggled(error) && squiggled(error + 1) && !squiggled(error - 2));

    editor().goTo(1);
    press("Ctrl+5");
    auto& problems = named<QTableView>("Problems");
    const QAbstractItemModelTester tester(problems.model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_EQ(problems.model()->index(0, 2).data().toString(), "identifier \"zz\" is undefined");
    QTest::mouseClick(problems.viewport(), Qt::LeftButton, {},
                      problems.visualRect(problems.model()->index(0, 2)).center());
    EXPECT_EQ(editor().currentLine(), line);
    type("//");
    settle();
    EXPECT_THAT(label("buildState"), testing::StartsWith("Built in"));
    EXPECT_FALSE(squiggled(error + 2));
}

TEST_F(Window, TwoHundredRapidEditsEndOnTheLastAndLeaveNothing) {
    launch(write("k.cu", "__global__ void k(int* out) { *out = 70000\n; }\n"));
    std::vector<std::size_t> shownLengths;
    QObject::connect(&document().builds, &LiveBuild::shownChanged,
                     [&] { shownLengths.push_back(document().builds.shown()->snapshot.text.size()); });
    goToEndOf("70000");
    for (int edit = 1; edit <= 200; ++edit) {
        type("+1");
        QTest::qWait(edit % 20);
    }
    settle();
    EXPECT_THAT(document().builds.shown()->ptx, HasSubstr("70200"));
    const Build last = build_text(work / "k.cu", text());
    const Listing sass = sass_listing(must(disassemble(toolkit(), last, Encodings::shown, {})), last);
    EXPECT_TRUE(std::ranges::equal(panels().sass->view().content().rows(), sass.sections.at(0).rows, {},
                                   &ListingRow::text, &ListingRow::text));
    EXPECT_TRUE(std::ranges::is_sorted(shownLengths)) << "an older build replaced a newer one";
    // An overtaken job is still being cleared away when the last result shows. The parked tools stay.
    EXPECT_TRUE(eventually([this] { return processes().size() <= 9 && temporary_files().size() <= 7; }));
    window.reset();
    EXPECT_TRUE(eventually([this] { return processes().empty() && temporary_files().empty(); }));
    EXPECT_THAT(list_folder(work), ElementsAre(work / "k.cu"));
}

TEST_F(Window, AnEndlessCompileGivesWayToTheNextEditAndToQuitting) {
    launch(write("k.cu", ""));
    const auto compiling = [this] {
        return std::ranges::any_of(processes(), [](const auto& p) { return contains(p, "cicc "); });
    };
    editor().replaceContents(endless_source);
    waitUntil(compiling);
    editor().replaceContents("__global__ void quick() {}");
    settle();
    EXPECT_EQ(document().kernel.function()->short_name, "quick");
    editor().replaceContents(endless_source);
    waitUntil(compiling);
    window.reset();
    EXPECT_TRUE(eventually([this] { return processes().empty(); }));
    EXPECT_THAT(temporary_files(), IsEmpty());
}

TEST_F(Window, TypingThatNeverPausesStillUpdatesThePanels) {
    launch(write("k.cu", "__global__ void k() {}\n// "));
    const auto first = document().builds.shown();
    goToEndOf("// ");
    waitUntil([&] {
        type("x");
        return document().builds.shown() != first;
    });
    EXPECT_TRUE(document().builds.isBuilding());
}

TEST_F(Window, ThePickersAndFlagsChangeTheBuild) {
    launch(copy("tests/fixtures/kernels/toolkit_registers.cu"));
    pick("Toolkit", "CUDA 12.4");
    settle();
    EXPECT_EQ(label("registers") + label("registers_change"), "38+6");
    pick("Target", "sm_61");
    press("Ctrl+L");
    type("-maxrregcount=24");
    settle();
    EXPECT_LE(std::stoi(label("registers")), 24);
    press("Ctrl+Shift+C");
    EXPECT_THAT(
        QApplication::clipboard()->text().toStdString(),
        testing::EndsWith("nvcc -cubin -arch=sm_61 -maxrregcount=24 -lineinfo -Xptxas=-v toolkit_registers.cu"));

    // 13.0 has no sm_61.
    pick("Toolkit", "CUDA 13.0");
    settle();
    EXPECT_EQ(document().builds.shown()->config.target, Target{90});
    press("Ctrl+L");
    type("--nonsense");
    settle();
    EXPECT_THAT(document().builds.diagnostics().at(0).message, HasSubstr("Unknown option '--nonsense'"));
}

TEST_F(Window, AChangedHeaderOrProjectFileRebuilds) {
    write("size.h", "#define SIZE 10\n");
    launch(write("k.cu",
                 "#include \"size.h\"\n__global__ void k(int* o) { __shared__ int s[SIZE * TIMES]; s[o[0]] = 1; *o = "
                 "s[o[1]]; }\n"));
    EXPECT_THAT(panels().sass->emptyReason().toStdString(), HasSubstr("\"TIMES\" is undefined"));
    write("k.warpbench.toml", "[config.default]\ndefines = { TIMES = 2 }\n");
    waitUntil([this] { return label("static_shared_bytes") == "80 B"; });
    write("size.h", "#define SIZE 128\n");
    waitUntil([this] { return label("static_shared_bytes") == "1 KiB"; });
    EXPECT_EQ(label("static_shared_bytes_change"), "+944 B");
}

TEST_F(Window, AProjectThatNamesAProgramWaitsForTrust) {
    write_script("g++", fmt::format("touch {}/ran\nexec g++ \"$@\"", work.string()));
    write("k.warpbench.toml", "[config.default]\nflags = '-ccbin ./g++'\n");
    launch(write("k.cu", "__global__ void k() {}"));
    EXPECT_FALSE(is_file(work / "ran"));
    clickButton("Trust this folder");
    waitUntil([this] { return document().builds.shown() != nullptr; });
    EXPECT_TRUE(is_file(work / "ran"));
}

TEST_F(Window, AnUntrustedProjectsToolkitCannotBePicked) {
    write_script("cuda/bin/nvcc", fmt::format("touch {}/ran", work.string()));
    write("k.warpbench.toml", "[config.default]\ntoolkit = 'cuda'\n");
    launch(write("k.cu", "__global__ void k() {}"));
    EXPECT_TRUE(hasButton("Trust this folder"));
    EXPECT_EQ(named<QComboBox>("Toolkit").findText(pathText(work / "cuda")), -1);
    EXPECT_FALSE(is_file(work / "ran"));
}

using WindowWithoutDisassembler = WindowIn<InstallerSandbox>;

TEST_F(WindowWithoutDisassembler, ShowsPtxAndOffersTheInstallWithCancel) {
    launch();
    EXPECT_FALSE(panels().ptx->view().content().rows().empty());
    EXPECT_THAT(panels().sass->emptyReason().toStdString(), HasSubstr("SASS needs nvdisasm"));
    use_installer(Installer::hangs);
    clickButton("Install nvdisasm 13.0");
    waitUntil([this] { return label("installStatus") == "Linking cuda-nvdisasm"; });
    clickButton("Cancel");
    waitUntil([] { return list_folder(own_toolkits_folder()).empty(); });

    use_installer(Installer::works);
    clickButton("Install");
    waitUntil([this] { return panels().sass->emptyReason().isEmpty(); });
    EXPECT_EQ(label("installStatus"), "Installed nvdisasm and cuobjdump for CUDA 13.0.");
}

TEST_F(Window, WithNoToolkitItOffersOne) {
    set_variable("WARPBENCH_TOOLKITS", work);
    launch();
    EXPECT_TRUE(hasButton("Install CUDA 13.0"));
    EXPECT_EQ(label("registers"), "\u2013");
}

}  // namespace
}  // namespace warpbench::test
