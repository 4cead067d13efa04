#pragma once

#include "model/build.hpp"
#include "model/trace.hpp"
#include "parse/binary/elf_image.hpp"

namespace warpbench {

/// How much work a trace may do. It is counted in steps and not in time, so that a trace is the same on every machine.
/// A step is one instruction of one warp on which a branch or an address depends.
struct TraceEffort {
    std::uint64_t whole = 0;    ///< A launch that is likely to need no more is traced whole.
    std::uint64_t sampled = 0;  ///< what the chosen blocks of a larger launch should need together
    std::uint64_t most = 0;     ///< The trace is cut short here.

    bool operator==(const TraceEffort&) const = default;
};

/// The traces that were made of one kernel. A trace reads only the cubin, so it still holds after an edit that
/// leaves the kernel's code and data as they were.
struct TraceRecord {
    struct Entry {
        TraceEffort effort;
        std::shared_ptr<const Trace> trace;
    };

    std::string code_key;
    std::vector<Entry> entries{};

    /// Returns null if no trace was made with this launch and effort. The line of the launch site is not compared.
    std::shared_ptr<const Trace> find(LaunchToTrace launch, const TraceEffort& effort) const;
};

/// Returns a hash of all that a trace of `kernel` reads in its cubin.
std::string traced_code_key(const Build& build, const ElfImage& cubin, const Function& kernel);

}  // namespace warpbench
