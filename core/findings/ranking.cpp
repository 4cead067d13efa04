#include "findings/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

bool is_among(FindingId id, std::initializer_list<FindingId> ids) {
    return std::ranges::find(ids, id) != ids.end();
}

/// Whether a kind changes what is loaded and stored.
bool moves_memory(FindingId id) {
    using enum FindingId;
    return is_among(id, {uncoalesced_access, bank_conflicts, local_traffic, local_array, local_memory, spills,
                         access_width, aliasing, volatile_access, constant_index, generic_address, atomic_loop,
                         runtime_call, scalar_half, special_instructions});
}

/// Whether a kind changes the body of a loop so much that the compiler unrolls it and allots its registers otherwise.
bool reshapes_code(FindingId id) {
    using enum FindingId;
    return moves_memory(id) ||
           is_among(id, {fp64, int_division, call_in_loop, inlining, fence, constant_power, code_size,
                         emulated_instruction, wide_index, read_only_loads, launch_bounds, compiler_notice});
}

bool follows_directly(FindingId effect, FindingId cause) {
    using enum FindingId;
    switch (cause) {
        case compiler_notice:
            return is_among(effect, {special_instructions, spills, register_cap, local_traffic});
        case launch_bounds:
            return is_among(effect, {spills, register_cap, local_traffic});
        case special_instructions:
            return is_among(effect, {spills, register_cap, local_traffic, local_array, access_width, uncoalesced_access,
                                     bank_conflicts, scalar_half, read_only_loads, divergence, fence, aliasing,
                                     generic_address, code_size, wide_index});
        case emulated_instruction:
            return is_among(effect, {special_instructions, divergence, fp64, access_width, code_size, scalar_half,
                                     uncoalesced_access, wide_index});
        case runtime_call:
            return is_among(effect, {local_array, local_traffic, spills, generic_address, read_only_loads, inlining,
                                     call_in_loop, divergence});
        case call_in_loop:
            return is_among(effect, {inlining, local_array, local_traffic, spills, generic_address, read_only_loads,
                                     access_width, aliasing, uncoalesced_access});
        case volatile_access:
            return is_among(effect, {access_width, read_only_loads, uncoalesced_access, bank_conflicts, aliasing});
        case aliasing:
            return is_among(effect, {read_only_loads, access_width, uncoalesced_access});
        case scalar_half:
        case generic_address:
            return is_among(effect, {access_width, read_only_loads, uncoalesced_access, bank_conflicts, aliasing});
        case atomic_loop:
        case fence:
        case constant_index:
            return is_among(effect, {divergence, read_only_loads, bank_conflicts, access_width, generic_address});
        case constant_power:
            return is_among(effect, {fp64, precise_math, divergence, approximate_math, code_size, spills});
        case code_size:
            return is_among(effect, {spills, local_traffic, register_cap, access_width, local_array});
        case wide_index:
            return is_among(effect, {int_division, divergence, spills, local_traffic, access_width});
        case access_width:
            return is_among(effect, {uncoalesced_access, bank_conflicts});
        case local_array:
            return is_among(effect, {local_traffic, generic_address, access_width});
        case spills:
            return effect == local_traffic;
        case fp64:
            return is_among(effect, {precise_math, spills});
        default:
            return false;
    }
}

}  // namespace

double runs_at_depth(int loop_depth) {
    constexpr double per_loop = 8;
    return std::pow(per_loop, loop_depth);
}

double cost_of(FindingId id) {
    using enum FindingId;
    if (is_among(id, {runtime_call, fence, constant_power, compiler_notice})) return 80;
    if (is_among(id, {spills, local_array, local_memory, fp64, atomic_loop, constant_index, special_instructions,
                      aliasing, call_in_loop, launch_bounds}))
        return 40;
    if (is_among(id, {access_width, int_division, inlining, uncoalesced_access, bank_conflicts, volatile_access,
                      generic_address, scalar_half, emulated_instruction, code_size, wide_index, traffic}))
        return 20;
    return id == occupancy ? 12 : 10;
}

bool follows_from(FindingId effect, FindingId cause) {
    using enum FindingId;
    if (effect == cause) return false;
    if (is_among(cause, {debug_build, kernel_name, dead_code})) return effect != debug_build;
    if (effect == operations) return cause == approximate_math || (reshapes_code(cause) && cause != read_only_loads);
    if (cause == operations) return is_among(effect, {unrolling, occupancy, divergence, read_only_loads});
    if (cause == approximate_math) return is_among(effect, {unrolling, occupancy});
    if (effect == traffic) return moves_memory(cause);
    if (effect == unrolling || effect == occupancy) return reshapes_code(cause);
    return follows_directly(effect, cause);
}

double TracedRuns::of(const Evidence& item) const {
    const auto spots = heat.spots_in(&code);
    const auto at = code.instruction_at(item.address);
    const auto executed = at && !spots.empty() ? spots[*at].counters.known(&Counters::executed) : std::nullopt;
    return executed ? share_of(*executed, warps) : runs_at_depth(item.loop_depth);
}

double TracedRuns::waste_at(const Evidence& item) const {
    const auto spots = heat.spots_in(&code);
    const auto at = code.instruction_at(item.address);
    if (!at || spots.empty()) return 1;
    const Counters& counted = spots[*at].counters;
    return std::max({1.0, share_of(counted.sectors, counted.ideal_sectors),
                     share_of(counted.wavefronts, counted.ideal_wavefronts)});
}

double TracedRuns::weight_of(const Finding& finding) const {
    double weight = 0;
    // A wasteful access weighs as much as the accesses that it could have been.
    for (const Evidence& item : finding.evidence)
        weight += cost_of(finding.id) * (finding.is_traced ? waste_at(item) : 1) * of(item);
    return weight;
}

bool ranks_above(const Finding& a, const Finding& b) {
    enum class Tier : std::uint8_t { hazard, matters, not_profiled, negligible };
    const auto rank = [](const Finding& finding) {
        if (finding.is_hazard()) return std::tuple(Tier::hazard, finding.severity, -finding.weight);
        if (finding.is_measured() && finding.severity == Severity::note)
            return std::tuple(Tier::negligible, Severity::warning, -finding.weight);
        if (!finding.sample_share && !finding.is_measured())
            return std::tuple(Tier::not_profiled, finding.severity, -finding.weight);
        const double share = finding.sample_share.value_or(finding.weight);
        return std::tuple(share >= notable_share ? Tier::matters : Tier::negligible, Severity::warning, -share);
    };
    return rank(a) < rank(b);
}

void rank_findings(std::vector<Finding>& findings) {
    for (Finding& cause : findings) {
        for (const Finding& effect : findings) {
            // A cause explains only findings on its own line. Local traffic, compiler notices and launch bounds are
            // exceptions, because they concern the whole kernel.
            const bool is_near = cause.place == effect.place || effect.id == FindingId::local_traffic ||
                                 is_among(cause.id, {FindingId::compiler_notice, FindingId::launch_bounds});
            if (is_near && follows_from(effect.id, cause.id)) cause.weight = std::max(cause.weight, 2 * effect.weight);
        }
    }
    std::ranges::stable_sort(findings, ranks_above);
}

}  // namespace warpbench
