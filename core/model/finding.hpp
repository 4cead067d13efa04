#pragma once

#include "model/diagnostic.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

enum class FindingId : std::uint8_t {
    spills,
    local_array,
    fp64,
    access_width,
    int_division,
    precise_math,
    debug_build,
    register_cap,
    occupancy,
    compiler_notice,
    local_memory,
    aliasing,
    runtime_call,
    call_in_loop,
    atomic_loop,
    fence,
    volatile_access,
    constant_index,
    generic_address,
    scalar_half,
    constant_power,
    emulated_instruction,
    code_size,
    launch_bounds,
    // Only a trace has these.
    shared_race,
    out_of_bounds,
    misaligned_access,
    // A profile has these, and a trace has all of them but `small_grid`.
    uncoalesced_access,
    bank_conflicts,
    local_traffic,
    divergence,
    small_grid,
    // Only a comparison has these. From `registers` on, they only add detail.
    unrolling,
    inlining,
    special_instructions,
    dead_code,
    kernel_name,
    read_only_loads,
    wide_index,
    approximate_math,
    operations,
    traffic,
    registers,
    loop_mix,
    line_instructions,
    line_pressure,
    substitution,
};

/// The names that users and scripts see, in the order of the ids.
inline constexpr auto finding_names = std::to_array<std::string_view>({"spills",
                                                                       "local-array",
                                                                       "fp64",
                                                                       "access-width",
                                                                       "int-division",
                                                                       "precise-math",
                                                                       "debug-build",
                                                                       "register-cap",
                                                                       "occupancy",
                                                                       "compiler-notice",
                                                                       "local-memory",
                                                                       "aliasing",
                                                                       "runtime-call",
                                                                       "call-in-loop",
                                                                       "atomic-loop",
                                                                       "fence",
                                                                       "volatile-access",
                                                                       "constant-index",
                                                                       "generic-address",
                                                                       "scalar-half",
                                                                       "constant-power",
                                                                       "emulated-instruction",
                                                                       "code-size",
                                                                       "launch-bounds",
                                                                       "shared-race",
                                                                       "out-of-bounds",
                                                                       "misaligned-access",
                                                                       "uncoalesced-access",
                                                                       "bank-conflicts",
                                                                       "local-traffic",
                                                                       "divergence",
                                                                       "small-grid",
                                                                       "unrolling",
                                                                       "inlining",
                                                                       "special-instructions",
                                                                       "dead-code",
                                                                       "kernel-name",
                                                                       "read-only-loads",
                                                                       "wide-index",
                                                                       "approximate-math",
                                                                       "operations",
                                                                       "traffic",
                                                                       "registers",
                                                                       "loop-mix",
                                                                       "line-instructions",
                                                                       "line-pressure",
                                                                       "substitution"});
static_assert(finding_names.size() == static_cast<std::size_t>(FindingId::substitution) + 1);

constexpr std::string_view to_string(FindingId id) {
    return finding_names.at(static_cast<std::size_t>(id));
}

/// A line of the user's own code or, if there is none, of the header that defines the kernel. Line 0 means unknown.
struct Place {
    std::string file{};
    int line = 0;
    int source_line = 0;  ///< the compiled file's line that leads here: the line itself, or the call that inlined it

    bool operator==(const Place&) const = default;
};

/// One SASS instruction of the function's section.
struct Evidence {
    std::uint32_t address = 0;
    std::string text;
    Place place{};
    int loop_depth = 0;

    bool operator==(const Evidence&) const = default;
};

/// One observation about a function.
struct Finding {
    FindingId id = FindingId::spills;
    Severity severity = Severity::warning;
    Place place{};
    std::string message{};
    std::string advice{};  ///< what to try
    std::vector<Evidence> evidence{};
    int loop_depth = 0;                    ///< of the deepest evidence
    double weight = 0;                     ///< orders findings of one severity, and is no estimate of time
    std::optional<double> sample_share{};  ///< the share of a profile's samples at its evidence or waiting for it
    bool is_traced = false;
    /// The programmer seems to have done this on purpose. Only a comparison reports such a finding, and only if the
    /// other side lacks it.
    bool is_deliberate = false;

    bool is_measured() const {
        return !is_traced && id >= FindingId::uncoalesced_access && id <= FindingId::small_grid;
    }
    /// Whether it says that the kernel is wrong, and not that it is slow.
    bool is_hazard() const { return id >= FindingId::shared_race && id <= FindingId::misaligned_access; }
    bool operator==(const Finding&) const = default;
};

}  // namespace warpbench
