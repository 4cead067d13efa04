#pragma once

#include "compare/comparison.hpp"
#include "harness/inspection.hpp"
#include "names/kernel_lookup.hpp"

namespace warpbench::test {

inline Comparison compared(Build a, Build b) {
    return must(compare({inspected(std::move(a))}, {inspected(std::move(b))}));
}

/// Two kernels of one build.
inline Comparison compared(const Inspection& both, std::string_view a, std::string_view b) {
    return must(compare({both}, {both},
                        {must(find_kernel(both.build->kernels, a)), must(find_kernel(both.build->kernels, b))}));
}

}  // namespace warpbench::test
