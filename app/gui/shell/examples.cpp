#include "shell/examples.hpp"

#include "names/kernel_lookup.hpp"
#include "shell/panels.hpp"
#include "widgets/strings.hpp"

#include <QMenu>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

/// How an example is presented. One that names no baseline opens on its first sweep, except for gemv.
struct Example {
    const char* name;
    const char* title;
    const char* hint;
    /// The kernel to choose. It is compared with the file's first kernel.
    const char* otherKernel = nullptr;
    /// The flags and the toolkit of a second config. A null toolkit means that of the live build.
    const char* flags = nullptr;
    const char* toolkit = nullptr;
};

constexpr auto builtInExamples = std::to_array<Example>({
    {"gemv", "gemv: four kernels, from simple to tuned",
     "Four kernels compute the same matrix-vector product. The Sweep panel has their recorded times: the one with the "
     "fewest registers is not the fastest. The Profile panel has profiles of the first and the last."},
    {"float2", "float2: one 64-bit access, or two",
     "A float2 is loaded with one 64-bit access, but a struct of two floats needs two 32-bit ones. Type -G into the "
     "flags, and the float2's access is split too.",
     "add_to_structs"},
    {"transpose", "transpose: sectors and banks, with no GPU",
     "The naive kernel's stores are uncoalesced. The tiled kernel fixes that, but its loads from the tile have bank "
     "conflicts. Make the tile's rows one element longer, and the conflicts disappear.",
     "transpose_tiled"},
    {"temporaries", "temporaries: what they cost",
     "One kernel is written to be readable, and the other to save registers. On sm_90 their machine code is identical.",
     "blend_by_hand"},
    {"toolkits", "toolkits: CUDA 12.4 against 13.0",
     "From the same source, CUDA 12.4 spills a little to fit more warps, while 13.0 uses more registers. The Sweep "
     "panel has the times.",
     nullptr, "", "12.4"},
    {"spills", "spills: what a register cap costs",
     "A lower register cap raises the occupancy, but also the spills. Compare both with the time: here the highest "
     "occupancy is the slowest."},
    {"math_flags", "math flags: IEEE against fast math",
     "IEEE division and square root need refinement steps and a function call, which fast math leaves out. The Sweep "
     "panel has the times.",
     nullptr, "--use_fast_math"},
    {"targets", "targets: newer instructions on newer GPUs",
     "The driver recompiles an older target's PTX for the GPU, so most kernels take the same time for every target. "
     "This one does not, because it uses __CUDA_ARCH__ to choose its instructions."},
    {"sgemm", "sgemm: seven template parameters to tune",
     "All 1,112 instances of this template were timed. Click \u201CUse the winner\u201D, or open the Heat map tab to "
     "see which tiles are fast. Tune repeats the search on your own GPU."},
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
        window.panels().compare->showPage(ComparePanel::Page::summary);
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

    QString hint = example->hint;
    const SourceFile& source = window.document().source;
    if (source.tabs().at(source.compiledTab()).hasUnsavedChanges())
        hint += MainWindow::tr(" This tab has your edits. To get the original, close it and open the example again.");
    window.announce(hint);
    QObject::connect(
        &window.document().source, &SourceFile::opened, &window, [&window] { leaveExample(window); },
        Qt::SingleShotConnection);
    const bool hasBaseline = example->otherKernel != nullptr || example->flags != nullptr;
    if (hasBaseline) {
        compareOnceBuilt(window, *example);
    } else if (name == "gemv") {
        // The tour begins with this example's SASS, which is also what the first start shows.
        Panels::present(window.panels().sass);
    } else {
        presentSweep(window);
    }
}

}  // namespace warpbench::gui
