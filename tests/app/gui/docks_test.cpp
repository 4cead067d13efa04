#include "app/gui/window_driver.hpp"

#include <QApplication>
#include <QLayout>
#include <QToolButton>
#include <array>
#include <map>

namespace warpbench::test {
namespace {

class Docks : public Window {
protected:
    void layOut() {
        QApplication::processEvents();
        QApplication::processEvents();
        window->layout()->activate();
    }
    int editorWidth() {
        layOut();
        return window->centralWidget()->width();
    }
    void resizeWindow(int width) {
        window->resize(width, window->height());
        layOut();
    }
    /// Returns the place of the editor and of each panel that is in sight.
    std::map<std::string, std::array<int, 4>> placesInSight() {
        layOut();
        std::map<std::string, std::array<int, 4>> places;
        const auto add = [&places](const std::string& name, const QWidget& part) {
            if (!part.visibleRegion().isEmpty()) places[name] = {part.x(), part.y(), part.width(), part.height()};
        };
        add("editor", *window->centralWidget());
        for (const Panel* panel : panels().all()) add(panel->windowTitle().toStdString(), *panel);
        return places;
    }
    std::vector<std::string> partsInSight() {
        std::vector<std::string> names;
        for (const auto& [name, place] : placesInSight()) names.push_back(name);
        return names;
    }
    static void doubleClickHeader(Panel& panel) {
        QTest::mouseDClick(panel.titleBarWidget(), Qt::LeftButton, {}, {6, 8});
    }
    void launchWithAChosenLayout() {
        launch();
        window->resizeDocks({panels().sass}, {533}, Qt::Horizontal);
        panels().mix->raise();
        panels().history->close();
        layOut();
    }
};

TEST_F(Docks, ADoubleClickOnAHeaderMaximisesAndRestores) {
    launchWithAChosenLayout();
    const auto before = placesInSight();
    doubleClickHeader(*panels().sass);
    EXPECT_THAT(partsInSight(), testing::ElementsAre("SASS"));
    EXPECT_FALSE(panels().sass->isFloating());
    EXPECT_EQ(panels().sass->width(), window->width());

    doubleClickHeader(*panels().sass);
    EXPECT_EQ(placesInSight(), before);
    EXPECT_TRUE(panels().history->isHidden());
    EXPECT_EQ(window->tabifiedDockWidgets(panels().sass).size(), 3);
}

TEST_F(Docks, F11MaximisesWhatHasTheKeyboard) {
    launchWithAChosenLayout();
    const auto before = placesInSight();
    press("F11");
    EXPECT_THAT(partsInSight(), testing::ElementsAre("editor"));
    press("F11");
    EXPECT_EQ(placesInSight(), before);
    EXPECT_TRUE(editor().hasFocus());

    // Some of them are empty, with nothing in them that takes the keyboard.
    for (Panel* panel : panels().all()) {
        panel->reveal();
        const auto revealed = placesInSight();
        press("F11");
        EXPECT_THAT(partsInSight(), testing::ElementsAre(panel->windowTitle().toStdString()));
        EXPECT_GT(panel->height(), 500);
        press("F11");
        EXPECT_EQ(placesInSight(), revealed);
    }
}

TEST_F(Docks, AskingForAnotherPartEndsTheMaximising) {
    launchWithAChosenLayout();
    const int width = editorWidth();
    press("Ctrl+2");
    press("F11");
    press("Ctrl+6");
    EXPECT_THAT(partsInSight(), testing::ElementsAre("Kernels", "SASS", "editor"));
    EXPECT_TRUE(panels().kernels->isAncestorOf(QApplication::focusWidget()));

    press("F11");
    press("Ctrl+1");
    EXPECT_THAT(partsInSight(), testing::ElementsAre("Kernels", "SASS", "editor"));
    EXPECT_TRUE(editor().hasFocus());

    press("F11");
    press("Ctrl+P");
    EXPECT_THAT(partsInSight(), testing::ElementsAre("Compare", "Kernels", "editor"));
    EXPECT_EQ(editorWidth(), width);
}

TEST_F(Docks, ClosingWhileMaximisedRemembersTheNormalLayout) {
    launchWithAChosenLayout();
    press("Ctrl+2");
    press("F11");
    ASSERT_TRUE(window->close());
    launch();
    EXPECT_THAT(partsInSight(), testing::ElementsAre("Mix", "SASS", "editor"));
    EXPECT_EQ(panels().sass->width(), 533);
}

TEST_F(Docks, NoPanelChangesTheEditorsWidth) {
    launch();
    window->resizeDocks({panels().sass}, {250}, Qt::Horizontal);
    const int width = editorWidth();
    ASSERT_EQ(panels().sass->width(), 250);
    press("Ctrl+P");
    settle();
    EXPECT_EQ(editorWidth(), width);
    press("Ctrl+T");
    waitUntil([this] { return panels().sweep->emptyReason().isEmpty(); });
    EXPECT_EQ(editorWidth(), width);
    for (Panel* panel : panels().all()) {
        panel->reveal();
        settle();
        EXPECT_EQ(editorWidth(), width) << panel->windowTitle().toStdString();
    }
}

TEST_F(Docks, ControlsThatDoNotFitCanBeReached) {
    launch();
    window->resizeDocks({panels().sass}, {250}, Qt::Horizontal);
    press("Ctrl+P");
    settle();
    layOut();
    const QToolButton* copy = nullptr;
    QToolButton* more = nullptr;
    for (QToolButton* button : panels().compare->titleBarWidget()->findChildren<QToolButton*>()) {
        if (button->text() == "Copy as Markdown") copy = button;
        if (button->accessibleName() == "More controls") more = button;
    }
    ASSERT_TRUE(copy != nullptr && more != nullptr && more->isVisible());
    EXPECT_TRUE(copy->visibleRegion().isEmpty());
    for (int click = 0; click < 5 && copy->visibleRegion().isEmpty(); ++click) QTest::mouseClick(more, Qt::LeftButton);
    EXPECT_FALSE(copy->visibleRegion().isEmpty());
}

TEST_F(Docks, TheEditorKeepsItsShareOfANarrowWindow) {
    launchWithAChosenLayout();
    const int width = editorWidth();
    for (const int narrow : {960, 683}) {
        resizeWindow(narrow);
        EXPECT_EQ(window->width(), narrow);
        EXPECT_NEAR(editorWidth(), width * narrow / 1366.0, 2);
    }
    resizeWindow(1366);
    EXPECT_EQ(editorWidth(), width);

    const auto before = placesInSight();
    window->resize(683, 384);
    layOut();
    window->resize(1366, 740);
    EXPECT_EQ(placesInSight(), before);

    press("F11");
    resizeWindow(683);
    press("F11");
    EXPECT_NEAR(editorWidth(), width / 2.0, 2);
}

TEST_F(Docks, PtxBesideSassTogglesBack) {
    launchWithAChosenLayout();
    const auto before = placesInSight();
    const auto tabs = window->tabifiedDockWidgets(panels().sass);
    press("Ctrl+Shift+B");
    EXPECT_THAT(partsInSight(), testing::ElementsAre("Mix", "PTX", "SASS", "editor"));
    press("Ctrl+Shift+B");
    EXPECT_EQ(placesInSight(), before);
    EXPECT_EQ(window->tabifiedDockWidgets(panels().sass), tabs);
}

TEST_F(Docks, AFloatingPanelHasAFrameAndAWayBack) {
    launch();
    Panel& panel = *panels().kernels;
    panel.setFloating(true);
    layOut();
    EXPECT_GE(panel.titleBarWidget()->x(), 4);
    QTest::mouseClick(&named<QToolButton>("Put this panel back into the window"), Qt::LeftButton);
    EXPECT_FALSE(panel.isFloating());
    EXPECT_THAT(partsInSight(), testing::Contains("Kernels"));
}

}  // namespace
}  // namespace warpbench::test
