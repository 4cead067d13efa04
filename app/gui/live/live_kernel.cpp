#include "live/live_kernel.hpp"

#include "parse/kernel_lookup.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

const Function* counterpartIn(const Build& build, const Function& function) {
    for (const Function& each : build.functions) {
        if (each.name == function.name && each.inside == function.inside && each.module == function.module)
            return &each;
    }
    const Function* kernel = find_counterpart(build.kernels, function);
    return kernel != nullptr ? kernel : find_counterpart(build.functions, function);
}

/// Returns the one kernel that is new, if `function` has gone in the same edit.
const Function* newNameOf(const Function& function, const Build& before, const Build& after) {
    const auto isNew = [&before](const Function& kernel) { return counterpartIn(before, kernel) == nullptr; };
    if (counterpartIn(after, function) != nullptr || std::ranges::count_if(after.kernels, isNew) != 1) return nullptr;
    return &*std::ranges::find_if(after.kernels, isNew);
}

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
        const Function* renamed = function_ != nullptr ? newNameOf(*function_, *before, *build_) : nullptr;
        if (renamed != nullptr) followed_ = *renamed;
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
        if (const Function* same = counterpartIn(*build_, *followed_)) return same;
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
    return counterpartIn(*builds_.previous(), *function_);
}

}  // namespace warpbench::gui
