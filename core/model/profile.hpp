#pragma once

#include "model/measurement.hpp"
#include "model/stall.hpp"

namespace warpbench {

/// What was counted at one instruction, or summed over several.
struct Counters {
    std::uint64_t executed = 0;  ///< how often a warp ran it
    std::uint64_t threads = 0;   ///< active in those runs, whether or not a predicate let them work
    std::uint64_t sectors = 0;   ///< of 32 bytes, asked of global memory
    std::uint64_t ideal_sectors = 0;
    std::uint64_t wavefronts = 0;  ///< passes through shared memory
    std::uint64_t ideal_wavefronts = 0;
    std::uint64_t local_sectors = 0;
    std::array<std::uint64_t, stall_count> stalls{};
    /// One bit for each of `counter_fields` that a trace could not count in full. The field then holds only the part
    /// that was counted, which must never be shown as the count.
    std::uint8_t unknown = 0;

    bool knows(std::uint64_t Counters::* count) const;
    std::optional<std::uint64_t> known(std::uint64_t Counters::* count) const;
    void set_unknown(std::uint64_t Counters::* count);
    std::uint64_t& of(Stall stall) { return stalls.at(static_cast<std::size_t>(stall)); }
    std::uint64_t of(Stall stall) const { return stalls.at(static_cast<std::size_t>(stall)); }
    std::uint64_t samples() const;
    /// The stalls that have samples, the commonest first.
    std::vector<Stall> ranked_stalls() const;

    Counters& operator+=(const Counters& other);
    bool operator==(const Counters&) const = default;
};

struct CounterField {
    std::string_view key;     ///< in JSON
    std::string_view column;  ///< on ncu's source page
    std::uint64_t Counters::* member;
};

inline constexpr auto counter_fields = std::to_array<CounterField>({
    {"executed", "Instructions Executed", &Counters::executed},
    {"threads", "Thread Instructions Executed", &Counters::threads},
    {"sectors", "L2 Theoretical Sectors Global", &Counters::sectors},
    {"ideal_sectors", "L2 Theoretical Sectors Global Ideal", &Counters::ideal_sectors},
    {"wavefronts", "L1 Wavefronts Shared", &Counters::wavefronts},
    {"ideal_wavefronts", "L1 Wavefronts Shared Ideal", &Counters::ideal_wavefronts},
    {"local_sectors", "L2 Theoretical Sectors Local", &Counters::local_sectors},
});

/// The figures of a whole launch. Shares are from 0 to 1, and one that the GPU does not count is unset.
struct ProfileSummary {
    using Figure = std::optional<double>;

    Figure duration_us{};
    Figure memory_share{};  ///< of its peak, in the busiest part of the memory system
    Figure dram_share{};
    Figure compute_share{};  ///< of its peak, in the busiest unit of the SMs
    Figure achieved_occupancy{};
    Figure theoretical_occupancy{};
    Figure l1_hit_rate{};
    Figure l2_hit_rate{};
    Figure waves{};  ///< the grid's blocks, divided by the blocks that the GPU can hold at once
    Figure dram_gb_per_s{};
    Figure peak_dram_gb_per_s{};
    Figure fp32_gflop_per_s{};
    Figure peak_fp32_gflop_per_s{};
    Figure fp64_gflop_per_s{};
    Figure peak_fp64_gflop_per_s{};
    Figure fp16_gflop_per_s{};  ///< with BF16, outside the tensor cores
    Figure peak_fp16_gflop_per_s{};
    /// Tensor cores have a peak for each path, which is a kind of instruction with its types. This is ncu's name for
    /// the path that came nearest to its peak. If the kernel used no tensor core, the path and its peak are unset, and
    /// the rate is 0.
    std::optional<std::string> tensor_path{};
    Figure tensor_gflop_per_s{};
    Figure peak_tensor_gflop_per_s{};

    bool operator==(const ProfileSummary&) const = default;
};

/// Counters by the mangled name of a section of SASS, then by address. Instructions with nothing counted are left out.
using CodeCounters = std::map<std::string, std::map<std::uint32_t, Counters>, std::less<>>;

Counters total_of(const CodeCounters& code);

/// One launch of one build, as Nsight Compute counted it.
struct Profile {
    std::string kernel{};  ///< mangled
    std::string short_name{};
    std::string stable_name{};
    std::string toolkit{};
    Target target{};
    std::string flags{};
    /// The hash of the machine code and its data. The profile belongs to every build with this hash.
    std::string code_hash{};
    std::string launch{};
    std::string launch_hash{};
    Parameters parameters{};  ///< those that the launch mentions
    std::uint64_t blocks = 0;
    std::uint64_t block_threads = 0;
    Gpu gpu{};
    std::string profiler{};  ///< ncu's version
    std::string date{};      ///< ISO 8601, UTC
    ProfileSummary summary{};
    CodeCounters code{};

    Counters total() const { return total_of(code); }
    /// Whether a newer profile makes this one obsolete: it has the same code and launch, on the same kind of GPU.
    bool is_replaced_by(const Profile& other) const;
    bool operator==(const Profile&) const = default;
};

/// Returns `part / whole`, or 0 when the whole is not positive.
constexpr double share_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}
constexpr double share_of(std::uint64_t part, std::uint64_t whole) {
    return share_of(static_cast<double>(part), static_cast<double>(whole));
}

/// Formats a share of 0 to 1 as a percentage: "89%", "4.2%", "<0.1%".
std::string format_share(double share);
/// Formats a count with three significant digits: "512", "131k", "4.19M".
std::string format_count(std::uint64_t count);

}  // namespace warpbench
