#include "shell/kernel_follower.hpp"

#include "inspect/edited_builds.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/document.hpp"

#include <algorithm>

namespace warpbench::gui {

KernelFollower::KernelFollower(Document& document, const EditorPane& pane) : document_(document) {
    connect(&pane, &EditorPane::cursorMoved, this, [this] {
        if (cursorLeads_ && followedLine_ == document_.navigator.linkedLine()) return;
        cursorLeads_ = true;
        follow();
    });
    connect(&document.kernelChoice, &KernelChoice::changed, this, [this] { cursorLeads_ = false; });
    connect(&document.source, &SourceFile::opened, this, [this] { cursorLeads_ = false; });
    connect(&document.source, &SourceFile::activeChanged, this, [this] { cursorLeads_ = false; });
    connect(&document.kernelChoice, &KernelChoice::lockChanged, this, &KernelFollower::follow);
    connect(&document.builds, &LiveBuild::finished, this, &KernelFollower::follow);
}

void KernelFollower::follow() {
    const auto& build = document_.builds.shown();
    if (!cursorLeads_ || document_.kernelChoice.isLocked() || !build || !document_.builds.ptx()) return;
    followedLine_ = document_.navigator.linkedLine();
    const int line = document_.navigator.toEditor(*build).backward(followedLine_);
    const fs::path& file = document_.source.active().path;
    auto kernels = kernels_at_line(*build, *document_.builds.ptx(), file, line);

    // A device function's own listing stays while the cursor is in its kernel.
    const Function* chosen = document_.kernel.function();
    const auto holdsChosen = [chosen](const Function* kernel) {
        return chosen != nullptr && (kernel->name == chosen->name || kernel->name == chosen->inside);
    };
    if (std::ranges::any_of(kernels, holdsChosen)) return;
    // Looking at the kernel that is the baseline must not compare it with itself.
    if (const auto* other = std::get_if<AnotherKernel>(&document_.baseline.choice()))
        std::erase(kernels, same_function_in(*build, other->kernel));
    if (kernels.empty()) return;

    document_.kernelChoice.choose(*kernels.front());
    // Choosing has cleared this flag, through `KernelChoice::changed`.
    cursorLeads_ = true;
}

}  // namespace warpbench::gui
