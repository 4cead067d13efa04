#include "findings/traced.hpp"

#include "findings/access_pattern.hpp"
#include "findings/measured.hpp"
#include "findings/ranking.hpp"
#include "findings/subject.hpp"
#include "model/sm_limits.hpp"
#include "model/units.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether detours skipped a loop or over a third of the code. A share of the rest then says little about the kernel.
bool misses_much(const TraceInSource& traced, const SassCode& code) {
    const bool has_detours = std::ranges::count(traced.trace.gaps, TraceGap::Kind::branch, &TraceGap::kind) > 0;
    if (!has_detours) return false;
    std::size_t missed = 0;
    std::size_t own = 0;
    for (const Heat::Spot& spot : traced.heat.spots_in(&code)) {
        // The slow paths of division and of square roots are seldom taken.
        if (contains(code.function_at(spot.instruction), "__cuda_sm")) continue;
        ++own;
        if (spot.counters.knows(&Counters::threads) || spot.counters.executed > 0) continue;
        if (code.outline.loop_headed_by(spot.instruction) != nullptr) return true;
        ++missed;
    }
    return 3 * missed > own;
}

/// Returns the evidence that wastes most in one run, if any has a sample in this space.
std::optional<CodePlace> worst_of(const Finding& finding, const Trace& trace, const SassCode& code, MemorySpace space) {
    std::optional<CodePlace> worst;
    std::uint32_t most = 0;
    for (const Evidence& item : finding.evidence) {
        const auto found = trace.samples.find({code.section->name, item.address});
        if (found == trace.samples.end() || found->second.space != space) continue;
        if (const std::uint32_t waste = found->second.used - found->second.ideal; waste > most) {
            most = waste;
            worst = found->first;
        }
    }
    return worst;
}

bool reads_with_neighbours(const TraceInSource& traced, const CodePlace& place) {
    const std::uint64_t executed = traced.spot_at(place).counters.executed;
    std::vector<const AccessSample*> others;
    for (const auto& [other, sample] : traced.trace.samples) {
        if (sample.space == MemorySpace::global && traced.spot_at(other).counters.executed == executed)
            others.push_back(&sample);
    }
    return is_one_of_neighbours(traced.trace.samples.at(place), others);
}

void explain_uncoalesced(Finding& finding, const TraceInSource& traced, const SassCode& code) {
    const auto worst = worst_of(finding, traced.trace, code, MemorySpace::global);
    if (!worst) return;
    finding.message = pattern_text(traced.trace.samples.at(*worst));
    if (skips_idle_lanes(traced.trace.samples.at(*worst)))
        finding.advice =
            "The addresses are in order, but inactive threads leave gaps between them. Let neighbouring threads take "
            "the same path, or move the access out of the branch.";
    const Listing& listing = traced.sass.listing;
    const Origin& origin = listing.origins[traced.spot_at(*worst).row().origin];
    if (!origin.empty() && listing.files[origin.front().file].ends_with("/mma.hpp")) {
        finding.severity = Severity::note;
        finding.advice =
            "The tensor cores decide which thread holds which element of a fragment, and the fragment's accesses "
            "together use the whole of each sector. A tile that is used more than once is best copied to shared memory "
            "first.";
    }
    if (finding.severity == Severity::note || !reads_with_neighbours(traced, *worst)) return;
    finding.severity = Severity::note;
    finding.advice =
        "Nearby loads use the rest of these sectors, so the cache serves most of them. One wider load for each thread, "
        "or an array for each field, would save the repeated requests.";
}

/// A wide access may be several elements, so its padding is given in bytes.
std::string padding_text(const Padding& padding, const AccessSample& sample) {
    const auto bytes = static_cast<std::size_t>(padding.added_bytes);
    return sample.bytes <= bank_bytes ? count_of(bytes / sample.bytes, "element") : count_of(bytes, "byte");
}

void explain_conflicts(Finding& finding, const TraceInSource& traced, const SassCode& code) {
    const auto worst = worst_of(finding, traced.trace, code, MemorySpace::shared);
    if (!worst) return;
    const AccessSample& sample = traced.trace.samples.at(*worst);
    const std::string array = traced.shared_array_at(*worst, sample.kind);
    finding.message = "bank conflicts: " + pattern_text(sample, array);
    // An instruction whose stride changes from round to round has no rows to pad.
    const Counters& counters = traced.spot_at(*worst).counters;
    const bool is_steady = share_of(counters.wavefronts, counters.executed) > 0.75 * sample.used;
    if (const auto padding = is_steady ? padding_that_cures(sample) : std::nullopt) {
        finding.advice = fmt::format(
            "Pad the rows of {} by {}, so that a step of {} bytes becomes one of {}. This access then has no "
            "conflicts.",
            array.empty() ? "the array" : set_apart(array), padding_text(*padding, sample),
            format_grouped(padding->row_bytes), format_grouped(padding->row_bytes + padding->added_bytes));
    } else if (sample.kind == AccessKind::atomic && lane_stride(sample) == 0) {
        finding.advice =
            "Atomics on one word take turns. Reduce within the warp first, and let one thread update the word.";
    } else if (const auto stride = lane_stride(sample); stride && std::abs(*stride) > sample.bytes) {
        finding.advice =
            "Words that lie a multiple of 128 bytes apart share a bank, and are served in turn. Have neighbouring "
            "threads use neighbouring elements, or XOR the index with its higher bits.";
    }
}

/// A trace has no samples that show what takes time. So waste is a warning only if it is a large part of all the
/// kernel's traffic, or of all its lanes.
bool is_slight(FindingId id, const Heat& heat, std::uint64_t block_threads) {
    constexpr double least_wasted_traffic = 0.15;
    constexpr double least_idle_lanes = 0.3;
    const Counters& total = heat.total();
    const std::uint64_t traffic = total.sectors + total.wavefronts + total.local_sectors;
    switch (id) {
        case FindingId::uncoalesced_access:
            return share_of(total.sectors - std::min(total.sectors, total.ideal_sectors), traffic) <
                   least_wasted_traffic;
        case FindingId::bank_conflicts:
            return share_of(total.wavefronts - std::min(total.wavefronts, total.ideal_wavefronts), traffic) <
                   least_wasted_traffic;
        case FindingId::divergence:
            return 1 - share_of(total.threads, total.executed * std::min<std::uint64_t>(block_threads, warp_size)) <
                   least_idle_lanes;
        default:
            return false;
    }
}

/// Whether the divergence is only one thread that works alone outside any loop, as when it stores the warp's result.
/// That saves work, although it leaves lanes idle.
bool is_one_thread_outside_loops(const Finding& finding, const TraceInSource& traced, const SassCode& code) {
    return finding.id == FindingId::divergence && finding.loop_depth == 0 &&
           std::ranges::all_of(finding.evidence, [&](const Evidence& item) {
               const Counters& counted = traced.spot_at({code.section->name, item.address}).counters;
               return counted.threads <= counted.executed;
           });
}

std::string lines_of(const TraceInSource& traced, std::span<const CodePlace> places, const fs::path& own_file) {
    std::vector<Evidence> evidence;
    evidence.reserve(places.size());
    for (const CodePlace& place : places) evidence.push_back(traced.evidence_at(place));
    const bool has_lines = std::ranges::any_of(evidence, [](const Evidence& item) { return item.place.line != 0; });
    if (has_lines) return "on " + lines_text(evidence, own_file);
    return fmt::format("at 0x{:04x}{}", places.front().address, places.size() > 1 ? " and elsewhere" : "");
}

std::string opcodes_of(const TraceInSource& traced, std::span<const CodePlace> places) {
    std::set<std::string> opcodes;
    for (const CodePlace& place : places) {
        const Heat::Spot& spot = traced.spot_at(place);
        opcodes.emplace(spot.code->instructions[spot.instruction].opcode);
    }
    return join_with_and(std::vector(opcodes.begin(), opcodes.end()));
}

}  // namespace

const Heat::Spot& TraceInSource::spot_at(const CodePlace& place) const {
    const SassCode* code = sass.code_named(place.section);
    return heat.spots_in(code)[code->instruction_at(place.address).value()];
}

Evidence TraceInSource::evidence_at(const CodePlace& place) const {
    const Heat::Spot& spot = spot_at(place);
    return {place.address, spot.row().text, spot.place, spot.code->outline.flow.depth_with_calls(spot.instruction)};
}

std::string TraceInSource::shared_array_at(const CodePlace& place, AccessKind kind) const {
    const Heat::Spot& spot = spot_at(place);
    const auto own = source.own_place(sass.listing, spot.row());
    if (!own || source.is_ptx()) return {};
    const SourceText& text = source.text_of(own->file);
    const std::string statement = text.statement_from(text.statement_start(own->line));
    const auto words = source_words(statement);
    // A store writes to an array that is named before the statement's last "=", if it has one.
    const auto assignment = std::ranges::find(words.rbegin(), words.rend(), "=").base();
    std::vector<std::string> names;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool is_assigned = word < assignment;
        if (kind == AccessKind::store && !is_assigned && assignment != words.begin()) break;
        if (is_identifier(*word) && std::ranges::count(names, *word) == 0 && text.declares_shared(*word, own->line))
            names.emplace_back(*word);
    }
    return names.size() <= 2 ? join(names, " or ") : "";
}

std::vector<Finding> find_waste_in_trace(const TraceInSource& traced) {
    std::vector<Finding> findings;
    for (const auto& [section, counters] : traced.trace.code) {
        const SassCode& code = *traced.sass.code_named(section);
        const std::uint64_t block_threads = volume(traced.trace.launch.launch.block);
        for (Finding& finding : find_in_counters(block_threads, traced.heat, &code)) {
            finding.is_traced = true;
            finding.weight = TracedRuns{traced.heat, code, traced.trace.warps}.weight_of(finding);
            if (finding.id == FindingId::uncoalesced_access) {
                explain_uncoalesced(finding, traced, code);
            } else if (finding.id == FindingId::bank_conflicts) {
                explain_conflicts(finding, traced, code);
            } else if (misses_much(traced, code)) {
                continue;
            } else if (finding.id == FindingId::local_traffic &&
                       (!traced.trace.launch.stated.grid || traced.trace.was_cut_short)) {
                // The message leaves out the number of sectors, which would be that of a guessed size or an unfinished
                // trace.
                const Counters& total = traced.heat.total();
                finding.message =
                    fmt::format("local memory takes {} of the traced traffic to L1",
                                format_share(share_of(total.local_sectors, total.local_sectors + total.sectors)));
            }
            if (is_slight(finding.id, traced.heat, block_threads) || is_one_thread_outside_loops(finding, traced, code))
                finding.severity = Severity::note;
            findings.push_back(std::move(finding));
        }
    }
    return findings;
}

std::vector<std::string> untraced_clauses(const TraceInSource& traced, const fs::path& own_file) {
    using enum TraceGap::Kind;
    std::map<TraceGap::Kind, std::vector<CodePlace>> gaps;
    for (const TraceGap& gap : traced.trace.gaps) gaps[gap.kind].push_back(gap.place);
    const std::string_view cause = gaps.contains(opcode) || gaps.contains(call) ? "unknown values" : "data";
    std::vector<std::string> clauses;
    for (const auto& [kind, places] : gaps) {
        const std::string where = lines_of(traced, places, own_file);
        switch (kind) {
            case branch:
                clauses.push_back(fmt::format("branches {} depend on {}", where, cause));
                break;
            case address:
                clauses.push_back(fmt::format("accesses {} depend on {}", where, cause));
                break;
            case opcode:
                clauses.push_back(fmt::format("the trace does not follow {} {}", opcodes_of(traced, places), where));
                break;
            case call:
                clauses.push_back(fmt::format("calls {} lead out of this file", where));
                break;
            case synchronisation:
                if (traced.heat.total().known(&Counters::wavefronts) != 0U)
                    clauses.push_back(
                        fmt::format("races are not looked for after code {} that may wait for other threads", where));
                break;
            case timing:
                clauses.push_back(
                    fmt::format("how often a diverged warp runs the code after the call {} depends on timing", where));
                break;
            case effort:
                clauses.push_back(fmt::format("the trace reached its step limit {}", where));
                break;
            case stuck:
                clauses.push_back(fmt::format("the trace could not get past {} {}", opcodes_of(traced, places), where));
                break;
            case deep_calls:
                clauses.push_back(fmt::format("calls {} are nested more than {} deep", where, TraceGap::deepest_calls));
                break;
            case long_interval:
                clauses.push_back(fmt::format("races may be missed {}, after {} shared accesses with no barrier", where,
                                              format_grouped(TraceGap::most_accesses_compared)));
                break;
        }
    }
    return clauses;
}

}  // namespace warpbench
