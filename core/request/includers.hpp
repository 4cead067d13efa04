#pragma once

#include "model/build.hpp"
#include "project/project.hpp"

#include <stop_token>
#include <vector>

/// Finds the source through which to build a header that is of no use by itself.
namespace warpbench {

/// Goes by the file's name: a header is any CUDA source that a build system would not compile by itself.
bool is_header(const Snapshot& snapshot);

/// Whether this is the build of a header that does not compile by itself, or whose kernels make no code because they
/// are templates or depend on a macro. A header that only has a mistake in it counts too, since it fails the same way.
bool needs_includer(const Build& alone);

/// Returns up to a dozen sources that include the header of `alone`, directly or not. They are the CUDA sources of the
/// compile database, or else the .cu files near the header. Those that name one of its kernel templates come first,
/// then one that is named like the header, and then the nearest. `project` is the header's, as `look_up` returned it.
/// This can take seconds.
std::vector<fs::path> find_includers(const Build& alone, const Project& project, const std::stop_token& stop = {});

}  // namespace warpbench
