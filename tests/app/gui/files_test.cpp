#include "app/gui/window_driver.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QTimer>

namespace warpbench::test {
namespace {

TEST_F(Window, SavingKeepsTheEncodingAndLineEnds) {
    launch(write("k.cu", "// caf\xE9\r\n"));
    goToEndOf("caf\u00E9");
    type("\n//");
    EXPECT_TRUE(window->isWindowModified());
    press("Ctrl+S");
    EXPECT_EQ(must(read_file(work / "k.cu")), "// caf\xE9\r\n//\r\n");
    EXPECT_FALSE(window->isWindowModified());

    editor().insert(QStringLiteral("\u20AC"));
    EXPECT_THAT(answer(QMessageBox::Yes, [] { press("Ctrl+S"); }), HasSubstr("as UTF-8?"));
    EXPECT_EQ(must(read_file(work / "k.cu")), "// caf\u00E9\r\n//\u20AC\r\n");
}

TEST_F(Window, AnExampleIsACopyThatTakesItsProjectFileAlong) {
    launch();
    fillIn(pathText(work / "mine"), [] { press("Ctrl+S"); });
    EXPECT_EQ(must(read_file(work / "mine.cu")), must(read_file(source_path("kernels/gemv.cu"))));
    EXPECT_EQ(must(load_project(work / "mine.warpbench.toml")).source, work / "mine.cu");
    EXPECT_EQ(window->settings().recentFiles(), QStringList{pathText(work / "mine.cu")});
    settle();
    EXPECT_TRUE(document().plan.launch().has_value());
}

TEST_F(Window, ChangesAreNotLostWithoutAQuestion) {
    launch(write("k.cu", ""));
    type("// mine");
    EXPECT_EQ(answer(QMessageBox::Cancel, [] { press("Ctrl+W"); }), "Save the changes to k.cu?");
    answer(QMessageBox::Cancel, [this] { EXPECT_FALSE(window->close()); });
    EXPECT_EQ(text(), "// mine");
    answer(QMessageBox::Save, [] { press("Ctrl+W"); });
    EXPECT_EQ(must(read_file(work / "k.cu")), "// mine");
    const QString picture = pathText(source_path("docs/images/logs.png"));
    EXPECT_THAT(answer(QMessageBox::Ok, [&] { window->files().open(picture); }), HasSubstr("binary"));
    EXPECT_EQ(document().source.name(), "untitled.cu");
}

TEST_F(Window, AFailedSaveKeepsTheText) {
    launch(write("folder/k.cu", ""));
    type("// mine");
    fs::remove_all(work / "folder");
    EXPECT_THAT(answer(QMessageBox::Cancel, [] { press("Ctrl+S"); }), HasSubstr("Cannot write"));
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Window, RecoverySaysWhenItCannotWriteAndResumesWhenItCan) {
    const fs::path obstacle = write(root / "data/warpbench/recovery", "");
    launch(write("k.cu", ""));
    type("// mine");
    waitUntil([this] { return hasButton("Dismiss"); });
    fs::remove(obstacle);
    type("!");
    waitUntil([this] { return !hasButton("Dismiss"); });
    EXPECT_THAT(must(read_file(list_folder(obstacle).at(0) / "unsaved.json")), HasSubstr("// mine!"));
}

TEST_F(Window, AFileDroppedOnTheEditorOpens) {
    launch();
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(
        pathText(write("dropped.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry k() { ret; }\n")))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(editor().viewport(), &enter);
    QApplication::sendEvent(editor().viewport(), &drop);
    waitUntil([this] { return document().source.name() == "dropped.ptx"; });
    settle();
    EXPECT_EQ(document().kernel.function()->name, "k");
}

TEST_F(Window, AFileChangedOnDiskIsReloadedUnlessThatWouldLoseText) {
    launch(write("k.cu", "// one\n// end\n"));
    editor().goTo(2);
    write("k.cu", "// zero\n// two\n// end\n");
    waitUntil([this] { return text() == "// zero\n// two\n// end\n"; });
    EXPECT_FALSE(window->isWindowModified());

    goToEndOf("end");
    type("!");
    write("k.cu", "// three\n");
    waitUntil([this] { return hasButton("Keep mine"); });
    EXPECT_THAT(answer(QMessageBox::Cancel, [] { press("Ctrl+S"); }), HasSubstr("Overwrite it?"));
    clickButton("Reload");
    EXPECT_EQ(text(), "// three\n");
    editor().undo();
    EXPECT_EQ(text(), "// zero\n// two\n// end!\n");
}

TEST_F(Window, EnterFollowsTheLineEndsOfAReloadAndOfItsUndo) {
    launch(write("k.cu", "// one\n"));
    write("k.cu", "// two\r\n");
    waitUntil([this] { return text() == "// two\r\n"; });
    press("Ctrl+End");
    type("\n");
    EXPECT_EQ(text(), "// two\r\n\r\n");

    editor().undo();
    editor().undo();
    press("Ctrl+End");
    type("\n");
    EXPECT_EQ(text(), "// one\n\n");
}

TEST_F(Window, AFileThatGoesAndComesBackIsReloaded) {
    launch(write("k.cu", "// one\n"));
    fs::remove(work / "k.cu");
    waitUntil([this] { return window->isWindowModified(); });
    write("k.cu", "// two\n");
    waitUntil([this] { return text() == "// two\n"; });
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Window, RestoredTextDoesNotOverwriteANewerFileUnasked) {
    launch(write("k.cu", ""));
    type("// mine");
    window.reset();
    launch(write("k.cu", "// theirs"));
    clickButton("Restore");
    EXPECT_THAT(answer(QMessageBox::Cancel, [] { press("Ctrl+S"); }), HasSubstr("Overwrite it?"));
}

TEST_F(Window, AProjectFileIsRememberedAndFollowsASaveAs) {
    write("k.cu", "");
    launch(write("small.warpbench.toml", "source = 'k.cu'\n[params]\nN = 64 # small\n"));
    press("Ctrl+L");
    type("-G");
    window->close();
    launch();
    EXPECT_EQ(document().source.project().parameters.size(), 1);
    EXPECT_EQ(document().config.flags(), "-G");

    ASSERT_TRUE(document().source.wouldLoseProject(0, work / "v2.cu"));
    must(document().source.saveAs(0, work / "v2.cu", Encoding::utf8, SourceFile::ProjectCopy::make));
    EXPECT_EQ(must(read_file(work / "v2.warpbench.toml")), "source = \"v2.cu\"\n[params]\nN = 64 # small\n");
    launch(write("other.cu", ""));
    launch();
    EXPECT_EQ(document().config.flags(), "");
}

TEST_F(Window, UnsavedTextIsOfferedAfterAnAbruptEndButNotAfterADiscard) {
    launch();
    type("// mine\n");
    const std::string typed = text();
    launch();
    clickButton("Restore");
    EXPECT_EQ(text(), typed);
    EXPECT_EQ(document().source.project().launches.size(), 4);
    answer(QMessageBox::Discard, [this] { window->close(); });
    launch();
    EXPECT_FALSE(hasButton("Restore"));
}

TEST_F(Window, DamagedSettingsGetOneWarningAndAreLeftAlone) {
    const std::string damaged = R"({"version": 1, "trusted_folders": 7})";
    write(settings_path(), damaged);
    launch();
    EXPECT_NE(document().builds.shown(), nullptr);
    EXPECT_THAT(error_of(document().machine.setFastCompile(false)), HasSubstr("is damaged"));

    const auto isTheWarning = [](const QLabel* each) {
        return each->isVisible() && each->text().contains("settings.json is damaged");
    };
    EXPECT_EQ(std::ranges::count_if(window->findChildren<QLabel*>(), isTheWarning), 1);
    window->close();
    EXPECT_EQ(must(read_file(settings_path())), damaged);
}

TEST_F(Window, AnUntitledSourceAsksBeforeAnotherProjectFileReplacesItsLaunches) {
    launch();
    write("taken.warpbench.toml", "[params]\nN = 1\n");
    // The question follows the file dialog, so it needs a watcher of its own.
    QString question;
    QTimer watcher;
    QObject::connect(&watcher, &QTimer::timeout, [&question] {
        auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        if (box == nullptr) return;
        question = box->text();
        box->button(QMessageBox::Cancel)->click();
    });
    watcher.start(10);
    fillIn(pathText(work / "taken.cu"), [] { press("Ctrl+S"); });
    EXPECT_THAT(question.toStdString(), HasSubstr("taken.warpbench.toml exists already"));
    EXPECT_FALSE(is_file(work / "taken.cu"));
    EXPECT_FALSE(document().source.project().launches.empty());
}

}  // namespace
}  // namespace warpbench::test
