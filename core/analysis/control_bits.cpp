#include "analysis/control_bits.hpp"

#include <algorithm>
#include <set>

namespace warpbench {

ControlBits control_bits(const ListingRow& row) {
    const auto field = [&row](unsigned first, unsigned count) {
        return static_cast<unsigned>(row.encoding[1] >> (control_bits_shift + first)) & ((1U << count) - 1);
    };
    const auto barrier = [&field](unsigned first) -> std::optional<int> {
        constexpr unsigned no_barrier = 7;
        const unsigned number = field(first, 3);
        if (number == no_barrier) return std::nullopt;
        return static_cast<int>(number);
    };
    return {.stall = static_cast<int>(field(0, 4)),
            .yield = field(4, 1) == 0,  // The hardware's bit means "stay with this warp".
            .write_barrier = barrier(5),
            .read_barrier = barrier(8),
            .wait_mask = field(11, 6),
            .reuse = field(17, 4)};
}

std::vector<std::size_t> awaited_instructions(const SassCode& code, std::size_t instruction, int barrier) {
    const ControlFlow& flow = code.outline.flow;
    std::set<std::size_t> found;
    std::set<std::size_t> entered;
    // A stretch is a block, and the instruction before which it is searched backwards.
    std::vector<std::pair<std::size_t, std::size_t>> stretches{{flow.block_of(instruction), instruction}};
    while (!stretches.empty()) {
        auto [block, at] = stretches.back();
        stretches.pop_back();
        bool cleared = false;
        while (!cleared && at > flow.blocks()[block].begin) {
            --at;
            const ControlBits bits = control_bits(*code.instructions[at].row);
            if (bits.sets(barrier)) found.insert(at);
            cleared = bits.waits_for(barrier);
        }
        if (cleared) continue;
        for (const auto earlier : flow.blocks()[block].predecessors) {
            if (entered.insert(earlier).second) stretches.emplace_back(earlier, flow.blocks()[earlier].end);
        }
    }
    std::vector<std::size_t> ordered(found.rbegin(), found.rend());
    std::ranges::stable_partition(ordered, [instruction](std::size_t at) { return at < instruction; });
    return ordered;
}

}  // namespace warpbench
