#pragma once

#include "inspect/inspection.hpp"

namespace warpbench::cli {

/// --block and --dynamic-shared. Empty means not given.
struct BlockOptions {
    std::string threads;
    std::string dynamic_shared;

    Result<BlockChoice> read() const;
};

}  // namespace warpbench::cli
