#pragma once

#include "model/profile.hpp"

#include <algorithm>

namespace warpbench {

/// A launch's point under the roofline of one kind of arithmetic.
struct Roofline {
    std::string precision;           ///< "FP32", or "sparse BF16 tensor"
    std::string_view unit = "FLOP";  ///< "OP" for the integers of tensor cores
    std::string tensor_path{};       ///< tells apart the roofs that one precision has on tensor cores
    double flops_per_byte = 0;       ///< of DRAM traffic
    double gigaflops = 0;
    double peak_gigaflops = 0;
    double peak_gigabytes = 0;

    double ridge() const { return peak_gigaflops / peak_gigabytes; }
    std::string_view roof_name() const { return flops_per_byte < ridge() ? "memory" : "compute"; }
    double share_of_roof() const { return gigaflops / std::min(peak_gigaflops, flops_per_byte * peak_gigabytes); }
};

/// Chooses the arithmetic that came nearest to its peak. Returns nothing for a launch with none that was counted, or
/// with no DRAM traffic.
std::optional<Roofline> roofline_of(const Profile& profile);
/// "0.5 FLOP per byte at 194 FP32 GFLOP/s, 12% of the memory roof". It also names any arithmetic that was not counted.
std::string roofline_text(const Profile& profile);

}  // namespace warpbench
