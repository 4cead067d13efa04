#include "report/trace/lane_picture.hpp"

#include "findings/access_pattern.hpp"
#include "model/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

namespace warpbench {
namespace {

constexpr int words_in_sector = sector_bytes / bank_bytes;
constexpr int bank_columns = bank_count;

/// Rounds down, also for the offset of an access that lies before its array.
std::int64_t unit_holding(std::int64_t offset, std::int64_t unit_bytes) {
    return offset / unit_bytes - (offset % unit_bytes < 0 ? 1 : 0);
}

/// Returns `word` modulo `length`. Unlike that of `%`, the result is never negative.
int place_in_cycle(std::int64_t word, int length) {
    return static_cast<int>(word - unit_holding(word, length) * length);
}

int words_of_a_lane(const AccessSample& sample) {
    return static_cast<int>(std::max<std::uint32_t>(1, sample.bytes / bank_bytes));
}

struct WordUse {
    LaneMask lanes = 0;
    std::set<std::int64_t> offsets{};

    double filled(const AccessSample& sample) const {
        return std::min(1.0, static_cast<double>(offsets.size() * sample.bytes) / bank_bytes);
    }
};

/// The lanes from `first` up to `end`, by the first word that each uses.
std::map<std::int64_t, WordUse> lanes_by_word(const AccessSample& sample, std::size_t first, std::size_t end) {
    std::map<std::int64_t, WordUse> words;
    for (std::size_t lane = first; lane < end; ++lane) {
        if (!sample.has(lane)) continue;
        WordUse& use = words[unit_holding(sample.offsets[lane], bank_bytes)];
        use.lanes |= LaneMask{1} << lane;
        use.offsets.insert(sample.offsets[lane]);
    }
    return words;
}

/// `gaps` has the bytes that are left out before each column. Consecutive gaps of the same size share a label.
std::vector<LanePicture::Span> gap_labels(const std::map<int, std::int64_t>& gaps) {
    std::vector<LanePicture::Span> labels;
    std::int64_t last_bytes = 0;
    for (const auto& [column, bytes] : gaps) {
        if (bytes == last_bytes) {
            labels.back().last = column;
            labels.back().text = fmt::format("gaps of {} B", format_grouped(bytes));
        } else {
            labels.push_back({column - 1, column, fmt::format("gap of {} B", format_grouped(bytes))});
        }
        last_bytes = bytes;
    }
    // More labels than this would run into each other.
    constexpr std::size_t most_labels = 3;
    if (labels.size() <= most_labels) return labels;
    const auto [least, most] = std::ranges::minmax_element(gaps, {}, [](const auto& gap) { return gap.second; });
    return {{labels.front().first, labels.back().last,
             fmt::format("gaps of {} to {} B", format_grouped(least->second), format_grouped(most->second))}};
}

LanePicture sector_picture(const AccessSample& sample) {
    LanePicture picture{.rows = words_in_sector};
    picture.legend = fmt::format("a column is a {}-byte sector; lanes fill what they use", sector_bytes);
    std::map<int, std::int64_t> gaps;
    std::int64_t last_sector = 0;
    for (const auto& [word, use] : lanes_by_word(sample, 0, sample.offsets.size())) {
        const std::int64_t sector = unit_holding(word, words_in_sector);
        if (picture.columns > 0 && sector > last_sector + 1) {
            gaps[picture.columns] = (sector - last_sector - 1) * sector_bytes;
            picture.breaks.push_back(picture.columns);
        }
        if (picture.columns == 0 || sector != last_sector) ++picture.columns;
        last_sector = sector;
        const int row = place_in_cycle(word, words_in_sector);
        picture.pieces.push_back({.column = picture.columns - 1,
                                  .row = row,
                                  .rows = std::min(words_of_a_lane(sample), words_in_sector - row),
                                  .lanes = use.lanes,
                                  .filled = use.filled(sample)});
    }
    picture.gaps = gap_labels(gaps);
    return picture;
}

/// Returns the groups in which the lanes that use one word are served. That is all at once, except for an atomic with
/// conflicts, whose lanes are served one by one.
std::vector<LaneMask> turns_at_a_word(const AccessSample& sample, LaneMask lanes) {
    if (sample.kind != AccessKind::atomic || sample.used <= sample.ideal) return {lanes};
    std::vector<LaneMask> turns;
    for (; lanes != 0; lanes &= lanes - 1) turns.push_back(LaneMask{1} << std::countr_zero(lanes));
    return turns;
}

/// Adds the words of the lanes from `first` up to `end`, in new rows above those that the picture already has.
void stack_lane_group(LanePicture& picture, const AccessSample& sample, std::size_t first, std::size_t end) {
    std::array<int, bank_count> depths{};
    for (const auto& [word, use] : lanes_by_word(sample, first, end)) {
        const int bank = place_in_cycle(word, bank_columns);
        int& depth = depths.at(static_cast<std::size_t>(bank));
        for (const LaneMask lanes : turns_at_a_word(sample, use.lanes)) {
            picture.pieces.push_back({.column = bank,
                                      .row = picture.rows + depth,
                                      .columns = std::min(words_of_a_lane(sample), bank_columns - bank),
                                      .lanes = lanes,
                                      .filled = use.filled(sample),
                                      .is_conflict = depth > 0});
            ++depth;
        }
    }
    const int deepest = std::ranges::max(depths);
    if (deepest == 0) return;
    if (end - first < sample.offsets.size())
        picture.groups.push_back({picture.rows, picture.rows + deepest - 1, fmt::format("{}\u2013{}", first, end - 1)});
    picture.rows += deepest;
}

LanePicture::Span tallest_stack(const LanePicture& picture) {
    std::array<int, bank_count> waiting{};
    for (const LanePicture::Piece& piece : picture.pieces) {
        if (piece.is_conflict) ++waiting.at(static_cast<std::size_t>(piece.column));
    }
    const auto bank = static_cast<int>(std::ranges::max_element(waiting) - waiting.begin());
    if (waiting.at(static_cast<std::size_t>(bank)) == 0) return {};
    LanePicture::Span stack{bank, bank, {}};
    LaneMask lanes = 0;
    for (const LanePicture::Piece& piece : picture.pieces) {
        if (piece.column != bank) continue;
        lanes |= piece.lanes;
        stack.last = bank + piece.columns - 1;
    }
    stack.text = fmt::format("{} lanes queue at bank {}", std::popcount(lanes), bank);
    return stack;
}

LanePicture bank_picture(const AccessSample& sample) {
    LanePicture picture{.columns = bank_columns};
    const std::size_t lanes = sample.offsets.size();
    const std::size_t group = std::clamp<std::size_t>(sample.group_lanes, 1, lanes);
    for (std::size_t first = 0; first < lanes; first += group)
        stack_lane_group(picture, sample, first, std::min(first + group, lanes));
    picture.tallest = tallest_stack(picture);
    picture.legend = "a column is a bank, and a row is a pass";
    if (group < lanes) picture.legend += fmt::format(" of {} lanes", group);
    return picture;
}

}  // namespace

LanePicture lane_picture(const AccessSample& sample) {
    return sample.space == MemorySpace::shared ? bank_picture(sample) : sector_picture(sample);
}

std::string lanes_label(LaneMask lanes) {
    const int first = std::countr_zero(lanes);
    const int count = std::popcount(lanes);
    if (count <= 1 || std::countr_one(lanes >> first) != count) return first_lane_label(lanes);
    return fmt::format("{}\u2013{}", first, first + count - 1);
}

std::string first_lane_label(LaneMask lanes) {
    return fmt::format("{}{}", std::countr_zero(lanes), std::has_single_bit(lanes) ? "" : "+");
}

std::string sampled_warp_text(const AccessSample& sample, const Launch& launch) {
    return fmt::format("warp {} of {}", sample.warp, position_text("block", sample.block, launch.grid));
}

}  // namespace warpbench
