#pragma once

#include "inspect/inspection.hpp"

namespace warpbench::cli {

/// --block and --dynamic-shared. Empty means not given.
struct BlockOptions {
    std::string threads;
    std::string dynamic_shared;

    Result<BlockChoice> read() const;
};

/// Reads one to three numbers with an x or a comma between them. For any other text, at least one side is 0.
Dimensions sides_in(const std::string& text);

}  // namespace warpbench::cli
