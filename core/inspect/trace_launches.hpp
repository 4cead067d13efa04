#pragma once

#include "inspect/inspection.hpp"
#include "model/trace.hpp"

namespace warpbench {

/// Chooses the launches with which the kernels of one build are traced. It points into the build and its PTX, and it
/// compiles nothing.
class TraceLaunches {
public:
    TraceLaunches(const Build& build, const PtxProgram& ptx, const SassProgram* sass = nullptr);

    /// Returns the launches to trace, the most likely first. The block comes from the first of these that states one:
    /// `choice`, a `launch` that is no guess, the launch site, and the kernel's required block size. If none does,
    /// there is a launch for each usual block shape. If the role of a guessed integer is not known, one more launch at
    /// the end gives it another value.
    Result<std::vector<LaunchToTrace>> of(const Function& kernel, const std::optional<LaunchSpec>& launch,
                                          const Parameters& parameters, const BlockChoice& choice) const;

private:
    Result<std::vector<LaunchToTrace>> guessed(const Function& kernel, const BlockChoice& choice) const;

    const Build& build_;
    const PtxProgram& ptx_;
    const SassProgram* sass_;  ///< It stands in for the PTX of a compiled file, and may be null.
    std::vector<std::string_view> dynamic_symbols_;
};

}  // namespace warpbench
