#include "check/baseline_entries.hpp"

#include "results/fingerprints.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

namespace warpbench {
namespace {

bool entry_serves(const DatabaseEntry& entry, Target target) {
    return entry.targets.empty() || std::ranges::count(entry.targets, target) > 0;
}

/// Returns each flag, and also its parts, some of which outlast a new value or a move to another checkout.
std::set<std::string> flag_pieces(const std::string& flags) {
    std::set<std::string> pieces;
    for (const std::string& text : {flags, replace_all(replace_all(flags, "/", " "), "=", " ")}) {
        for (const auto piece : std::views::split(text, ' ')) pieces.emplace(piece.begin(), piece.end());
    }
    pieces.erase("");
    return pieces;
}

/// The greater this is, the likelier it is that the point was built from the entry.
auto entry_likeness(const SweepPoint& point, const EntryFlags& entry) {
    const std::set<std::string> pieces = flag_pieces(entry.flags);
    const auto shared = std::ranges::count_if(flag_pieces(point.config_flags),
                                              [&pieces](const std::string& piece) { return pieces.contains(piece); });
    return std::tuple(shared, point.config_flags == entry.flags, point.database_entry == entry.number);
}

}  // namespace

TargetEntries entries_of(const Request& request) {
    const Project& project = request.project();
    const std::vector<DatabaseEntry>& entries = project.imported.entries;
    const std::string& config = request.choices().config;
    if (entries.size() < 2) return {{{0, config_flags_text(project, config)}}, 0, !entries.empty()};

    const auto serves = [&request](const DatabaseEntry& entry) { return entry_serves(entry, request.config().target); };
    // A target that has no entry may borrow any.
    const bool borrows = std::ranges::none_of(entries, serves);
    TargetEntries found{.in_use = project.imported.in_use + 1, .has_database = true};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (!borrows && !serves(entries[i]) && i != project.imported.in_use) continue;
        const ConfigSpec merged = project.config(config, entries[i]).value_or(ConfigSpec{});
        found.all.push_back({i + 1, flags_text(merged, project.path.parent_path())});
    }
    return found;
}

std::vector<PointOwner> owners_of(std::span<const SweepPoint* const> points, const TargetEntries& entries) {
    // A sweep may have many points that were built from one entry.
    using Origin = std::pair<std::string, std::size_t>;
    const auto origin_of = [](const SweepPoint* point) { return Origin(point->config_flags, point->database_entry); };
    struct Candidate {
        decltype(entry_likeness({}, {})) likeness;
        Origin origin;
        std::size_t entry = 0;
    };
    std::vector<Candidate> candidates;
    std::set<Origin> seen;
    for (const SweepPoint* point : points) {
        if (!point->states_its_flags || !seen.insert(origin_of(point)).second) continue;
        for (const EntryFlags& entry : entries.all)
            candidates.push_back({entry_likeness(*point, entry), origin_of(point), entry.number});
    }
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::likeness);

    std::map<Origin, PointOwner> paired;
    std::set<std::size_t> taken;
    for (const Candidate& each : candidates) {
        if (paired.contains(each.origin) || taken.contains(each.entry)) continue;
        taken.insert(each.entry);
        paired[each.origin] = each.entry == entries.in_use ? PointOwner::entry_in_use : PointOwner::other_entry;
    }
    std::vector<PointOwner> owners;
    owners.reserve(points.size());
    for (const SweepPoint* point : points) {
        const PointOwner left_over = point->database_entry > 0 ? PointOwner::gone_entry : PointOwner::nobody;
        const auto found = paired.find(origin_of(point));
        owners.push_back(found != paired.end() ? found->second : left_over);
    }
    return owners;
}

std::string gone_entry_text(const SweepPoint& point) {
    return fmt::format("a compile database entry for {} that no longer exists ({})", point.at.at(axis::target),
                       printable(point.config_flags));
}

Result<> keep_points_of_entry(SweepResults& baseline, const Request& request, std::vector<Unchecked>& unchecked) {
    const std::string target = request.config().target.name();
    const TargetEntries entries = entries_of(request);
    std::map<std::string, std::vector<const SweepPoint*>> by_config;
    for (const SweepPoint& point : baseline.points) {
        if (point.at.at(axis::target) == target) by_config[point.config].push_back(&point);
    }
    std::vector<SweepPoint> kept;
    for (const auto& [config, points] : by_config) {
        const std::vector<PointOwner> owners = owners_of(points, entries);
        const bool counts_gone = config == request.choices().config && request.choices().database_entry == 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (owners[i] == PointOwner::entry_in_use || owners[i] == PointOwner::nobody) kept.push_back(*points[i]);
            if (owners[i] == PointOwner::gone_entry && counts_gone) {
                unchecked.push_back(
                    {Unchecked::Kind::database_entry, target, "the baseline has " + gone_entry_text(*points[i])});
            }
        }
    }
    baseline.points = std::move(kept);
    if (baseline.points.empty() && !by_config.empty()) {
        return fail(ErrorKind::bad_input,
                    "the baseline has no kernels of database entry {} for {}, only those of other entries. To add "
                    "them, run check with --save-baseline and without --baseline",
                    entries.in_use, target);
    }
    return {};
}

std::vector<UnbuiltEntry> unbuilt_entries(std::span<const Request> requests) {
    std::vector<UnbuiltEntry> unbuilt;
    std::set<std::size_t> built;
    for (const Request& request : requests) built.insert(request.project().imported.in_use);
    for (const Request& request : requests) {
        const ImportedConfig& imported = request.project().imported;
        const Target target = request.config().target;
        for (std::size_t i = 0; i < imported.entries.size(); ++i) {
            const DatabaseEntry& entry = imported.entries[i];
            const bool is_for_target = entry_serves(entry, target) || entry.targets == imported.entry_in_use().targets;
            // An entry that names no target is covered by a build for any.
            const bool is_built = entry.targets.empty() ? built.contains(i) : i == imported.in_use;
            if (is_for_target && !is_built) unbuilt.push_back({i + 1, entry.distinction, target});
        }
    }
    return unbuilt;
}

void count_unbuilt_entries(std::span<const Request> requests, std::vector<Unchecked>& unchecked) {
    for (const auto& [number, distinction, target] : unbuilt_entries(requests)) {
        unchecked.push_back(
            {Unchecked::Kind::database_entry, target.name(),
             fmt::format("database entry {0} ({1}) was not checked for {2}. Check it with --database-entry {0}", number,
                         printable(distinction), target.name())});
    }
}

}  // namespace warpbench
