#pragma once

#include "compile/build_inputs.hpp"
#include "compile/cache/disk_cache.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench {

/// Returns a key that changes with any program or environment variable that nvcc makes its plan from.
std::string tools_key(const BuildInputs& inputs);

/// The compiler's output for one set of inputs. The key covers text, path, flags, tools and environment; the entry
/// holds only while its footprint is current.
class CachedBuild {
public:
    CachedBuild(const DiskCache& cache, const BuildInputs& inputs);

    std::optional<CompilerOutput> load() const;
    /// Stores the output, unless the compile failed, read the clock or has no known footprint.
    void store(const CompilerOutput& output) const;

    /// Returns the footprint of the cached build, or else of a run of the preprocessor alone.
    std::optional<Footprint> load_footprint() const;
    void store_footprint(const Footprint& of_preprocessor) const;

private:
    const DiskCache& cache_;
    std::string key_;
};

}  // namespace warpbench
