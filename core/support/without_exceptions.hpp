#pragma once

#include "support/error.hpp"

#include <exception>

namespace warpbench {

/// Calls a function that returns a `Result`, and turns an exception into a failure. It belongs at the top of each
/// thread, where an exception would end the program.
template <class Work>
auto without_exceptions(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception& error) {
        return fail(ErrorKind::tool_failure, "internal error: {}", error.what());
    }
}

}  // namespace warpbench
