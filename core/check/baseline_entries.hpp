#pragma once

#include "check/check.hpp"
#include "request/resolve.hpp"

/// A compile database may have several entries for one source and target, and a baseline keeps a point for each. An
/// entry has no name, its flags get edited and its number shifts, so each point goes to the entry that is most like it.
namespace warpbench {

struct EntryFlags {
    std::size_t number = 0;  ///< as `SweepPoint::database_entry` has it
    std::string flags{};     ///< as `SweepPoint::config_flags` has them
};

/// The ways in which a source may be built for one target. Without a database there is one.
struct TargetEntries {
    std::vector<EntryFlags> all{};
    std::size_t in_use = 0;  ///< The number of the entry that the request builds.
    bool has_database = false;
};

TargetEntries entries_of(const Request& request);

enum class PointOwner : std::uint8_t {
    entry_in_use,
    other_entry,
    gone_entry,
    nobody,  ///< The point matches no entry and was not saved for one, or it does not state its flags.
};

/// Returns the owner of each point. The points must all be of one source, target and config.
std::vector<PointOwner> owners_of(std::span<const SweepPoint* const> points, const TargetEntries& entries);

/// Describes a point that `owners_of` gives to a gone entry.
std::string gone_entry_text(const SweepPoint& point);

/// Keeps in one source's baseline only the points for the request's target that belong to its entry or to none. The
/// points of entries that are gone are added to `unchecked`. Fails if the target had points and none is left.
Result<> keep_points_of_entry(SweepResults& baseline, const Request& request, std::vector<Unchecked>& unchecked);

struct UnbuiltEntry {
    std::size_t number = 0;
    std::string distinction;
    Target target;
};

/// Returns the database entries that are for the requests' targets, but that none of the requests builds.
std::vector<UnbuiltEntry> unbuilt_entries(std::span<const Request> requests);
void count_unbuilt_entries(std::span<const Request> requests, std::vector<Unchecked>& unchecked);

}  // namespace warpbench
