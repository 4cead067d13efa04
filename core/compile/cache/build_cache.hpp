#pragma once

#include "compile/build_inputs.hpp"
#include "compile/cache/disk_cache.hpp"
#include "compile/steps/compiler_output.hpp"

namespace warpbench {

/// Returns a key that changes with any program or environment variable that takes part in a build.
std::string tools_key(const BuildInputs& inputs);

/// The compiler's output for one set of inputs. The key covers text, path, flags, tools and environment; the entry
/// lists the headers that were read, and holds only while they are all unchanged.
class CachedBuild {
public:
    CachedBuild(const DiskCache& cache, const BuildInputs& inputs);

    std::optional<CompilerOutput> load() const;
    /// Keeps nothing that could differ next time, such as the output of a compile during which a header changed.
    void store(const CompilerOutput& output, const UserFiles& files, FileTime compile_start) const;

private:
    const DiskCache& cache_;
    std::string key_;
};

}  // namespace warpbench
