#include "findings/measured.hpp"

#include "findings/findings.hpp"
#include "findings/subject.hpp"
#include "model/sm_limits.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Spot = Heat::Spot;
using Spots = std::vector<const Spot*>;
using Count = std::uint64_t Counters::*;

/// An access is wasteful from this ratio of used to needed. Rows of 16 floats that are only misaligned reach 1.5.
constexpr double least_waste = 1.6;
/// The least share of the kernel's traffic of one kind that is reported. Less is typical of an epilogue.
constexpr double least_part = 0.02;

Counters sum_of(const Spots& spots) {
    Counters sum;
    for (const Spot* spot : spots) sum += spot->counters;
    return sum;
}

class CounterRules {
public:
    CounterRules(std::uint64_t block_threads, const Heat& heat, const SassCode* code)
        : block_threads_(block_threads), heat_(heat), code_(code) {}

    std::vector<Finding> found;

    void find_uncoalesced_accesses() {
        for (const Spots& spots : wasteful_lines(&Counters::sectors, &Counters::ideal_sectors)) {
            const Counters sum = sum_of(spots);
            // Even a coalesced access takes one more sector when it is misaligned, so that much waste is not reported.
            if (sum.sectors - sum.ideal_sectors <= sum.executed) continue;
            add(FindingId::uncoalesced_access, spots, &Counters::sectors,
                fmt::format("uncoalesced global {}: a warp touches {:.3g} sectors of 32 bytes where {:.3g} would do",
                            kind_of(spots), share_of(sum.sectors, sum.executed),
                            share_of(sum.ideal_sectors, sum.executed)),
                "Have neighbouring threads use neighbouring addresses: let threadIdx.x run along the contiguous "
                "dimension, keep each field in an array of its own, or go through a tile of shared memory.");
        }
    }

    void find_bank_conflicts() {
        for (const Spots& spots : wasteful_lines(&Counters::wavefronts, &Counters::ideal_wavefronts)) {
            const Counters sum = sum_of(spots);
            add(FindingId::bank_conflicts, spots, &Counters::wavefronts,
                fmt::format("bank conflicts in a shared-memory {}: a warp takes {:.3g} passes where {:.3g} would do",
                            kind_of(spots), share_of(sum.wavefronts, sum.executed),
                            share_of(sum.ideal_wavefronts, sum.executed)),
                "Words that lie a multiple of 128 bytes apart share a bank, and are served in turn. Pad each row by "
                "one element, or XOR the column with the row.");
        }
    }

    void find_local_traffic() {
        const Spots spots = where([](const Counters& at) { return at.local_sectors > 0; });
        const std::uint64_t sectors = sum_of(spots).local_sectors;
        const double part = share_of(sectors, heat_.total().local_sectors + heat_.total().sectors);
        if (part < least_part) return;
        add(FindingId::local_traffic, spots, &Counters::local_sectors,
            fmt::format("local memory takes {} of the traffic to L1, {} sectors", format_share(part),
                        format_count(sectors)),
            "It holds spills and arrays that are indexed at run time. Raise the register cap, unroll so that the "
            "indices are constants, or move the array to shared memory.");
    }

    void find_divergence() {
        constexpr double most_active = 0.75;
        constexpr double least_idle = 0.1;
        // A block that does not fill its last warp is no divergence.
        const double full = share_of(block_threads_, (block_threads_ + warp_size - 1) / warp_size);
        const Spots spots = where([full](const Counters& at) {
            return at.executed > 0 && share_of(at.threads, at.executed) <= most_active * full;
        });
        const Counters sum = sum_of(spots);
        const double active = share_of(sum.threads, sum.executed);
        const double part = share_of(sum.executed, heat_.total().executed);
        if (part * (1 - share_of(active, full)) < least_idle) return;
        add(FindingId::divergence, spots, &Counters::executed,
            fmt::format("warps diverge: {} of the executed instructions run with {:.3g} of {:.3g} threads active",
                        format_share(part), active, full),
            "A warp runs both sides of a branch, and a loop for as long as any of its threads does. Let whole warps "
            "take the same path, or group the threads that have work into the same warps.");
    }

private:
    Spots where(const std::function<bool(const Counters&)>& test) const {
        Spots spots;
        for (const Spot& spot : heat_.spots_in(code_)) {
            if (test(spot.counters)) spots.push_back(&spot);
        }
        return spots;
    }

    /// Returns, for each line, its accesses that take far more than they need.
    std::vector<Spots> wasteful_lines(Count used, Count ideal) const {
        std::map<std::pair<std::string, int>, Spots> lines;
        for (const Spot* spot : where([&](const Counters& at) { return share_of(at.*used, at.*ideal) >= least_waste; }))
            lines[{spot->place.file, spot->place.line}].push_back(spot);
        std::vector<Spots> wasteful;
        for (auto& [line, spots] : lines) {
            const Counters sum = sum_of(spots);
            if (share_of(sum.*used - sum.*ideal, heat_.total().*used) >= least_part)
                wasteful.push_back(std::move(spots));
        }
        return wasteful;
    }

    std::string_view kind_of(const Spots& spots) const {
        bool all_load = true;
        bool all_store = true;
        for (const Spot* spot : spots) {
            const Instruction& instruction = code_->instructions[spot->instruction];
            if (!instruction.is_load()) all_load = false;
            if (!instruction.is_store()) all_store = false;
        }
        if (all_load) return "load";
        return all_store ? "store" : "access";
    }

    /// Adds a finding, and places it on the line that has the most of `count`.
    void add(FindingId id, const Spots& spots, Count count, std::string message, std::string advice) {
        Finding finding{.id = id, .message = std::move(message), .advice = std::move(advice)};
        std::map<std::pair<std::string, int>, std::uint64_t> by_line;
        std::uint64_t most = 0;
        for (const Spot* spot : spots) {
            const int depth = code_->outline.flow.depth_with_calls(spot->instruction);
            finding.evidence.push_back({spot->row().address, spot->row().text, spot->place, depth});
            finding.loop_depth = std::max(finding.loop_depth, depth);
            std::uint64_t& on_line = by_line[{spot->place.file, spot->place.line}];
            on_line += spot->counters.*count;
            if (spot->place.line != 0 && on_line > most) {
                most = on_line;
                finding.place = spot->place;
            }
        }
        if (by_line.size() > 1) finding.message += ", on " + lines_text(finding.evidence, finding.place.file);
        if (heat_.total().samples() != 0) {
            finding.weight = heat_.share_charged_to(code_, finding.evidence);
            finding.sample_share = finding.weight;
            if (finding.weight < notable_share) finding.severity = Severity::note;
        } else {
            finding.weight = share_of(sum_of(spots).*count, heat_.total().*count);
        }
        found.push_back(std::move(finding));
    }

    std::uint64_t block_threads_;
    const Heat& heat_;
    const SassCode* code_;
};

}  // namespace

std::vector<Finding> find_in_counters(std::uint64_t block_threads, const Heat& heat, const SassCode* code) {
    CounterRules rules(block_threads, heat, code);
    rules.find_uncoalesced_accesses();
    rules.find_bank_conflicts();
    rules.find_local_traffic();
    rules.find_divergence();
    return std::move(rules.found);
}

void replace_traced(std::vector<Finding>& findings, std::vector<Finding> measured) {
    for (Finding& finding : measured) {
        const auto twin = std::ranges::find_if(findings, [&finding](const Finding& other) {
            return other.is_traced && other.id == finding.id && other.place == finding.place;
        });
        if (twin == findings.end()) continue;
        finding.advice = twin->advice;
        if (twin->severity == Severity::note) finding.severity = Severity::note;
    }
    std::erase_if(findings, [](const Finding& finding) { return finding.is_traced && !finding.is_hazard(); });
    std::ranges::move(measured, std::back_inserter(findings));
}

std::optional<Finding> find_small_grid(const Profile& profile, const Place& place) {
    // A grid that keeps the memory or the compute units near their peak is large enough, however few its blocks.
    constexpr double busy = 0.6;
    const ProfileSummary& summary = profile.summary;
    const double busiest = std::max(summary.memory_share.value_or(0), summary.compute_share.value_or(0));
    const auto sms = static_cast<std::uint64_t>(profile.gpu.sm_count);
    const bool idles_sms = share_of(profile.blocks, sms) <= 0.9;
    if (busiest >= busy || (!idles_sms && summary.waves.value_or(1) >= 0.5)) return std::nullopt;
    const std::string blocks = count_of(profile.blocks, "block");
    const std::string extent =
        idles_sms ? fmt::format("with {}, {} of the {} SMs have no work", blocks, sms - profile.blocks, sms)
                  : fmt::format("its {} are {} of those that the GPU could hold at once", blocks,
                                format_share(summary.waves.value_or(0)));
    return Finding{
        .id = FindingId::small_grid,
        .place = place,
        .message = fmt::format(
            "the grid is too small to fill the GPU: {}, and neither memory nor compute exceeds {} of its peak", extent,
            format_share(busiest)),
        .advice =
            "Share the work among more threads, for example by splitting a reduction, or use smaller blocks "
            "so that every SM gets some.",
        .weight = 1 - busiest};
}

}  // namespace warpbench
