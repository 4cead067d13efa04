#include "diff/change.hpp"

#include "analysis/occupancy_steps.hpp"
#include "model/units.hpp"
#include "names/names.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

bool is_about_a_line(FindingId id) {
    using enum FindingId;
    constexpr std::array ids{fp64,           access_width,   int_division,        precise_math,
                             runtime_call,   call_in_loop,   atomic_loop,         fence,
                             constant_index, constant_power, emulated_instruction};
    return std::ranges::count(ids, id) > 0;
}

/// Whether `other` is of the same kind as `finding`, and as grave.
bool is_as_grave(const Finding& other, const Finding& finding) {
    const auto mildness = [](const Finding& each) { return std::pair(each.severity, each.is_deliberate); };
    return other.id == finding.id && mildness(other) <= mildness(finding);
}

/// Returns the findings of `here` that `there` lacks. A finding whose line was edited has no partner on the same line,
/// so it counts as new only if `here` also has more findings of its kind.
template <class SameLine>
std::vector<Finding> findings_only_in(const ComparedKernel& here, const ComparedKernel& there, SameLine same_line) {
    std::vector<Finding> found;
    for (const Finding& finding : here.findings) {
        const FindingId id = finding.id;
        // Only the `debug_build` rule runs on an unoptimised build, so other findings are not really missing there.
        if (id != FindingId::debug_build && !there.build.options.unoptimised_by.empty()) continue;
        // Spills and occupancy steps are compared by their figures.
        if (id == FindingId::spills || (id == FindingId::occupancy && finding.severity == Severity::note)) continue;
        const auto is_peer = [&finding](const Finding& other) { return is_as_grave(other, finding); };
        // Unrolling alone can turn a warning into a note, so the same message on the same line is the same finding.
        const bool matched = std::ranges::any_of(there.findings, [&](const Finding& other) -> bool {
            if (!is_about_a_line(id)) return is_peer(other);
            return other.id == id && same_line(finding, other) && (is_peer(other) || other.message == finding.message);
        });
        const bool more =
            std::ranges::count_if(here.findings, is_peer) > std::ranges::count_if(there.findings, is_peer);
        if (!matched && (more || !is_about_a_line(id))) found.push_back(finding);
    }
    return found;
}

/// If a change already says that an access was split or joined, adds an `access_width` finding's cause and advice to
/// it. Returns whether it did, in which case the finding needs no change of its own.
bool merge_with_width_change(const Finding& finding, Trend trend, std::vector<Change>& changes) {
    if (finding.id != FindingId::access_width) return false;
    const auto is_about_its_accesses = [&](const Change& change) {
        if (change.id != FindingId::access_width || change.one_sided || change.trend != trend) return false;
        const std::vector<Evidence>& narrow = trend == Trend::appeared ? change.evidence : change.evidence_a;
        return std::ranges::count(narrow, finding.place, &Evidence::place) > 0;
    };
    const auto existing = std::ranges::find_if(changes, is_about_its_accesses);
    if (existing == changes.end()) return false;
    if (trend == Trend::appeared) existing->advice = finding.advice;
    const auto cause = after(finding.message, ", because ");
    if (!cause.empty() && !contains(existing->message, cause)) existing->message += fmt::format(", because {}", cause);
    return true;
}

/// A single build can only say that a register cap "may be limiting" its kernel. If the other side uses more registers,
/// the cap is known to be the limit, and the finding is reworded to say so.
void confirm_register_cap(Finding& finding, const ComparedKernel& capped, const ComparedKernels& sides) {
    const Figure own = capped.kernel.resources.registers;
    const Figure uncapped = sides.other_than(capped).kernel.resources.registers;
    if (!contains(finding.message, " may be limiting") || !own || !uncapped || *own >= *uncapped) return;
    finding.message = fmt::format("{} limits the kernel to {} registers instead of {}",
                                  before(finding.message, " may be limiting"), *own, *uncapped);
    finding.advice = "A cap gives up registers to fit more warps, which may or may not save time, so time both.";
}

void add_findings(const ComparedKernels& sides, std::vector<Change>& changes) {
    const auto same_line = [&sides](const Finding& in_a, const Finding& in_b) {
        return sides.in_b(sides.a.line_of(in_a.place)) == sides.b.line_of(in_b.place);
    };
    const auto add = [&](Finding finding, Trend trend) {
        if (finding.id == FindingId::register_cap)
            confirm_register_cap(finding, trend == Trend::appeared ? sides.b : sides.a, sides);
        if (!merge_with_width_change(finding, trend, changes)) changes.push_back(one_sided_change(finding, trend));
    };
    const auto same_line_from_b = [&](const Finding& in_b, const Finding& in_a) { return same_line(in_a, in_b); };
    for (const Finding& finding : findings_only_in(sides.b, sides.a, same_line_from_b)) add(finding, Trend::appeared);
    for (const Finding& finding : findings_only_in(sides.a, sides.b, same_line)) add(finding, Trend::vanished);
}

/// The spills of one kernel and its callees.
struct Spills {
    std::int64_t stored = 0;
    std::int64_t loaded = 0;
    Finding finding{};

    std::int64_t total() const { return stored + loaded; }
};

Spills spills_of(const ComparedKernel& compared) {
    Spills spills{compared.with_callees(&Resources::spill_store_bytes),
                  compared.with_callees(&Resources::spill_load_bytes)};
    const auto found = std::ranges::find(compared.findings, FindingId::spills, &Finding::id);
    if (found != compared.findings.end()) spills.finding = *found;
    return spills;
}

void add_spills(const ComparedKernels& sides, std::vector<Change>& changes) {
    const Spills a = spills_of(sides.a);
    const Spills b = spills_of(sides.b);
    if (a.stored == b.stored && a.loaded == b.loaded) return;
    const auto bytes = [](std::int64_t count) { return format_figure(count, Unit::bytes); };
    const bool b_spills = b.total() > 0;
    const Spills& shown = b_spills ? b : a;
    Change change{shown.finding};
    if (a.total() > 0 && b_spills) {
        change.message = fmt::format("spill stores go from {} to {}, and spill loads from {} to {}", bytes(a.stored),
                                     bytes(b.stored), bytes(a.loaded), bytes(b.loaded));
    } else {
        change.trend = b_spills ? Trend::appeared : Trend::vanished;
        change.message = fmt::format("only {} spills: {} stored and {} loaded", b_spills ? 'B' : 'A',
                                     bytes(shown.stored), bytes(shown.loaded));
    }
    if (!shown.finding.evidence.empty())
        change.message += change.loop_depth > 0 ? ", some inside a loop" : ", none inside a loop";
    change.evidence_a = a.finding.evidence;
    change.evidence = b.finding.evidence;
    change.is_placed_in_a = !b_spills;
    if (b.total() < a.total()) {
        change.severity = Severity::note;
        change.advice.clear();
    }
    changes.push_back(std::move(change));
}

/// Whether B would have another occupancy with A's number of registers. Both sides must have an occupancy.
bool registers_cross_a_step(const ComparedKernels& sides) {
    // On another target, the SM itself may be what has changed.
    if (sides.a.build.config.target.number != sides.b.build.config.target.number) return false;
    const Occupancy& b = *sides.b.occupancy;
    const BlockUsage usage = with_value(OccupancyAxis::registers, b.usage, sides.a.occupancy->usage.registers);
    return Occupancy(b.limits, usage).warps != b.warps;
}

std::string occupancy_change_text(const Occupancy& a, const Occupancy& b) {
    const std::string blocks = count_of(static_cast<std::size_t>(b.blocks), "block");
    const std::string occupancy = fmt::format("occupancy goes from {} to {}", percent_text(a), percent_text(b));
    if (a.blocks == b.blocks && a.usage.threads == b.usage.threads) {
        return fmt::format(
            "an SM holds {} of {} threads on both sides, but has room for {} warps in A and {} in B, so {}", blocks,
            b.usage.threads, a.limits.warps, b.limits.warps, occupancy);
    }
    if (a.blocks == b.blocks) {
        return fmt::format("an SM holds {} on both sides, of {} threads in A and {} in B, and {}", blocks,
                           a.usage.threads, b.usage.threads, occupancy);
    }
    const std::string threads_in_a = a.usage.threads != b.usage.threads ? fmt::format(" of {}", a.usage.threads) : "";
    return fmt::format("an SM holds {} of {} threads instead of {}{}, and {}", blocks, b.usage.threads, a.blocks,
                       threads_in_a, occupancy);
}

void add_occupancy(const ComparedKernels& sides, std::vector<Change>& changes) {
    const Figure registers_a = sides.a.kernel.resources.registers;
    const Figure registers_b = sides.b.kernel.resources.registers;
    const bool registers_differ = registers_a && registers_b && registers_a != registers_b;
    Change change{{.id = FindingId::registers, .severity = Severity::note}};
    if (registers_differ) change.message = fmt::format("registers go from {} to {}", *registers_a, *registers_b);
    if (sides.a.occupancy && sides.b.occupancy) {
        const Occupancy& a = *sides.a.occupancy;
        const Occupancy& b = *sides.b.occupancy;
        if (percent_text(a) != percent_text(b)) {
            change.id = FindingId::occupancy;
            if (registers_differ)
                change.message += registers_cross_a_step(sides) ? ", across an occupancy step: " : "; ";
            change.message += occupancy_change_text(a, b);
        } else if (registers_differ) {
            change.message +=
                fmt::format("; with blocks of {} threads, occupancy stays at {}", b.usage.threads, percent_text(b));
        }
    }
    if (!change.message.empty()) changes.push_back(std::move(change));
}

/// The calls in a kernel's own section, by the plain name of the user's function that they call.
using CallsByName = std::map<std::string, std::vector<std::size_t>>;

CallsByName calls_in(const SassCode& code) {
    CallsByName calls;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        const Instruction& instruction = code.instructions[i];
        if (!instruction.is_call() || instruction.operands.size() != 1) continue;
        auto symbol = instruction.label();
        if (symbol.starts_with('$')) symbol = before(after(symbol.substr(1), "$"), "$");
        if (!symbol.empty() && !symbol.starts_with("__") && symbol != "vprintf") calls[short_name(symbol)].push_back(i);
    }
    return calls;
}

/// The calls that only one side makes.
struct ExtraCalls {
    std::vector<std::string> names;  ///< A long list is cut short, and ends in "3 more".
    std::vector<std::size_t> instructions;
};

ExtraCalls extra_calls(const CallsByName& own, const CallsByName& others) {
    constexpr std::size_t most_named = 4;
    ExtraCalls extra;
    for (const auto& [name, at] : own) {
        if (others.contains(name)) continue;
        extra.names.push_back(name);
        extra.instructions.insert(extra.instructions.end(), at.begin(), at.end());
    }
    if (extra.names.size() > most_named + 1) {
        const std::size_t more = extra.names.size() - most_named;
        extra.names.resize(most_named);
        extra.names.push_back(fmt::format("{} more", more));
    }
    std::ranges::sort(extra.instructions);
    return extra;
}

/// Says what `other` does in place of the calls. If its source differs, it may not have the function at all.
std::string_view in_place_of_calls(const ExtraCalls& calls, const ComparedKernel& caller, const ComparedKernel& other) {
    const bool same_source = !other.text().empty() && other.text() == caller.text();
    return same_source || contains(other.text(), before(calls.names.front(), "<")) ? "has inlined" : "does not";
}

void add_inlining(const ComparedKernels& sides, std::vector<Change>& changes) {
    const CallsByName calls_a = calls_in(sides.code_a());
    const CallsByName calls_b = calls_in(sides.code_b());
    if (const ExtraCalls only_b = extra_calls(calls_b, calls_a); !only_b.names.empty()) {
        Change change = change_with_evidence(FindingId::inlining, sides, {}, only_b.instructions);
        change.trend = Trend::appeared;
        change.severity = Severity::warning;
        change.message = fmt::format("B calls {}, which A {}", join_with_and(only_b.names),
                                     in_place_of_calls(only_b, sides.b, sides.a));
        changes.push_back(std::move(change));
    }
    if (const ExtraCalls only_a = extra_calls(calls_a, calls_b); !only_a.names.empty()) {
        Change change = change_with_evidence(FindingId::inlining, sides, only_a.instructions, {});
        change.trend = Trend::vanished;
        change.message = fmt::format("A calls {}, which B {}", join_with_and(only_a.names),
                                     in_place_of_calls(only_a, sides.a, sides.b));
        changes.push_back(std::move(change));
    }
}

}  // namespace

std::string_view to_string(Trend trend) {
    constexpr auto names = std::to_array<std::string_view>({"appeared", "vanished", "changed"});
    return names.at(static_cast<std::size_t>(trend));
}

int ComparedKernels::in_b(int line_of_a) const {
    const auto found = a_to_b.find(line_of_a);
    return found == a_to_b.end() ? 0 : found->second;
}

std::map<int, int> ComparedKernels::partners_of(const ComparedKernel& side) const {
    if (&side == &a) return a_to_b;
    std::map<int, int> b_to_a;
    for (const auto& [from, to] : a_to_b) b_to_a[to] = from;
    return b_to_a;
}

Change one_sided_change(const Finding& finding, Trend trend) {
    Change change{finding, trend};
    change.one_sided = finding;
    change.message = fmt::format("only in {}{}: {}", finding.is_traced ? "the trace of " : "",
                                 trend == Trend::appeared ? 'B' : 'A', finding.message);
    if (trend == Trend::appeared) return change;
    change.severity = Severity::note;
    change.advice.clear();
    change.evidence_a.swap(change.evidence);
    change.is_placed_in_a = true;
    return change;
}

Change change_against(FindingId id, const ComparedKernels& sides, const ComparedKernel& worse,
                      std::span<const std::size_t> in_worse, std::span<const std::size_t> in_better) {
    if (&worse == &sides.b) {
        Change change = change_with_evidence(id, sides, in_better, in_worse);
        change.trend = Trend::appeared;
        change.severity = Severity::warning;
        return change;
    }
    Change change = change_with_evidence(id, sides, in_worse, in_better);
    change.trend = Trend::vanished;
    if (!in_worse.empty()) {
        change.place = change_with_evidence(id, sides, in_worse, {}).place;
        change.is_placed_in_a = true;
    }
    return change;
}

Change change_with_evidence(FindingId id, const ComparedKernels& sides, std::span<const std::size_t> in_a,
                            std::span<const std::size_t> in_b) {
    Change change{{.id = id, .severity = Severity::note}};
    for (const auto i : in_a) change.evidence_a.push_back(sides.a.evidence(i));
    for (const auto i : in_b) change.evidence.push_back(sides.b.evidence(i));
    const auto& placing = in_b.empty() ? change.evidence_a : change.evidence;
    if (placing.empty()) return change;
    const Evidence& deepest = *std::ranges::max_element(
        placing, {}, [](const Evidence& e) { return std::pair(e.loop_depth, e.place.line != 0); });
    change.place = deepest.place;
    change.is_placed_in_a = in_b.empty();
    change.loop_depth = deepest.loop_depth;
    return change;
}

std::vector<Change> main_changes(const ComparedKernels& sides) {
    std::vector<Change> changes;
    if (sides.has_sass()) {
        changes = access_width_changes(sides);
        std::ranges::move(unrolling_changes(sides), std::back_inserter(changes));
        add_inlining(sides, changes);
        std::ranges::move(instruction_changes(sides), std::back_inserter(changes));
        for (const auto find : {wide_index_change, dead_code_change}) {
            if (auto change = find(sides)) changes.push_back(std::move(*change));
        }
    }
    add_findings(sides, changes);
    add_spills(sides, changes);
    add_occupancy(sides, changes);
    // These findings already name the operation that one side does more of, so `operation_change` would repeat them.
    const auto names_an_operation = [](const Change& change) {
        return change.id == FindingId::fp64 || change.id == FindingId::constant_power ||
               change.id == FindingId::atomic_loop;
    };
    if (sides.has_sass() && std::ranges::none_of(changes, names_an_operation)) {
        if (auto change = operation_change(sides)) changes.push_back(std::move(*change));
    }
    for (Change& change : changes) {
        for (auto* evidence : {&change.evidence, &change.evidence_a})
            std::ranges::stable_sort(*evidence, std::greater{}, &Evidence::loop_depth);
    }
    return changes;
}

}  // namespace warpbench
