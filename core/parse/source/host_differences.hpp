#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpbench::cxx {

/// A line of a file that the host compiler may see otherwise than the device compiler does.
struct DifferingLine {
    int number = 0;
    /// The line is in a branch of an `#if` that depends on the target. Otherwise it uses a macro that does.
    bool is_conditional = false;
    std::vector<std::string_view> words{};  ///< They start with "<<<" if the line has a launch.
};

/// Finds the lines that depend on `__CUDA_ARCH__`, directly or through macros, in order for each of `texts`. A build
/// preprocesses only for the device, whereas a launch is made by what the host compiler sees.
std::vector<std::vector<DifferingLine>> host_differences(const std::vector<std::string>& texts);

}  // namespace warpbench::cxx
