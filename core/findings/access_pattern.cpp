#include "findings/access_pattern.hpp"

#include "model/units.hpp"
#include "support/text.hpp"
#include "trace/access_cost.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpbench {
namespace {

std::vector<std::int64_t> used_offsets(const AccessSample& sample) {
    std::vector<std::int64_t> offsets;
    tracing::for_each_lane(sample.lanes, [&](std::size_t lane) { offsets.push_back(sample.offsets[lane]); });
    return offsets;
}

struct Distance {
    std::int64_t bytes = 0;
    std::size_t pairs = 0;
};

/// The distances between neighbouring lanes, the commonest first.
std::vector<Distance> lane_distances(const AccessSample& sample) {
    const std::vector<std::int64_t> offsets = used_offsets(sample);
    std::map<std::int64_t, std::size_t> counts;
    for (std::size_t i = 1; i < offsets.size(); ++i) ++counts[offsets[i] - offsets[i - 1]];
    std::vector<Distance> distances;
    distances.reserve(counts.size());
    for (const auto& [bytes, pairs] : counts) distances.push_back({bytes, pairs});
    std::ranges::stable_sort(distances, std::greater{}, &Distance::pairs);
    return distances;
}

std::string arrangement_text(const AccessSample& sample, std::string_view verb, std::string_view array) {
    const auto stride = lane_stride(sample);
    const auto distances = lane_distances(sample);
    if (tracing::count_lanes(sample.lanes) == 1) return fmt::format("one thread {}s {}", verb, array);
    if (skips_idle_lanes(sample))
        return fmt::format("only {} scattered threads of a warp {} {}", tracing::count_lanes(sample.lanes), verb,
                           array);
    if (!stride) return fmt::format("the threads of a warp {} {} at scattered places", verb, array);
    if (std::abs(*stride) > sample.bytes)
        return fmt::format("neighbouring threads {} {} at addresses {} bytes apart", verb, array,
                           format_grouped(std::abs(*stride)));
    if (distances.size() == 1 && *stride == 0)
        return fmt::format("all threads of a warp {} one element of {}", verb, array);
    if (distances.size() == 1) return fmt::format("neighbouring threads {} neighbouring elements of {}", verb, array);

    const std::size_t runs = tracing::count_lanes(sample.lanes) - distances.front().pairs;
    const std::size_t run_lanes = tracing::count_lanes(sample.lanes) / runs;
    std::string text =
        fmt::format("a warp {}s {} in {} groups of {}", verb, array, runs, count_of(run_lanes, "thread"));
    const std::int64_t pitch = distances[1].bytes + static_cast<std::int64_t>(run_lanes - 1) * *stride;
    if (distances.size() == 2 && pitch != 0) text += fmt::format(", {} bytes apart", format_grouped(std::abs(pitch)));
    return text;
}

}  // namespace

std::optional<std::int64_t> lane_stride(const AccessSample& sample) {
    const auto distances = lane_distances(sample);
    if (distances.empty() || 2 * distances.front().pairs + 1 < tracing::count_lanes(sample.lanes)) return std::nullopt;
    return distances.front().bytes;
}

bool skips_idle_lanes(const AccessSample& sample) {
    const std::size_t first = tracing::first_lane(sample.lanes);
    const LaneMask from_first = sample.lanes >> first;
    const bool has_gaps = (from_first & (from_first + 1)) != 0;
    bool is_in_order = true;
    tracing::for_each_lane(sample.lanes, [&](std::size_t lane) {
        if (std::cmp_not_equal(std::abs(sample.offsets[lane] - sample.offsets[first]), (lane - first) * sample.bytes))
            is_in_order = false;
    });
    return has_gaps && is_in_order;
}

std::string set_apart(std::string_view name) {
    const bool reads_as_a_word =
        name == "a" || name == "in" || name == "out" || name == "to" || name == "from" || name == "at";
    return reads_as_a_word ? fmt::format("'{}'", name) : std::string(name);
}

std::string pattern_text(const AccessSample& sample, std::string_view array) {
    const bool is_global = sample.space == MemorySpace::global;
    if (array.empty()) array = sample.array;
    if (array.empty()) array = is_global ? "global memory" : "shared memory";
    constexpr std::array<std::string_view, 3> verbs{"read", "write", "update"};
    std::string cost = count_of(sample.used, "sector");
    if (!is_global) cost = fmt::format("{} {}", sample.used, sample.used == 1 ? "pass" : "passes");
    if (sample.used > sample.ideal) cost += fmt::format(" where {} would do", sample.ideal);
    return fmt::format(
        "{}: {}", arrangement_text(sample, verbs.at(static_cast<std::size_t>(sample.kind)), set_apart(array)), cost);
}

std::optional<Padding> padding_that_cures(const AccessSample& sample) {
    using namespace tracing;
    constexpr std::int64_t shortest_row = 32;
    constexpr std::int64_t most_padding = 64;
    const std::int64_t start = std::ranges::min(used_offsets(sample));
    BankRule rule = BankRule::shares_words;
    if (sample.kind == AccessKind::atomic) rule = BankRule::serial;

    // The lanes step through rows either one by one, or in runs that each start a row.
    std::vector<std::int64_t> rows;
    const auto distances = lane_distances(sample);
    if (!distances.empty()) rows.push_back(std::abs(distances.front().bytes));
    if (distances.size() == 2) {
        const auto run_lanes = static_cast<std::int64_t>(count_lanes(sample.lanes) / (distances[1].pairs + 1));
        rows.push_back(std::abs(distances[1].bytes + (run_lanes - 1) * distances[0].bytes));
    }
    const std::int64_t unit = std::max(sample.bytes, bank_bytes);
    for (const std::int64_t row : rows) {
        if (row < shortest_row) continue;
        for (std::int64_t added = unit; added <= std::min(row / 2, most_padding); added += unit) {
            WarpAccess padded{.lanes = sample.lanes, .bytes = sample.bytes};
            for_each_lane(sample.lanes, [&](std::size_t lane) {
                const std::int64_t offset = sample.offsets[lane];
                padded.addresses[lane] = static_cast<Wide>(offset + (offset - start) / row * added);
            });
            if (pass_cost(padded, rule).used <= sample.ideal) return Padding{row, added};
        }
    }
    return std::nullopt;
}

bool is_one_of_neighbours(const AccessSample& sample, std::span<const AccessSample* const> others) {
    // With records larger than a cache line, a block uses so many lines that they evict each other.
    constexpr std::int64_t largest_record = 128;
    const auto stride = lane_stride(sample);
    if (sample.kind != AccessKind::load || !stride || std::cmp_less_equal(*stride, sample.bytes) ||
        *stride > largest_record)
        return false;
    std::vector<bool> is_read(static_cast<std::size_t>(*stride));
    for (const AccessSample* other : others) {
        if (other->kind != AccessKind::load || other->array != sample.array || lane_stride(*other) != stride) continue;
        const auto start = static_cast<std::size_t>(other->offsets[tracing::first_lane(other->lanes)]);
        for (std::size_t byte = 0; byte < other->bytes; ++byte) is_read[(start + byte) % is_read.size()] = true;
    }
    return 4 * std::ranges::count(is_read, true) >= 3 * *stride;
}

std::string position_text(std::string_view noun, const Dimensions& position, const Dimensions& size) {
    if (size[2] > 1) return fmt::format("{} ({}, {}, {})", noun, position[0], position[1], position[2]);
    if (size[1] > 1) return fmt::format("{} ({}, {})", noun, position[0], position[1]);
    return fmt::format("{} {}", noun, position[0]);
}

std::string sides_text(const Dimensions& size) {
    if (size[2] > 1) return fmt::format("{}x{}x{}", size[0], size[1], size[2]);
    return size[1] > 1 ? fmt::format("{}x{}", size[0], size[1]) : std::to_string(size[0]);
}

}  // namespace warpbench
