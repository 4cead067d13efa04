#include "diff/alignment.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory_resource>
#include <ranges>
#include <unordered_map>

namespace warpbench {
namespace {

using Keys = std::span<const AlignmentKeys>;
using Matches = std::vector<std::pair<std::size_t, std::size_t>>;

/// The largest table that is filled in whole. A larger problem is cut in two first.
constexpr std::size_t most_cells = 1U << 20U;
/// The cost of starting a gap, so that one long gap beats several short ones.
constexpr int gap_cost = 2;

int score(const AlignmentKeys& a, const AlignmentKeys& b) {
    if (a.opcode != b.opcode) return -1000;
    const int origin_bonus = (a.context == b.context ? 2 : 0) + (a.lineage == b.lineage ? 4 : 0);
    if (a.shape == b.shape) return origin_bonus + (a.text == b.text ? 10 : 8);
    return origin_bonus + (a.mnemonic == b.mnemonic ? 4 : 3);
}

/// Appends the best alignment, by Gotoh's method with one state for either kind of gap.
void align_exactly(Keys a, Keys b, std::size_t a_start, std::size_t b_start, Matches& matches) {
    // Each cell of `choices` records in these bits how its two best scores were reached.
    constexpr std::uint8_t match_after_gap = 1;
    constexpr std::uint8_t gap_in_b = 2;
    constexpr std::uint8_t gap_after_gap = 4;
    constexpr int impossible = -(1 << 28);
    struct Best {
        int matched = impossible;
        int in_gap = -gap_cost;
    };
    std::vector<std::uint8_t> choices(a.size() * b.size());
    std::vector<Best> above(b.size() + 1);
    std::vector<Best> row(b.size() + 1);
    above[0] = {0, impossible};
    for (std::size_t i = 0; i < a.size(); ++i) {
        row[0] = {};
        for (std::size_t j = 0; j < b.size(); ++j) {
            const auto gap_from = [](const Best& cell) { return std::max(cell.in_gap, cell.matched - gap_cost); };
            const bool down = gap_from(above[j + 1]) > gap_from(row[j]);
            const Best& before_gap = down ? above[j + 1] : row[j];
            choices[(i * b.size()) + j] = static_cast<std::uint8_t>(
                (above[j].in_gap > above[j].matched ? match_after_gap : 0) | (down ? gap_in_b : 0) |
                (before_gap.in_gap >= before_gap.matched - gap_cost ? gap_after_gap : 0));
            row[j + 1] = {std::max(above[j].matched, above[j].in_gap) + score(a[i], b[j]), gap_from(before_gap)};
        }
        std::swap(above, row);
    }
    // The choices are followed back from the last cell, which gives the matches in reverse.
    const auto first = static_cast<std::ptrdiff_t>(matches.size());
    bool in_gap = above.back().in_gap >= above.back().matched;
    std::size_t i = a.size();
    std::size_t j = b.size();
    while (i > 0 && j > 0) {
        const std::uint8_t choice = choices[((i - 1) * b.size()) + j - 1];
        if (!in_gap) {
            --i;
            --j;
            matches.emplace_back(a_start + i, b_start + j);
        } else if ((choice & gap_in_b) != 0) {
            --i;
        } else {
            --j;
        }
        in_gap = (choice & (in_gap ? gap_after_gap : match_after_gap)) != 0;
    }
    std::reverse(matches.begin() + first, matches.end());
}

/// Returns, for each prefix of `b`, the length of its longest common subsequence with all of `a`. It works on 64
/// columns at a time: a bit of `unmatched` is cleared at each column where that length grows by one.
template <class Range>
std::vector<int> common_lengths(const Range& a, const Range& b, std::uint32_t AlignmentKeys::* key) {
    using Bits = std::vector<std::uint64_t>;
    const std::size_t words = (b.size() / 64) + 1;
    // Most keys occur once, and allocating for each of them would take longer than all the rest.
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::uint32_t, std::pmr::vector<std::size_t>> places(b.size(), &arena);
    std::size_t column = 0;
    for (const AlignmentKeys& line : b) {
        places[line.*key].push_back(column);
        ++column;
    }
    // A mask for every key would take quadratic memory, so only the common keys keep theirs.
    std::unordered_map<std::uint32_t, Bits> kept;
    Bits rare;
    Bits unmatched(words, ~std::uint64_t{0});
    for (const AlignmentKeys& line : a) {
        const auto found = places.find(line.*key);
        if (found == places.end()) continue;
        Bits& mask = found->second.size() > words / 4 ? kept[line.*key] : rare;
        if (mask.empty() || &mask == &rare) {
            mask.assign(words, 0);
            for (const auto j : found->second) mask[j / 64] |= std::uint64_t{1} << (j % 64);
        }
        std::uint64_t carry = 0;
        for (std::size_t w = 0; w < words; ++w) {
            const std::uint64_t partial = unmatched[w] + (unmatched[w] & mask[w]);
            const std::uint64_t sum = partial + carry;
            carry = partial < unmatched[w] || sum < partial ? 1 : 0;
            unmatched[w] = sum | (unmatched[w] & ~mask[w]);
        }
    }
    std::vector<int> lengths(b.size() + 1);
    for (std::size_t j = 0; j < b.size(); ++j)
        lengths[j + 1] = lengths[j] + ((unmatched[j / 64] >> (j % 64) & 1U) == 0 ? 1 : 0);
    return lengths;
}

/// Finds where in `b` the middle of `a` belongs, by Hirschberg's method on the sum of four common subsequences.
std::size_t split_point(Keys a, Keys b) {
    std::vector<int> total(b.size() + 1);
    for (const auto& [key, weight] : {std::pair{&AlignmentKeys::shape, 3}, std::pair{&AlignmentKeys::lineage, 2},
                                      std::pair{&AlignmentKeys::text, 1}, std::pair{&AlignmentKeys::opcode, 1}}) {
        const auto ahead = common_lengths(a.first(a.size() / 2), b, key);
        const auto behind = common_lengths(a.subspan(a.size() / 2) | std::views::reverse, b | std::views::reverse, key);
        for (std::size_t j = 0; j <= b.size(); ++j) total[j] += weight * (ahead[j] + behind[b.size() - j]);
    }
    // Among equally good places, the one nearest to the middle of `b` wins.
    const auto merit = [&](std::size_t j) {
        return std::pair(total[j], -std::abs(static_cast<std::ptrdiff_t>(2 * j) - std::ssize(b)));
    };
    return std::ranges::max(std::views::iota(std::size_t{0}, b.size() + 1), {}, merit);
}

void align_part(Keys a, Keys b, std::size_t a_start, std::size_t b_start, Matches& matches) {
    std::size_t head = 0;
    for (; head < std::min(a.size(), b.size()) && a[head].text == b[head].text; ++head)
        matches.emplace_back(a_start + head, b_start + head);
    a = a.subspan(head);
    b = b.subspan(head);
    if (a.empty() || b.empty()) return;
    if (a.size() == 1 || a.size() * b.size() <= most_cells) {
        align_exactly(a, b, a_start + head, b_start + head, matches);
        return;
    }
    const std::size_t i = a.size() / 2;
    const std::size_t j = split_point(a, b);
    align_part(a.first(i), b.first(j), a_start + head, b_start + head, matches);
    align_part(a.subspan(i), b.subspan(j), a_start + head + i, b_start + head + j, matches);
}

}  // namespace

Matches align(Keys a, Keys b) {
    Matches matches;
    align_part(a, b, 0, 0, matches);
    return matches;
}

}  // namespace warpbench
