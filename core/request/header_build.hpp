#pragma once

#include "request/make_build.hpp"

namespace warpbench {

/// A build, and the request that it was made from.
struct RequestedBuild {
    Request request;
    BuildResult made;
};

/// Does what `make_build` does, unless the file is a header that needs its includer. Then it builds a source that
/// includes the header, and returns that source's request and a build with only the header's kernels. If no source
/// helps, the header's own build stays, with its errors. A note among the diagnostics says what was done.
Result<RequestedBuild> build_alone_or_through_includer(Request request, const CompileOptions& options = {},
                                                       const std::string& kernel = "",
                                                       const std::stop_token& stop = {});

}  // namespace warpbench
