#pragma once

#include "model/finding.hpp"
#include "model/launch.hpp"
#include "model/profile.hpp"
#include "model/sm_limits.hpp"

#include <compare>

namespace warpbench {

/// Who says how a kernel is launched, the most reliable first.
enum class LaunchOrigin : std::uint8_t { capture, project, source, guess };

constexpr std::string_view to_string(LaunchOrigin origin) {
    constexpr auto names = std::to_array<std::string_view>({"capture", "project", "source", "guess"});
    return names.at(static_cast<std::size_t>(origin));
}

/// The parts of a launch that somebody stated. The others are guessed, so no hazard may rest on them.
struct StatedParts {
    bool block = false;
    bool grid = false;
    bool dynamic_shared = false;
    bool buffers = false;           ///< their sizes, and that each pointer is at the start of one
    std::vector<bool> arguments{};  ///< one for each of the launch's arguments

    bool operator==(const StatedParts&) const = default;
};

struct LaunchToTrace {
    Launch launch;
    LaunchOrigin origin = LaunchOrigin::guess;
    std::string name{};  ///< of the project's launch
    int site_line = 0;   ///< of the `<<<...>>>` in the source
    StatedParts stated{};
    std::vector<std::string> argument_names{};  ///< empty where the source does not say

    bool operator==(const LaunchToTrace&) const = default;
};

/// One bit for each thread of a warp.
using LaneMask = std::uint32_t;

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t bank_count = 32;
constexpr std::uint32_t bank_bytes = 4;

enum class MemorySpace : std::uint8_t { global, shared, local };
enum class AccessKind : std::uint8_t { load, store, atomic };

/// An instruction, by the mangled name of its section of SASS and its address there.
struct CodePlace {
    std::string section{};
    std::uint32_t address = 0;

    auto operator<=>(const CodePlace&) const = default;
};

/// One run of a global or shared access by one warp. A trace keeps the most wasteful run of each instruction.
struct AccessSample {
    MemorySpace space = MemorySpace::global;
    AccessKind kind = AccessKind::load;
    std::uint32_t bytes = 0;  ///< for each lane
    LaneMask lanes = 0;
    /// Each lane's offset in bytes from the start of the array, or of the block's shared memory. An array starts on a
    /// sector's boundary, and shared memory starts at bank 0.
    std::array<std::int64_t, warp_size> offsets{};
    std::string array{};  ///< It is empty for shared memory, whose variables a cubin does not list.
    Dimensions block{};
    std::uint32_t warp = 0;
    std::uint32_t used = 0;  ///< sectors or passes
    std::uint32_t ideal = 0;
    std::uint32_t group_lanes = warp_size;  ///< Shared memory serves wide accesses in groups of this many lanes.

    bool has(std::size_t lane) const { return (lanes >> lane & 1U) != 0; }
    bool operator==(const AccessSample&) const = default;
};

/// One thread's part in a hazard.
struct Witness {
    CodePlace place{};
    Dimensions thread{};
    AccessKind kind = AccessKind::load;
    std::uint32_t bytes = 0;

    bool operator==(const Witness&) const = default;
};

/// A fault that a trace has proved.
struct Hazard {
    FindingId id = FindingId::shared_race;
    MemorySpace space = MemorySpace::shared;
    Dimensions block{};
    Witness witness{};
    std::optional<Witness> rival{};  ///< the other side of a race
    bool is_within_a_warp = false;
    bool is_during_copy = false;  ///< The witness is an asynchronous copy that nobody has waited for yet.
    std::string array{};
    std::int64_t offset = 0;  ///< in bytes
    std::uint64_t array_bytes = 0;
    std::uint32_t element_bytes = 0;  ///< It is 0 when the array's type is not known.

    bool operator==(const Hazard&) const = default;
};

/// Something that a trace could not follow.
struct TraceGap {
    enum class Kind : std::uint8_t {
        branch,
        address,
        opcode,
        call,
        synchronisation,
        timing,
        effort,
        stuck,
        deep_calls,
        long_interval
    };

    /// A trace ends at a call that is nested deeper than this.
    static constexpr std::size_t deepest_calls = 1024;
    /// Of the shared accesses between two barriers, only this many at a time are compared with each other.
    static constexpr std::size_t most_accesses_compared = 100'000;

    Kind kind = Kind::branch;
    CodePlace place{};

    auto operator<=>(const TraceGap&) const = default;
};

/// The bytes of a buffer that a trace saw used, as offsets from its start.
struct BufferExtent {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    bool operator==(const BufferExtent&) const = default;
};

/// What a kernel's SASS did when it was run on the CPU, with the data that it loads left unknown.
struct Trace {
    std::string kernel{};  ///< mangled
    LaunchToTrace launch{};
    std::uint64_t warps = 0;
    std::uint64_t warps_traced = 0;
    bool was_cut_short = false;  ///< Every count is then unknown.
    CodeCounters code{};
    std::map<CodePlace, AccessSample> samples{};
    std::vector<Hazard> hazards{};
    std::vector<TraceGap> gaps{};
    std::vector<BufferExtent> extents{};  ///< one for each of the launch's buffers

    bool is_whole() const { return !was_cut_short && warps_traced == warps; }
    /// Whether the counts were scaled up from chosen blocks.
    bool is_scaled() const { return !was_cut_short && warps_traced < warps; }
    bool operator==(const Trace&) const = default;
};

}  // namespace warpbench
