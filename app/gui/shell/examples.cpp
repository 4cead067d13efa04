#include "shell/examples.hpp"

#include "names/kernel_lookup.hpp"
#include "shell/panels.hpp"
#include "widgets/strings.hpp"

#include <QMenu>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

/// How an example is presented. One that names no baseline opens on its first sweep.
struct Example {
    const char* name;
    const char* title;
    const char* hint;
    /// The kernel to choose. It is held against the file's first kernel.
    const char* otherKernel = nullptr;
    /// The flags and the toolkit of a second config. Without a toolkit, it has the live one.
    const char* flags = nullptr;
    const char* toolkit = nullptr;
};

constexpr auto builtInExamples = std::to_array<Example>({
    {"gemv", "gemv: a ladder from simple to tuned",
     "Four kernels for one product. Plot their time, and then their registers: the one with the fewest is not the "
     "fastest. Click a bar to open it. Profile shows where the first and the last wait."},
    {"float2", "float2: one 64-bit access, or two",
     "A float2 moves in one 64-bit access, and a struct of two floats in two. Type -G into the flags, and both are "
     "split.",
     "add_to_structs"},
    {"transpose", "transpose: sectors and banks, with no GPU",
     "The naive kernel scatters its stores. The tiled one mends that, and its loads from the tile then fall in one "
     "bank. "
     "Make the tile's rows one element longer, and watch the conflicts go.",
     "transpose_tiled"},
    {"temporaries", "temporaries: what they cost",
     "One kernel is written to be read and one to save registers. On sm_90 their machine code is identical.",
     "blend_by_hand"},
    {"toolkits", "toolkits: CUDA 12.4 against 13.0",
     "The same source: CUDA 12.4 spills a little to fit more warps, and 13.0 takes more registers. Sweep has the "
     "times.",
     nullptr, "", "12.4"},
    {"spills", "spills: a register tile under a cap",
     "A lower register cap raises the occupancy and the spills. Read them with the time: the highest occupancy is the "
     "slowest."},
    {"math_flags", "math flags: IEEE against fast math",
     "IEEE division and square root bring refinements and a call, which fast math leaves out. Sweep has the "
     "times.",
     nullptr, "--use_fast_math"},
    {"targets", "targets: newer instructions where there are any",
     "One GPU runs older targets as its own code, so most kernels take the same time for all. This one asks "
     "__CUDA_ARCH__ what it may use."},
    {"sgemm", "sgemm: seven template parameters to tune",
     "All 1,112 instances of this template were timed. Use the winner, or see in Heat map which tiles are fast. With "
     "a GPU, Tune searches for yours."},
});

void presentSweep(MainWindow& window) {
    Panels::present(window.panels().sweep);
}

void compareExampleKernels(Document& document, const Example& example) {
    const auto build = document.builds.shown();
    const Function* other = find_kernel(build->kernels, example.otherKernel).value_or(&build->kernels.back());
    document.kernelChoice.choose(*other);
    document.baseline.choose(AnotherKernel{build->kernels.front()});
}

void compareExampleConfigs(MainWindow& window, const Example& example) {
    Document& document = window.document();
    const auto build = document.builds.shown();
    const Toolkit* toolkit = &document.builds.toolkit();
    if (example.toolkit != nullptr) {
        toolkit = find_toolkit(*document.machine.toolkits(), example.toolkit);
        if (toolkit == nullptr || toolkit->root == build->config.toolkit) {
            // Without two toolkits to compare, there are still the recorded results.
            presentSweep(window);
            return;
        }
    }
    document.baseline.choose(SecondConfig{toolkit->root, build->config.target, example.flags});

    // The build without extra flags reads best as A.
    const bool baselineHasFlags = !std::string_view(example.flags).empty();
    if (document.comparison.isSwapped() != baselineHasFlags) document.comparison.swapSides();
}

/// Sets the baseline once the example's first build is there, unless another file is opened before that.
void compareOnceBuilt(MainWindow& window, const Example& example) {
    Document& document = window.document();
    auto* waiting = new QObject(&window);
    const auto compare = [&window, &document, &example, waiting, path = document.source.snapshot().path] {
        const auto& build = document.builds.shown();
        if (!build || build->snapshot.path != path || build->kernels.empty()) return;
        QObject::disconnect(&document.builds, nullptr, waiting, nullptr);

        Panels::present(window.panels().compare);
        if (example.otherKernel != nullptr) {
            compareExampleKernels(document, example);
        } else {
            compareExampleConfigs(window, example);
        }
    };
    QObject::connect(&document.source, &SourceFile::opened, waiting, &QObject::deleteLater);
    QObject::connect(&document.builds, &LiveBuild::finished, waiting, compare);
}

/// Undoes what an example set up, which would make no sense beside the next file.
void leaveExample(MainWindow& window) {
    window.announce({});
    window.panels().sass->raise();
}

}  // namespace

void addExamples(QMenu& menu, MainWindow& window) {
    for (const Example& example : builtInExamples) {
        menu.addAction(example.title, &window, [&window, &example] {
            window.document().source.openExample(example.name);
            presentExample(window, example.name);
        });
    }
}

void presentExample(MainWindow& window, const QString& name) {
    window.document().baseline.choose({});
    const auto* example =
        std::ranges::find_if(builtInExamples, [&name](const Example& each) { return name == each.name; });
    if (example == builtInExamples.end()) return;

    window.announce(example->hint);
    QObject::connect(
        &window.document().source, &SourceFile::opened, &window, [&window] { leaveExample(window); },
        Qt::SingleShotConnection);
    const bool hasBaseline = example->otherKernel != nullptr || example->flags != nullptr;
    if (hasBaseline) {
        compareOnceBuilt(window, *example);
    } else {
        presentSweep(window);
    }
}

}  // namespace warpbench::gui
