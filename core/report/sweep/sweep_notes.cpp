#include "report/sweep_notes.hpp"

#include "support/text.hpp"

#include <functional>
#include <set>

namespace warpbench {
namespace {

using Rows = std::vector<const SweepRow*>;

constexpr double level_within = 0.02;

void add_once(std::vector<std::string>& texts, const std::string& text) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

std::set<std::string> varying_keys(std::span<const SweepRow* const> rows) {
    std::set<std::string> keys;
    for (const SweepRow* row : rows) {
        for (const auto& [one, other] : {std::pair(row, rows.front()), std::pair(rows.front(), row)}) {
            for (const auto& [key, value] : one->at) {
                if (value != other->value(key)) keys.insert(key);
            }
        }
    }
    return keys;
}

/// "With -G, a and b": what the group shares that other rows do not, and then what tells its members apart.
std::string names_of(const Rows& group, const std::set<std::string>& vary_in_all) {
    const auto vary_in_group = varying_keys(group);
    const auto labels = [&](const SweepRow& row, bool within) {
        std::vector<std::string> parts;
        for (const auto& [key, value] : row.at) {
            if (key != axis::gpu && vary_in_all.contains(key) && vary_in_group.contains(key) == within)
                parts.push_back(axis::label(key, value));
        }
        return join(parts, " ");
    };
    std::vector<std::string> names;
    for (const SweepRow* row : group) names.push_back(labels(*row, true));
    const std::string shared = labels(*group.front(), false);
    return (shared.empty() ? "" : "With " + shared + ", ") + join_with_and(names);
}

/// Machine code is compared where it is known. Of what the driver compiled, only the PTX is.
void add_level_notes(std::span<const SweepRow* const> rows, std::vector<std::string>& notes) {
    std::map<std::array<std::string, 3>, Rows> by_ptx;
    std::map<std::array<std::string, 3>, Rows> by_code;
    for (const SweepRow* row : rows) {
        if (row->time() == nullptr || row->kernel == nullptr) continue;
        by_ptx[{row->point->gpu_name, row->time()->shape + row->value(version_key), row->kernel->ptx_hash}].push_back(
            row);
        if (!row->is_driver_compiled())
            by_code[{row->point->gpu_name, row->time()->shape + row->value(version_key), row->kernel->code_hash}]
                .push_back(row);
    }
    const auto are_level = [](const Rows& group) {
        const auto [low, high] =
            std::ranges::minmax(group, {}, [](const SweepRow* row) { return row->time()->summary.median; });
        return group.size() > 1 && high->time()->summary.median <= (1 + level_within) * low->time()->summary.median;
    };
    const auto varying = varying_keys(rows);
    for (const auto& [key, group] : by_code) {
        if (!key[2].empty() && are_level(group))
            add_once(notes, names_of(group, varying) + " are level because their machine code is the same.");
    }
    for (auto& [key, group] : by_ptx) {
        if (!are_level(group)) std::erase_if(group, std::not_fn(&SweepRow::is_driver_compiled));
        if (std::ranges::any_of(group, &SweepRow::is_driver_compiled) && are_level(group)) {
            add_once(notes, fmt::format("{} are level because the same code ran: one PTX, compiled for {}.",
                                        names_of(group, varying), group.front()->time()->executed_target.name()));
        }
    }
}

}  // namespace

std::vector<std::string> sweep_notes(std::span<const SweepRow* const> rows, bool about_times) {
    std::vector<std::string> notes;
    const auto any = [rows](auto holds) {
        return std::ranges::any_of(rows, [&](const SweepRow* row) { return holds(*row); });
    };
    if (any([](const SweepRow& row) { return row.at.contains(version_key); }))
        notes.emplace_back("These results come from differing sources, flags or launches, which are kept apart.");
    if (any([](const SweepRow& row) { return row.is_driver_compiled(); })) {
        notes.emplace_back(
            about_times
                ? "Driver-compiled points did not run their own target's code: the driver compiled their PTX for the "
                  "GPU."
                : "The static figures are of each target's own code, and not of what the driver compiled for the GPU.");
    }
    if (!about_times) return notes;
    add_level_notes(rows, notes);
    if (any([](const SweepRow& row) { return row.time() != nullptr && row.time()->is_in_doubt(); }))
        notes.emplace_back(
            "Some points (\u2260) leave outputs unwritten or give others than the first, so their times may be no "
            "gain.");
    return notes;
}

std::string recorded_on_text(const SweepResults& results) {
    std::vector<std::string> places;
    for (const SweepPoint& point : results.points) {
        if (point.time) add_once(places, fmt::format("{} ({})", point.time->gpu.name, before(point.time->date, "T")));
    }
    return join_with_and(places);
}

}  // namespace warpbench
