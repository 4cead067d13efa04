#include "app/gui/window_driver.hpp"

#include <QAction>
#include <QScrollBar>

namespace warpbench::test {
namespace {

class FastPath : public Window {
protected:
    void open() {
        launch(copy("kernels/gemv.cu"));
        waitUntil([this] { return !document().builds.isPreparing(); });
    }

    std::ptrdiff_t parked(std::string_view tool) const {
        return std::ranges::count_if(processes(),
                                     [tool](const auto& line) { return contains(before(line, " "), tool); });
    }

    /// What is on screen.
    std::vector<std::string> rows() {
        const ListingView& view = panels().sass->view();
        std::vector<std::string> texts{std::to_string(view.verticalScrollBar()->value())};
        for (const ListingRow& row : view.content().rows())
            texts.push_back(fmt::format("{} {}", row.text, view.content().sourceLine(row)));
        return texts;
    }
};

TEST_F(FastPath, ACachedBuildReadiesTheToolsAndInstructionsComeBeforeTheDisassemblyWithoutAJump) {
    open();
    open();
    ASSERT_TRUE(document().builds.shown()->from_cache);
    for (const char* tool : {"cicc", "cc1plus", "nvdisasm"}) EXPECT_EQ(parked(tool), 1) << tool;

    goToEndOf("if (row < n) y[row] = sum;");
    panels().sass->view().verticalScrollBar()->setValue(40);
    std::vector<std::string> first;
    const auto watch =
        QObject::connect(&document().inspections, &LiveInspection::previewChanged, [&] { first = rows(); });
    editor().insert(" y[0] = 12345.0f;");
    settle();
    QObject::disconnect(watch);
    EXPECT_THAT(join(first, "\n"), HasSubstr("0x4640e400"));
    EXPECT_EQ(rows(), first);
    EXPECT_EQ(document().inspections.preview(), nullptr);

    window.reset();
    EXPECT_TRUE(eventually([this] { return processes().empty() && temporary_files().empty(); }));
}

TEST_F(FastPath, TheSettingTurnsItOffForGood) {
    open();
    EXPECT_EQ(parked("cicc"), 1);
    const auto actions = window->findChildren<QAction*>();
    QAction* ready = *std::ranges::find(actions, QString("Keep the compiler read&y"), &QAction::text);
    ASSERT_TRUE(ready->isChecked());
    ready->trigger();
    waitUntil([this] { return parked("cicc") == 0; });
    EXPECT_FALSE(must(load_settings()).fast_compile);

    open();
    type("// ");
    settle();
    EXPECT_FALSE(document().builds.shown()->from_cache);
    EXPECT_EQ(parked("cicc"), 0);
}

}  // namespace
}  // namespace warpbench::test
