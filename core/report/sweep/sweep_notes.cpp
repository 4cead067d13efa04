#include "report/sweep/sweep_notes.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

namespace warpbench {
namespace {

using RowGroup = std::vector<const SweepRow*>;

/// What ran: the GPU, the launch with its version, and the hash of the code.
using RunKey = std::array<std::string, 3>;

constexpr double same_time_tolerance = 0.02;

void add_differing_keys(const SweepRow& row, const SweepRow& other, std::set<std::string>& keys) {
    for (const auto& [key, value] : row.at) {
        if (value != other.value(key)) keys.insert(key);
    }
}

std::set<std::string> varying_keys(std::span<const SweepRow* const> rows) {
    std::set<std::string> keys;
    for (const SweepRow* row : rows) {
        // Either row may have a key that the other lacks.
        add_differing_keys(*row, *rows.front(), keys);
        add_differing_keys(*rows.front(), *row, keys);
    }
    return keys;
}

/// Labels a row by its values on the axes in `keys`. The GPU is left out.
std::string labels_on(const SweepRow& row, const std::set<std::string>& keys) {
    std::vector<std::string> parts;
    for (const auto& [key, value] : row.at) {
        if (key != axis::gpu && keys.contains(key)) parts.push_back(axis::label(key, value));
    }
    return join(parts, " ");
}

/// "With -G, a and b": what the group shares that other rows do not, and then what tells its members apart.
std::string names_of(const RowGroup& group, const std::set<std::string>& vary_in_all) {
    const auto vary_in_group = varying_keys(group);
    std::set<std::string> telling_keys;
    std::set<std::string> shared_keys;
    for (const auto& key : vary_in_all) {
        if (vary_in_group.contains(key)) {
            telling_keys.insert(key);
        } else {
            shared_keys.insert(key);
        }
    }
    std::vector<std::string> names;
    for (const SweepRow* row : group) names.push_back(labels_on(*row, telling_keys));
    const std::string shared = labels_on(*group.front(), shared_keys);
    return (shared.empty() ? "" : "With " + shared + ", ") + join_with_and(names);
}

bool take_the_same_time(const RowGroup& group) {
    if (group.size() < 2) return false;
    const auto [low, high] =
        std::ranges::minmax(group, {}, [](const SweepRow* row) { return row->time()->summary.median; });
    return high->time()->summary.median <= (1 + same_time_tolerance) * low->time()->summary.median;
}

RunKey run_key(const SweepRow& row, const std::string& hash) {
    return {row.point->gpu_name, row.time()->shape + row.value(version_key), hash};
}

/// Returns nothing if the machine code that ran is not known, as when the driver compiled it.
std::optional<RunKey> machine_code_key(const SweepRow& row) {
    if (row.time() == nullptr || row.kernel == nullptr) return std::nullopt;
    if (row.is_driver_compiled() || row.kernel->code_hash.empty()) return std::nullopt;
    return run_key(row, row.kernel->code_hash);
}

/// Explains times that are equal because the same code ran. Rows are grouped by their machine code, and also by their
/// PTX, because the machine code that the driver compiled is not known.
void add_same_time_notes(std::span<const SweepRow* const> rows, std::vector<std::string>& notes) {
    std::map<RunKey, RowGroup> by_ptx;
    std::map<RunKey, RowGroup> by_code;
    for (const SweepRow* row : rows) {
        if (row->time() == nullptr || row->kernel == nullptr) continue;
        if (!row->kernel->ptx_hash.empty()) by_ptx[run_key(*row, row->kernel->ptx_hash)].push_back(row);
        if (const auto key = machine_code_key(*row)) by_code[*key].push_back(row);
    }
    const auto varying = varying_keys(rows);
    for (const auto& [key, group] : by_code) {
        if (take_the_same_time(group))
            add_once(notes, names_of(group, varying) + " take the same time because their machine code is the same.");
    }
    for (auto& [key, group] : by_ptx) {
        // A row that ran its own cubin may differ in time, while the driver-compiled rows still agree.
        if (!take_the_same_time(group)) std::erase_if(group, std::not_fn(&SweepRow::is_driver_compiled));
        if (std::ranges::any_of(group, &SweepRow::is_driver_compiled) && take_the_same_time(group)) {
            add_once(notes,
                     fmt::format("{} take the same time because the same code ran: the same PTX, compiled for {}.",
                                 names_of(group, varying), group.front()->time()->executed_target.name()));
        }
    }
}

}  // namespace

bool differ_only_by_chance(const SweepRow& row, const SweepRow& other) {
    const auto key = machine_code_key(row);
    return key && key == machine_code_key(other) && take_the_same_time({&row, &other});
}

std::string untraced_note(std::span<const SweepRow* const> rows) {
    const auto untraced = std::ranges::find_if(
        rows, [](const SweepRow* row) { return row->point->is_ok() && !row->point->reason.empty(); });
    if (untraced == rows.end()) return "";
    return "Some points could not be traced, and so were not checked for races and overruns: " +
           (*untraced)->point->reason;
}

std::vector<std::string> sweep_notes(std::span<const SweepRow* const> rows, bool about_times) {
    std::vector<std::string> notes;
    if (std::ranges::any_of(rows, [](const SweepRow* row) { return row->at.contains(version_key); }))
        notes.emplace_back(
            "These results come from different sources, flags or launches, so they are shown separately.");
    if (std::ranges::any_of(rows, &SweepRow::is_driver_compiled)) {
        notes.emplace_back(
            about_times
                ? "Driver-compiled points did not run their own target's code: the driver compiled their PTX for the "
                  "GPU."
                : "The compiler's figures describe each target's own code, and not the code that the driver compiled "
                  "for the GPU.");
    }
    if (std::string note = untraced_note(rows); !note.empty()) notes.push_back(std::move(note));
    if (!about_times) return notes;
    add_same_time_notes(rows, notes);
    const auto is_marked = [&rows](std::string_view mark) {
        return std::ranges::any_of(rows, [mark](const SweepRow* row) { return doubt_mark(*row) == mark; });
    };
    if (is_marked(differing_mark)) {
        notes.push_back(
            fmt::format("Some points ({}) leave outputs unwritten or give different outputs from the first point, so "
                        "their times may mislead.",
                        differing_mark));
    }
    if (is_marked(unchecked_mark)) {
        notes.push_back(
            fmt::format("Some points ({}) are unchecked: their outputs cannot be compared with the first point's, so "
                        "their times may mislead.",
                        unchecked_mark));
    }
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
