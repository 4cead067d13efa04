#include "trace/block_choice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpbench::tracing {
namespace {

/// A box of blocks that are likely to do the same.
struct Stratum {
    Dimensions start{};
    Dimensions size{};
    std::uint64_t weight = 0;
    std::uint64_t samples = 1;
};

/// Cuts a grid into its corners, edges, faces and inside. The first block and the last are left out.
std::vector<Stratum> strata_of(const Dimensions& grid) {
    std::vector<Stratum> strata{{.size = grid}};
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        if (grid[axis] == 1) continue;
        std::vector<Stratum> parts;
        for (Stratum stratum : strata) {
            for (const auto& [start, size] : {std::pair(0U, 1U), {1U, grid[axis] - 2}, {grid[axis] - 1, 1U}}) {
                stratum.start[axis] = start;
                stratum.size[axis] = size;
                if (size > 0) parts.push_back(stratum);
            }
        }
        strata = std::move(parts);
    }
    std::erase_if(
        strata, [&grid](const Stratum& each) { return each.start == Dimensions{} || each.start == last_block(grid); });
    for (Stratum& stratum : strata) stratum.weight = volume(stratum.size);
    return strata;
}

/// Returns a step of about `share * size` that has no factor in common with `size`. Its multiples, modulo `size`,
/// therefore visit every place once.
std::uint64_t visiting_step(std::uint64_t size, double share) {
    auto step = static_cast<std::uint64_t>(std::llround(static_cast<double>(size) * share));
    while (std::gcd(step, size) != 1) ++step;
    return step;
}

/// The chosen blocks lie on a lattice, so that they are spread evenly and do not follow any period in the kernel's
/// work.
void add_samples(const Stratum& stratum, std::vector<ChosenBlock>& chosen) {
    const std::uint64_t count = stratum.samples;
    const Dimensions& size = stratum.size;
    const std::uint64_t row = size[0];
    const std::uint64_t rows = std::uint64_t{size[1]} * size[2];
    const std::uint64_t across = visiting_step(count, 0.618);
    for (std::uint64_t i = 0; i < count; ++i) {
        // A side is cut into one cell for each sample. The multiples of an irrational number choose the place within
        // the cell.
        const auto along = [&](std::uint64_t cell, std::uint64_t length, double irrational) {
            const double within = std::fmod(0.5 + static_cast<double>(i) * irrational, 1.0);
            const double share = (static_cast<double>(cell) + within) / static_cast<double>(count);
            return std::min(length - 1, static_cast<std::uint64_t>(share * static_cast<double>(length)));
        };
        const bool is_whole = count == volume(size);
        const std::uint64_t x = is_whole ? i % row : along(i * across % count, row, 0.7548776662);
        const std::uint64_t line = is_whole ? i / row : along(i, rows, 0.5698402910);
        const Dimensions place{stratum.start[0] + static_cast<std::uint32_t>(x),
                               stratum.start[1] + static_cast<std::uint32_t>(line % size[1]),
                               stratum.start[2] + static_cast<std::uint32_t>(line / size[1])};
        chosen.push_back({place, stratum.weight / count + (i < stratum.weight % count ? 1 : 0)});
    }
}

}  // namespace

Dimensions last_block(const Dimensions& grid) {
    return {grid[0] - 1, grid[1] - 1, grid[2] - 1};
}

std::vector<ChosenBlock> choose_other_blocks(const Dimensions& grid, std::uint64_t count) {
    std::vector<Stratum> strata = strata_of(grid);
    if (strata.empty()) return {};
    // The last strata are merged into the first if there are too many. The largest comes first, which is usually the
    // inside. The far edges follow, because a size that is no multiple of the block shows there.
    const auto is_at_far_edge = [&grid](const Stratum& stratum) {
        return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
            return grid[axis] > 1 && stratum.start[axis] == grid[axis] - 1;
        });
    };
    std::ranges::stable_sort(strata, std::greater{}, &Stratum::weight);
    std::stable_partition(strata.begin() + 1, strata.end(), is_at_far_edge);
    while (strata.size() > std::max<std::uint64_t>(count, 1)) {
        strata.front().weight += strata.back().weight;
        strata.pop_back();
    }

    // Each further sample goes to the stratum whose samples stand for the most blocks each.
    const auto need = [](const Stratum& stratum) {
        if (stratum.samples == volume(stratum.size)) return 0.0;
        return static_cast<double>(stratum.weight) / static_cast<double>(stratum.samples);
    };
    for (std::uint64_t given = strata.size(); given < count; ++given) {
        Stratum& neediest = *std::ranges::max_element(strata, {}, need);
        if (need(neediest) == 0) break;
        ++neediest.samples;
    }
    std::vector<ChosenBlock> chosen;
    for (const Stratum& stratum : strata) add_samples(stratum, chosen);
    return chosen;
}

}  // namespace warpbench::tracing
