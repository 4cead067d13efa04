#pragma once

#include <map>
#include <string>

/// The sources that are edited. Each starts with a comment, and uses a macro SEED of four digits.
namespace warpbench::bench {

struct Subject {
    std::string text{};
    std::map<std::string, std::string> headers{};  ///< by their names
    /// The header that has the SEED, and its kernel. Both are empty if the source has it.
    std::string editedHeader{};
    std::string kernel{};
};

/// Sixteen templated kernels in headers, with cuBLAS's header, streams and host code, as public collections have them.
Subject matrixProducts();
/// The gemv example: its simple kernel alone, or the whole ladder of four.
std::string simpleGemv();
std::string gemvLadder();
std::string cubReduction();
/// One kernel of a little over `thousands` thousand instructions.
std::string longKernel(int thousands);
std::string manyKernels(int count);

}  // namespace warpbench::bench
