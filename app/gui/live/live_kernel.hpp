#pragma once

#include "document/kernel_choice.hpp"
#include "live/live_build.hpp"

namespace warpbench::gui {

/// The function that is being looked at. It follows the user's choice from build to build, also through a rename.
class LiveKernel : public QObject {
    Q_OBJECT

public:
    LiveKernel(const SourceFile& source, const KernelChoice& choice, const LiveBuild& builds);

    /// The kernel or device function of the shown build. It is null when the build has none.
    const Function* function() const { return function_; }
    /// The same, but null for a device function.
    const Function* kernel() const;
    /// A copy of `function`, for a job on another thread.
    std::optional<Function> copyOfFunction() const;
    /// The function that is wanted, even before there is a build that has it.
    const std::optional<Function>& followed() const { return followed_; }
    /// The same function in the previous build, under whatever name it had there, or null.
    const Function* previousFunction() const;

signals:
    /// The shown build or the chosen function changed.
    void changed();

private:
    void followChoice();
    void followBuild();
    const Function* preferredFunction() const;

    const SourceFile& source_;
    const KernelChoice& choice_;
    const LiveBuild& builds_;
    /// The build that `function_` points into.
    std::shared_ptr<const Build> build_;
    const Function* function_ = nullptr;
    /// This outlives builds that lack the function, as while its name is being retyped.
    std::optional<Function> followed_;
    bool awaitsNewKernel_ = false;
};

}  // namespace warpbench::gui
