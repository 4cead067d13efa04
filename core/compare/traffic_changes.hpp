#pragma once

#include "compare/comparison.hpp"
#include "inspect/traced_kernel.hpp"

namespace warpbench {

/// One kind of memory traffic that a comparison gives.
struct ComparedTraffic {
    std::string_view key;  ///< in JSON
    std::string_view noun;
    std::string_view title;
    std::uint64_t Counters::* used;
    std::uint64_t Counters::* ideal;  ///< It is null for local memory, which has none.
    FindingId finding;
};

inline constexpr auto compared_traffic = std::to_array<ComparedTraffic>({
    {"global_sectors", "global sectors", "Global sectors", &Counters::sectors, &Counters::ideal_sectors,
     FindingId::uncoalesced_access},
    {"shared_passes", "shared passes", "Shared passes", &Counters::wavefronts, &Counters::ideal_wavefronts,
     FindingId::bank_conflicts},
    {"local_sectors", "local sectors", "Local sectors", &Counters::local_sectors, nullptr, FindingId::local_traffic},
});

/// What a trace can tell of one kind of traffic.
struct TracedTraffic {
    bool is_known = false;
    bool is_absent = false;                ///< The kernel is known to have none.
    std::optional<std::uint64_t> total{};  ///< It and the ideal are unset where the launch's size is guessed.
    std::optional<std::uint64_t> ideal{};
    std::optional<double> waste{};  ///< the total over the ideal
};

TracedTraffic traffic_of(const TracedKernel& traced, const ComparedTraffic& kind);

/// Formats a ratio of traffic, as in "16.5 times". A change and the answer that repeats it must round alike.
std::string traffic_ratio_text(double ratio);

/// Whether both sides were traced with the same stated arguments, so that their totals are for the same work.
bool has_comparable_totals(const KernelPair& pair);

/// Whether the other side has nothing like a finding of `side`. `here` has all the findings of `side`, and `there` has
/// those of the other side.
bool is_on_one_side(const Finding& finding, Side side, const KernelPair& pair, std::span<const Finding> here,
                    std::span<const Finding> there);

/// Whether the other side's trace has nothing like this finding of `side`'s. Both sides must have a trace.
bool is_traced_on_one_side(const Finding& finding, Side side, const KernelPair& pair);

/// Returns the kind of traffic that a change counts, or that it says is wasted. It is null for any other change.
const ComparedTraffic* traffic_kind_of(const Change& change);

/// Returns the large changes of traffic, the largest first, and then the traced findings that only one side has.
std::vector<Change> traced_changes(const KernelPair& pair);

}  // namespace warpbench
