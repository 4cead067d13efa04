#pragma once

#include "request/resolve.hpp"

namespace warpbench {

/// A sweep, and what each of its points starts from.
struct SweepJob {
    /// Its toolkit and target are those of every point, unless an axis says otherwise.
    Request base;
    SweepSpec spec;
    std::vector<std::string> assignments{};
    /// The GPU of every point, unless an axis says otherwise.
    GpuChoice gpu{};
    /// Whether the points are timed, and not only built.
    bool runs = false;
    /// The build of the source as it is written, which may have errors. Template axes, conditions and searches need its
    /// templates, instances and macros; other sweeps leave it null.
    std::shared_ptr<const Build> base_build{};
};

}  // namespace warpbench
