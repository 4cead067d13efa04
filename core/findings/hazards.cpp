#include "findings/access_pattern.hpp"
#include "findings/traced.hpp"
#include "model/units.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Writes the message and the advice for one hazard.
class HazardWords {
public:
    HazardWords(const TraceInSource& traced, const Hazard& hazard)
        : traced_(traced), hazard_(hazard), array_(hazard.array) {
        if (hazard.space == MemorySpace::shared)
            array_ = traced.shared_array_at(hazard.witness.place, hazard.witness.kind);
    }

    std::string message() const {
        if (hazard_.id == FindingId::shared_race) return race();
        const std::string start = fmt::format("{}{} {}", thread(hazard_.witness), block(), verb(hazard_.witness));
        if (hazard_.id == FindingId::out_of_bounds)
            return fmt::format("out of bounds: {} {}", start, out_of_bounds_place());
        return fmt::format("misaligned access: {} {} bytes at byte {} of {}, which is not a multiple of {}", start,
                           hazard_.witness.bytes, format_grouped(hazard_.offset), memory_name(), hazard_.witness.bytes);
    }

    std::string advice() const {
        if (hazard_.id == FindingId::misaligned_access)
            return "A load or store must start at a multiple of its size, or the kernel faults. Align the offset, or "
                   "use narrower accesses for the start.";
        if (hazard_.id == FindingId::out_of_bounds && hazard_.space == MemorySpace::shared)
            return "Check the index against the array's size, and check how much dynamic shared memory the launch asks "
                   "for.";
        if (hazard_.id == FindingId::out_of_bounds)
            return "Guard the index, or correct the grid or the size. The GPU often runs such an access without a "
                   "fault.";
        if (hazard_.is_during_copy)
            return "Commit the copy and wait for its group first. Other threads then need a barrier too.";
        if (hazard_.witness.place == hazard_.rival->place)
            return "Give each thread an element of its own, let only one of them write, or use an atomic.";
        if (hazard_.is_within_a_warp)
            return "Put __syncwarp() between the two accesses. The threads of a warp need not run in step.";
        return "Put __syncthreads() between the two accesses. In a loop, one is also needed before the next iteration "
               "writes.";
    }

private:
    std::string thread(const Witness& witness) const {
        return position_text("thread", witness.thread, traced_.trace.launch.launch.block);
    }

    std::string block() const {
        const Dimensions& grid = traced_.trace.launch.launch.grid;
        return volume(grid) == 1 ? "" : " of " + position_text("block", hazard_.block, grid);
    }

    static std::string_view verb(const Witness& witness) {
        constexpr std::array<std::string_view, 3> verbs{"reads", "writes", "updates"};
        return verbs.at(static_cast<std::size_t>(witness.kind));
    }

    std::string where(const Witness& witness) const {
        const Place& place = traced_.spot_at(witness.place).place;
        if (place.line == 0) return fmt::format("at 0x{:04x}", witness.place.address);
        if (place.file == traced_.spot_at(hazard_.witness.place).place.file)
            return fmt::format("on line {}", place.line);
        return fmt::format("on line {} of {}", place.line, fs::path(place.file).filename().string());
    }

    /// Names the memory that the hazard's offset counts from. For shared memory that is all of it, because a cubin does
    /// not say where one shared array ends and the next begins.
    std::string memory_name() const {
        if (hazard_.space == MemorySpace::shared) return "shared memory";
        if (hazard_.space == MemorySpace::local) return "its stack";
        return set_apart(array_);
    }

    std::string race() const {
        const Witness& first = hazard_.witness;
        const Witness& second = *hazard_.rival;
        return fmt::format("race on {}: {} {} {} what {} {} {}, {}", array_.empty() ? "shared memory" : array_,
                           thread(first), verb(first), where(first), thread(second), verb(second), where(second),
                           hazard_.is_during_copy ? "before the copy is waited for" : "with no barrier between them");
    }

    std::string out_of_bounds_place() const {
        const std::uint32_t bytes = hazard_.witness.bytes;
        if (hazard_.space == MemorySpace::local)
            return fmt::format("{} bytes past the end of its local arrays", format_grouped(hazard_.offset + bytes));
        if (hazard_.space == MemorySpace::global && array_.empty())
            return fmt::format("at address {}, through a null pointer", hazard_.offset);
        const auto size = static_cast<std::int64_t>(hazard_.array_bytes);
        if (hazard_.element_bytes == bytes && hazard_.offset % bytes == 0) {
            return fmt::format("{}[{}], but the array has {} elements", array_, hazard_.offset / bytes,
                               format_grouped(size / bytes));
        }
        std::string text =
            fmt::format("{} at byte {} of {}", count_of(bytes, "byte"), format_grouped(hazard_.offset), memory_name());
        if (hazard_.space == MemorySpace::shared && !array_.empty())
            text = fmt::format("{} at byte {} of shared memory", array_, format_grouped(hazard_.offset));
        return hazard_.offset < 0 ? text : fmt::format("{}, which has {} bytes", text, format_grouped(size));
    }

    const TraceInSource& traced_;
    const Hazard& hazard_;
    std::string array_;
};

/// Whether a race between an atomic and a load may be a volatile load that polls the atomic's word on purpose. Such a
/// load has the SASS of a plain one, so only the PTX can rule it out.
bool may_be_polling(const Hazard& hazard, std::span<const PtxCode* const> ptx) {
    if (!hazard.rival || hazard.witness.kind != AccessKind::atomic || hazard.rival->kind != AccessKind::load)
        return false;
    const auto is_ordered_load = [](const PtxInstruction& i) {
        return i.opcode == "ld" && i.is_ordered_access() && !i.has("global");
    };
    return ptx.empty() || std::ranges::any_of(ptx, [&](const PtxCode* code) {
               return std::ranges::any_of(code->instructions, is_ordered_load);
           });
}

}  // namespace

std::vector<Finding> find_hazards_in_trace(const TraceInSource& traced, std::span<const PtxCode* const> ptx) {
    using Lines = std::set<std::pair<std::string, int>>;
    std::map<std::pair<FindingId, Lines>, Finding> by_lines;
    for (const Hazard& hazard : traced.trace.hazards) {
        if (may_be_polling(hazard, ptx)) continue;
        std::vector<Evidence> evidence{traced.evidence_at(hazard.witness.place)};
        if (hazard.rival) evidence.push_back(traced.evidence_at(hazard.rival->place));
        Lines lines;
        for (const Evidence& item : evidence) lines.emplace(item.place.file, item.place.line);

        Finding& finding = by_lines[{hazard.id, lines}];
        if (finding.evidence.empty()) {
            const HazardWords words(traced, hazard);
            finding = {.id = hazard.id,
                       .place = evidence.front().place,
                       .message = words.message(),
                       .advice = words.advice(),
                       .is_traced = true};
        }
        for (const Evidence& item : evidence) {
            if (std::ranges::count(finding.evidence, item) == 0) finding.evidence.push_back(item);
            finding.loop_depth = std::max(finding.loop_depth, item.loop_depth);
        }
    }
    std::vector<Finding> findings;
    findings.reserve(by_lines.size());
    for (auto& [lines, finding] : by_lines) findings.push_back(std::move(finding));
    return findings;
}

}  // namespace warpbench
