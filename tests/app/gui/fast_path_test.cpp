#include "app/gui/window_driver.hpp"

#include <QAction>
#include <QLabel>
#include <QScrollBar>
#include <csignal>

namespace warpbench::test {
namespace {

class FastPath : public Window {
protected:
    void open() {
        launch(copy("kernels/gemv.cu"));
        waitUntil([this] { return !document().builds.isPreparing() && !document().provisional.isPreparing(); });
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
    for (const char* tool : {"cicc", "cc1plus", "ptxas"}) EXPECT_EQ(parked(tool), 2) << tool;
    EXPECT_EQ(parked("nvdisasm"), 1);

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

/// The whole build of this source cannot end before the test lets it, because its cicc is stopped.
class HeldBack : public FastPath {
protected:
    void open(const std::string& text) {
        launch(write("k.cu", text + "__global__ void other(float* p) { p[0] = 2.0 * p[1]; }\n"));
        waitUntil([this] { return !document().provisional.isPreparing(); });
        // Only the cicc of provisional builds is told to keep quiet.
        for (const auto& [pid, command] : processes_by_id()) {
            if (before(command, " ").ends_with("cicc") && !contains(command + ' ', " -w ")) wholeFrontEnd_ = pid;
        }
        ASSERT_NE(wholeFrontEnd_, 0);
    }

    /// Edits the text, and waits for all that the provisional build gives.
    void editWhileHeld(std::string_view from, std::string_view to) {
        ::kill(wholeFrontEnd_, SIGSTOP);
        const std::uint64_t before = document().builds.lastStarted();
        document().source.replaceText(document().source.compiledTab(), replace_all(text(), from, to));
        waitUntil([&] { return document().builds.lastStarted() > before && !document().provisional.isBusy(); });
    }

    void release() {
        ::kill(wholeFrontEnd_, SIGCONT);
        settle();
    }

    std::vector<std::string> findings() {
        std::vector<std::string> found;
        for (const auto& entry : document().findings.entries()) {
            found.push_back(fmt::format("{} {} {}", entry.function.short_name, to_string(entry.finding.id),
                                        entry.finding.place.line));
        }
        return found;
    }

    /// The figures, listings and findings on screen.
    std::vector<std::string> screen() {
        std::vector<std::string> all = rows();
        for (const ListingRow& row : panels().ptx->view().content().rows()) all.push_back(row.text);
        for (const char* name : {"registers", "registers_change", "instructions", "instructions_change", "occupancy",
                                 "sectors", "sectors_change"})
            all.push_back(fmt::format("{}: {}", name, label(name)));
        std::ranges::move(findings(), std::back_inserter(all));
        return all;
    }

    const std::string copying =
        "__global__ void __launch_bounds__(64) copy(float* out, const float* in) {\n"
        "    out[threadIdx.x] = in[threadIdx.x];\n}\n";

private:
    pid_t wholeFrontEnd_ = 0;
};

TEST_F(HeldBack, TheKernelAloneIsShownAsProvisionalAndNothingMovesWhenItIsConfirmed) {
    open(copying);
    const auto shown = document().builds.shown();
    const std::string instructions = label("instructions");
    editWhileHeld("    out[threadIdx.x] = in[threadIdx.x];", "\n    out[threadIdx.x] = 3.1 * in[32 * threadIdx.x];");
    EXPECT_THAT(label("buildState"), testing::StartsWith("Provisional"));
    EXPECT_NE(label("instructions"), instructions);
    EXPECT_THAT(join(rows(), "\n"), HasSubstr("DMUL"));
    EXPECT_THAT(findings(), testing::IsSupersetOf({"copy fp64 3", "copy uncoalesced-access 3"}));
    EXPECT_TRUE(showsLabel("provisional"));
    EXPECT_EQ(document().builds.shown(), shown);
    EXPECT_EQ(document().history.entries().size(), 1);
    EXPECT_FALSE(document().plan.hasItsKernels());

    const auto provisional = screen();
    const QObject listener;
    const auto expectNoChange = [&] { EXPECT_EQ(join(screen(), "\n"), join(provisional, "\n")); };
    QObject::connect(&document().builds, &LiveBuild::finished, &listener, expectNoChange);
    QObject::connect(&document().inspections, &LiveInspection::changed, &listener, expectNoChange);
    release();
    expectNoChange();
    EXPECT_THAT(label("buildState"), testing::StartsWith("Built"));
    EXPECT_FALSE(showsLabel("provisional"));
}

TEST_F(HeldBack, AnEditOfTheParametersGetsTheNewFindingsToo) {
    open(copying);
    editWhileHeld("in) {\n    out[threadIdx.x] = in[threadIdx.x];",
                  "in, int n) {\n    out[n] = 3.1 * in[32 * threadIdx.x];");
    EXPECT_THAT(findings(), testing::IsSupersetOf({"copy fp64 2", "copy uncoalesced-access 2"}));
    release();
}

TEST_F(HeldBack, ACommentShowsNothingProvisional) {
    open(copying);
    editWhileHeld("in) {", "in) {  // a comment");
    EXPECT_THAT(label("buildState"), testing::StartsWith("Building"));
    EXPECT_FALSE(showsLabel("provisional"));
    release();
}

TEST_F(HeldBack, WhatWasProvisionalGoesWhenTheWholeBuildFailsOrAnotherKernelIsChosen) {
    open(copying);
    const auto before = rows();
    editWhileHeld("[", "[1 + ");
    ASSERT_NE(rows(), before);
    document().kernelChoice.choose(document().builds.shown()->kernels.at(1));
    EXPECT_THAT(label("buildState"), testing::StartsWith("Building"));
    EXPECT_FALSE(showsLabel("provisional"));
    release();

    document().kernelChoice.choose(document().builds.shown()->kernels.at(0));
    settle();
    const auto good = rows();
    editWhileHeld("] = ", "] = 5 * ");
    editWhileHeld("p[1 + 1]", "undeclared");
    ASSERT_NE(rows(), good);
    release();
    EXPECT_THAT(label("buildState"), testing::StartsWith("Stale"));
    EXPECT_FALSE(showsLabel("provisional"));
}

TEST_F(HeldBack, AProvisionalListingIsNotMarkedStaleThoughTheLastBuildFailed) {
    open(copying);
    const auto labels = panels().sass->findChildren<QLabel*>();
    const QLabel* mark = *std::ranges::find(labels, QString("Stale"), &QLabel::text);
    editWhileHeld("= in[", "= undeclared[");
    release();
    EXPECT_FALSE(mark->isHidden());
    editWhileHeld("= undeclared[", "= 5 * in[");
    ASSERT_TRUE(showsLabel("provisional"));
    EXPECT_TRUE(mark->isHidden());
    release();
    EXPECT_TRUE(mark->isHidden());
}

TEST_F(FastPath, TheSettingTurnsItOffForGood) {
    open();
    EXPECT_EQ(parked("cicc"), 2);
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
