#include "live/live_kernel.hpp"

#include "inspect/edited_builds.hpp"
#include "names/kernel_lookup.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

const Function* firstAddedKernel(const Build* before, const Build& after) {
    for (const Function& kernel : after.kernels) {
        if (before == nullptr || std::ranges::count(before->kernels, kernel.name, &Function::name) == 0) return &kernel;
    }
    return nullptr;
}

}  // namespace

LiveKernel::LiveKernel(const SourceFile& source, const KernelChoice& choice, const LiveBuild& builds)
    : source_(source), choice_(choice), builds_(builds) {
    connect(&choice, &KernelChoice::changed, this, &LiveKernel::followChoice);
    connect(&builds, &LiveBuild::shownChanged, this, &LiveKernel::followBuild);
}

void LiveKernel::followChoice() {
    if (!choice_.picked()) {
        awaitsNewKernel_ = true;
        return;
    }
    followed_ = choice_.picked();
    if (!build_ || preferredFunction() == function_) return;
    function_ = preferredFunction();
    emit changed();
}

void LiveKernel::followBuild() {
    const std::shared_ptr<const Build> before = build_;
    build_ = builds_.shown();
    if (!build_) {
        // Another file has been opened.
        function_ = nullptr;
        followed_.reset();
    } else {
        if (function_ != nullptr && same_function_in(*build_, *function_) == nullptr) {
            if (const Function* renamed = function_across_edit(*function_, *before, *build_)) followed_ = *renamed;
        }
        const Function* added = awaitsNewKernel_ ? firstAddedKernel(before.get(), *build_) : nullptr;
        if (added != nullptr) followed_ = *added;

        function_ = preferredFunction();
        // A kernel that is added above the one being looked at must not take its place.
        if (!followed_ && function_ != nullptr) followed_ = *function_;
    }
    awaitsNewKernel_ = false;
    emit changed();
}

const Function* LiveKernel::preferredFunction() const {
    if (followed_) {
        if (const Function* same = same_function_in(*build_, *followed_)) return same;
    }
    for (const LaunchSpec& launch : source_.project().launches) {
        if (const auto launched = find_kernel(build_->kernels, launch.kernel)) return *launched;
    }
    if (!build_->kernels.empty()) return &build_->kernels.front();
    return build_->functions.empty() ? nullptr : &build_->functions.front();
}

const Function* LiveKernel::kernel() const {
    return function_ != nullptr && build_->is_kernel(*function_) ? function_ : nullptr;
}

std::optional<Function> LiveKernel::copyOfFunction() const {
    if (function_ == nullptr) return std::nullopt;
    return *function_;
}

const Function* LiveKernel::previousFunction() const {
    if (!builds_.previous() || function_ == nullptr) return nullptr;
    const Build& previous = *builds_.previous();
    if (const Function* same = same_function_in(previous, *function_)) return same;
    // A rename must hold in both directions, or several new kernels could all claim the same old one.
    const Function* renamed = function_across_edit(*function_, *build_, previous);
    if (renamed == nullptr || function_across_edit(*renamed, previous, *build_) != function_) return nullptr;
    return renamed;
}

}  // namespace warpbench::gui
