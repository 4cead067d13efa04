#pragma once

#include "model/launch.hpp"

namespace warpbench {

/// The result of comparing one buffer with what it should be: side A's result, or an expected file.
struct BufferDifference {
    struct Mismatch {
        std::uint64_t index = 0;
        Number got{};
        Number wanted{};
    };

    std::string buffer{};
    ScalarType type = ScalarType::f32;
    std::uint64_t elements = 0;
    Tolerance tolerance{};
    std::uint64_t bad = 0;
    std::optional<Mismatch> first_bad{};
    /// The worst errors cover the elements that are finite on both sides. The relative error leaves out elements that
    /// should be 0.
    double worst_absolute = 0;
    double worst_relative = 0;
    std::uint64_t worst_ulps = 0;
    std::uint64_t shared_non_finite = 0;  ///< NaN on both sides or the same infinity, which passes and proves little

    bool is_exact() const { return bad == 0 && worst_ulps == 0; }
};

/// Elements of an output that still hold the poison value that they were filled with.
struct Unwritten {
    std::string buffer{};
    std::uint64_t elements = 0;
    std::uint64_t count = 0;
    std::uint64_t first = 0;
};

/// Writes into the guard zones of a buffer.
struct Overrun {
    std::string buffer{};
    std::uint64_t elements = 0;
    std::uint64_t count = 0;
    std::int64_t first = 0;  ///< the index nearest to the buffer; negative before its start
};

inline bool any_bad(const std::vector<BufferDifference>& differences) {
    return std::ranges::any_of(differences, [](const BufferDifference& difference) { return difference.bad > 0; });
}

/// What one kernel did to its buffers.
struct OutputCheck {
    std::vector<BufferDifference> expected{};
    std::vector<Unwritten> unwritten{};
    std::vector<Overrun> overruns{};
    std::vector<std::string> restored{};  ///< the buffers that it changes, which are put back before each sample
    std::uint64_t digest = 0;             ///< of those buffers after one launch

    /// Unwritten elements do not count as wrong, because a kernel may mean to leave them alone.
    bool is_wrong() const { return !overruns.empty() || any_bad(expected); }
};

}  // namespace warpbench
