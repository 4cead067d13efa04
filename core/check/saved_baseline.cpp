#include "check/saved_baseline.hpp"

#include "check/baseline_sources.hpp"
#include "parse/pairing.hpp"
#include "results/fingerprints.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "support/shell_words.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

std::vector<SweptKernel> with_kernels(std::vector<SweptKernel> kernels, std::span<const SweptKernel> checked) {
    const std::vector<Function> names = names_of_stored(kernels);
    for (const SweptKernel& kernel : checked) {
        const auto same = std::ranges::find(names, kernel.stable_name, &Function::stable_name);
        if (same != names.end()) {
            kernels[static_cast<std::size_t>(same - names.begin())] = kernel;
        } else {
            kernels.push_back(kernel);
        }
    }
    return kernels;
}

/// A sweep's results are never overwritten, because they may hold measurements that cannot be made again.
Result<> check_holds_no_other_sweep(const SweepResults& stored, const fs::path& path) {
    if (stored.points.empty() || is_saved_baseline(stored)) return {};
    return fail(ErrorKind::bad_input, "{} holds results that are not a baseline, so choose another file name",
                path.string());
}

bool has_a_kernel_of(const SweepPoint& old, std::span<const CheckedPoint> checked) {
    const std::vector<Function> stored = names_of_stored(old.kernels);
    return std::ranges::any_of(checked, [&stored](const CheckedPoint& each) {
        return !pair_by_name(stored, each.build->kernels).pairs.empty();
    });
}

/// Renames the points that were saved before the source moved. A check would no longer find them once there are new
/// points under the present name. The points are left alone if their own source still exists, or if they have no kernel
/// in common with this one.
void adopt_moved_points(SweepResults& baseline, const fs::path& path, const fs::path& source,
                        std::span<const CheckedPoint> checked, std::vector<std::string>& notes) {
    const std::string name = source_name_in_baseline(source, path);
    const auto saved = find_saved_source(baseline, source, path);
    if (!saved || saved->name == name) return;

    const std::string& old_name = saved->name;
    const std::string& shown = old_name.empty() ? baseline.source : old_name;
    const bool shares_a_kernel = std::ranges::any_of(baseline.points, [&](const SweepPoint& old) {
        return old.source == old_name && has_a_kernel_of(old, checked);
    });
    if (!saved->is_stale || !shares_a_kernel) {
        notes.push_back(fmt::format("{} is added to the baseline as a new source, separate from {}", name, shown));
        return;
    }
    if (!old_name.empty())
        notes.push_back(fmt::format("the baseline's figures for {} now belong to {}", old_name, name));
    for (SweepPoint& old : baseline.points) {
        if (old.source == old_name) old.source = name;
    }
}

SweepSpec baseline_spec_of(std::span<const SweepPoint> points) {
    SweepSpec spec{.name = std::string(baseline_sweep_name), .axes = {{axis::toolkit}, {axis::target}}};
    for (auto& [key, values] : spec.axes) {
        for (const SweepPoint& point : points) {
            if (std::ranges::count(values, point.at.at(key)) == 0) values.push_back(point.at.at(key));
        }
        axis::sort_values(key, values);
    }
    return spec;
}

/// A build's flags can run to kilobytes for each source, so only those stay that tell its entry from the others.
std::string distinguishing_flags(const std::string& flags, const TargetEntries& entries) {
    const auto words_of = [](const std::string& text) {
        return split_shell_words(flags_without_paths(text)).value_or(std::vector<std::string>{});
    };
    std::map<std::string, std::size_t> entries_with;
    for (const EntryFlags& entry : entries.all) {
        const std::vector<std::string> words = words_of(entry.flags);
        for (const std::string& word : std::set(words.begin(), words.end())) ++entries_with[word];
    }
    std::vector<std::string> words = words_of(flags);
    std::erase_if(words, [&](const std::string& word) { return entries_with[word] == entries.all.size(); });
    return join_shell_words(words);
}

bool is_brief_baseline(const SweepResults& baseline) {
    return std::ranges::any_of(baseline.points, [](const SweepPoint& point) {
        return std::ranges::any_of(point.kernels, &SweptKernel::is_brief);
    });
}

void sort_for_review(SweepResults& baseline) {
    std::ranges::stable_sort(baseline.points, {}, [](const SweepPoint& point) {
        return std::tie(point.source, point.config, point.at.at(axis::target), point.database_entry);
    });
    for (SweepPoint& point : baseline.points) std::ranges::stable_sort(point.kernels, {}, &SweptKernel::stable_name);
}

}  // namespace

SweepPoint brief_point(const CheckedPoint& checked) {
    SweepPoint point = checked.point;
    // The hash would change with each edit of a comment.
    point.source_hash.clear();
    point.flags = flags_without_paths(point.flags);
    point.config_flags = distinguishing_flags(point.config_flags, checked.entries);
    for (SweptKernel& kernel : point.kernels) kernel = brief_kernel(kernel);
    return point;
}

void put_point(std::vector<SweepPoint>& points, SweepPoint point, const TargetEntries& entries, Coverage coverage,
               std::vector<std::string>& notes) {
    std::vector<const SweepPoint*> rivals;
    for (const SweepPoint& old : points) {
        if (old.source == point.source && old.config == point.config &&
            old.at.at(axis::target) == point.at.at(axis::target))
            rivals.push_back(&old);
    }
    const std::vector<PointOwner> owners = owners_of(rivals, entries);
    const SweepPoint* replaced = nullptr;
    std::vector<SweepPoint> gone;
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        if (owners[i] == PointOwner::entry_in_use && replaced == nullptr) replaced = rivals[i];
        // A checkout that has not been configured has no database, which does not mean that the entries are gone.
        if (owners[i] == PointOwner::gone_entry && entries.has_database) gone.push_back(*rivals[i]);
    }

    if (replaced == nullptr) {
        points.push_back(std::move(point));
    } else {
        // The point keeps its entry's number. Without that, it would belong to no entry once the database is back, and
        // no later save could drop it.
        if (!entries.has_database) point.database_entry = replaced->database_entry;
        if (coverage == Coverage::chosen_kernels) point.kernels = with_kernels(replaced->kernels, point.kernels);
        points[static_cast<std::size_t>(replaced - points.data())] = std::move(point);
    }
    for (const SweepPoint& old : gone) {
        notes.push_back("the baseline no longer has the figures of " + gone_entry_text(old));
        std::erase(points, old);
    }
}

Result<> update_baseline(const fs::path& path, const std::function<void(SweepResults&)>& edit) {
    return update_results_file(path, [&](StoredResults& stored) -> Result<> {
        SweepResults& baseline = stored.sweep;
        WB_CHECK(check_holds_no_other_sweep(baseline, path));
        edit(baseline);
        if (is_brief_baseline(baseline)) sort_for_review(baseline);
        baseline.spec = baseline_spec_of(baseline.points);
        baseline.is_complete = true;
        return {};
    });
}

SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build) {
    const std::string& config = request.choices().config;
    return {.at = {{axis::toolkit, toolkit.version}, {axis::target, build.config.target.name()}},
            .flags = flags_text(request.choices().overrides),
            .config = config,
            .source_hash = source_hash(build.snapshot, build.user_headers),
            .config_flags = config_flags_text(request.project(), config),
            .database_entry = entries_of(request).in_use};
}

Result<> try_saving_baseline(const fs::path& path) {
    if (to_lower(path.extension().string()) != ".json")
        return fail(ErrorKind::bad_input, "the file name must end in .json, but is {}", path.string());
    return try_results_update(
        path, [&path](const StoredResults& stored) { return check_holds_no_other_sweep(stored.sweep, path); });
}

Result<std::vector<std::string>> save_baseline(const fs::path& path, const fs::path& source,
                                               std::span<const CheckedPoint> checked, Coverage coverage) {
    std::vector<std::string> notes;
    WB_CHECK(update_baseline(path, [&](SweepResults& baseline) {
        if (baseline.source.empty()) baseline.source = source.filename().string();
        adopt_moved_points(baseline, path, source, checked, notes);
        const bool is_brief = is_brief_baseline(baseline);
        for (const CheckedPoint& each : checked) {
            SweepPoint point = is_brief ? brief_point(each) : each.point;
            point.source = source_name_in_baseline(source, path);
            put_point(baseline.points, std::move(point), each.entries, coverage, notes);
        }
    }));
    return notes;
}

}  // namespace warpbench
