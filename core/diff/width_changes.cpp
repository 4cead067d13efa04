#include "analysis/operand_widths.hpp"
#include "diff/change.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// One side's loads or stores of one space, by their width in bytes.
using ByWidth = std::map<int, std::vector<std::size_t>, std::greater<>>;

/// The accesses that are compared together.
struct AccessKind {
    std::string_view name;
    InstructionClass space;
    bool stores = false;
};

constexpr auto access_kinds = std::to_array<AccessKind>({
    {.name = "global load", .space = InstructionClass::global_memory},
    {.name = "global store", .space = InstructionClass::global_memory, .stores = true},
    {.name = "shared load", .space = InstructionClass::shared_memory},
    {.name = "shared store", .space = InstructionClass::shared_memory, .stores = true},
});

ByWidth accesses_in(const SassCode& code, const AccessKind& kind) {
    ByWidth found;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        const Instruction& instruction = code.instructions[i];
        const bool never_runs = instruction.guard == "!PT";
        if (never_runs || instruction.kind != kind.space) continue;
        const bool is_wanted = kind.stores ? instruction.is_store() : instruction.is_load();
        if (is_wanted) found[access_bytes(instruction)].push_back(i);
    }
    return found;
}

/// Unrolling multiplies the counts of accesses, but leaves their mean width as it was.
double mean_width(const ByWidth& accesses) {
    double bytes = 0;
    double count = 0;
    for (const auto& [width, at] : accesses) {
        bytes += width * static_cast<double>(at.size());
        count += static_cast<double>(at.size());
    }
    return bytes / count;
}

/// Two widths in bytes, one of which has taken the other's place.
struct WidthPair {
    int wide = 0;
    int narrow = 0;
};

/// Returns the widest of `wide`'s widths that `narrow` has none of, and what `narrow` has in its place.
std::optional<WidthPair> lost_width(const ByWidth& wide, const ByWidth& narrow) {
    constexpr double clear_difference = 1.1;
    if (wide.empty() || narrow.empty() || mean_width(wide) < clear_difference * mean_width(narrow)) return std::nullopt;
    for (const auto& [width, at] : wide) {
        if (narrow.contains(width)) continue;
        for (auto below = narrow.upper_bound(width); below != narrow.end(); ++below) {
            // A narrower width has replaced the wide one only if `narrow` has more accesses of it than `wide` has.
            const auto also = wide.find(below->first);
            if (also == wide.end() || also->second.size() < below->second.size()) return WidthPair{width, below->first};
        }
    }
    return std::nullopt;
}

Change split_change(const ComparedKernels& sides, const AccessKind& kind, WidthPair widths,
                    std::span<const std::size_t> in_a, std::span<const std::size_t> in_b) {
    Change change = change_with_evidence(FindingId::access_width, sides, in_a, in_b);
    change.trend = Trend::appeared;
    change.severity = Severity::warning;
    change.message = fmt::format("the {}-bit {}{} split into {}-bit ones", 8 * widths.wide, kind.name,
                                 in_a.size() == 1 ? " was" : "s were", 8 * widths.narrow);
    // B has other accesses of the narrow width too, so the line is taken from A's wide one.
    const int line = sides.in_b(change.evidence_a.front().place.line);
    const auto on_line = [line](const Evidence& evidence) { return evidence.place.line == line; };
    if (std::ranges::any_of(change.evidence, on_line)) {
        std::ranges::stable_partition(change.evidence, on_line);
        change.place = change.evidence.front().place;
    }
    return change;
}

Change join_change(const ComparedKernels& sides, const AccessKind& kind, WidthPair widths,
                   std::span<const std::size_t> in_a, std::span<const std::size_t> in_b) {
    Change change = change_with_evidence(FindingId::access_width, sides, in_a, in_b);
    change.trend = Trend::vanished;
    const bool into_one = in_b.size() == 1;
    change.message = fmt::format("{}-bit {}s were joined into {}{}-bit one{}", 8 * widths.narrow, kind.name,
                                 into_one ? "a " : "", 8 * widths.wide, into_one ? "" : "s");
    return change;
}

/// Whether the accesses of both sides may be for the same data, so that they can be said to be split or joined. They
/// are not if a side moves some of it in another way, such as a matrix fragment or a read of constant memory.
bool moves_the_same_data(const ComparedKernels& sides, const AccessKind& kind) {
    const auto has = [](const ComparedKernel& side, const std::function<bool(const Instruction&)>& test) {
        return !side.matching(test).empty();
    };
    const auto is_tensor = [](const Instruction& i) { return i.kind == InstructionClass::tensor; };
    const auto indexes_constants = [&kind](const Instruction& i) {
        return !kind.stores && i.opcode == "LDC" && i.operand(1).starts_with("c[0x3][R") &&
               !contains(i.operand(1), "RZ");
    };
    return has(sides.a, is_tensor) == has(sides.b, is_tensor) &&
           has(sides.a, indexes_constants) == has(sides.b, indexes_constants);
}

}  // namespace

std::vector<Change> access_width_changes(const ComparedKernels& sides) {
    std::vector<Change> changes;
    for (const AccessKind& kind : access_kinds) {
        const ByWidth a = accesses_in(sides.code_a(), kind);
        const ByWidth b = accesses_in(sides.code_b(), kind);
        if (!moves_the_same_data(sides, kind)) continue;
        if (const auto lost = lost_width(a, b)) {
            changes.push_back(split_change(sides, kind, *lost, a.at(lost->wide), b.at(lost->narrow)));
        } else if (const auto gained = lost_width(b, a)) {
            changes.push_back(join_change(sides, kind, *gained, a.at(gained->narrow), b.at(gained->wide)));
        }
    }
    return changes;
}

}  // namespace warpbench
