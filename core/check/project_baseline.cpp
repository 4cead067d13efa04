#include "check/project_baseline.hpp"

#include "check/baseline_sources.hpp"
#include "check/source_check.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the name that a baseline gives to the project's top, which is empty if the baseline lies there.
fs::path name_of_root(const fs::path& root, const fs::path& baseline_file) {
    return fs::path(source_name_in_baseline(root / "source.cu", baseline_file)).parent_path();
}

std::string stored_name(const fs::path& root_name, const std::string& name) {
    return (root_name / name).lexically_normal();
}

std::string name_from_root(const fs::path& root_name, const std::string& stored) {
    // Both paths may start with `..`, which `lexically_relative` cannot follow above the root. So they are put under a
    // made-up folder that is deep enough.
    fs::path anchor = "/";
    for (const fs::path& part : root_name / stored) {
        if (part == "..") anchor /= "_";
    }
    return (anchor / stored).lexically_normal().lexically_relative((anchor / root_name / "").lexically_normal());
}

struct SavedRoot {
    fs::path name;
    bool is_another_folder = false;  ///< The sources that were saved under that name are still there.
};

/// Finds the name under which the project's top folder was saved. It is the present name if any source was saved under
/// that, and otherwise the name that fits the most sources.
SavedRoot saved_root_of(const SweepResults& baseline, const fs::path& present, const SourcesOfProject& sources) {
    std::map<std::string, std::set<std::string>> votes;
    for (const SweepPoint& point : baseline.points) {
        const std::string& stored = point.source;
        if (sources.names.contains(name_from_root(present, stored))) return {present};
        if (sources.names.contains(stored)) votes[""].insert(stored);
        for (auto slash = stored.find('/'); slash != std::string::npos; slash = stored.find('/', slash + 1)) {
            if (sources.names.contains(stored.substr(slash + 1))) votes[stored.substr(0, slash)].insert(stored);
        }
    }
    if (votes.empty()) return {present};
    const auto& [name, voters] =
        *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second.size(); });
    const auto place_of = [&](const std::string& stored) {
        return absolute_path(sources.root / name_from_root(present, stored));
    };
    if (std::ranges::none_of(voters, is_file, place_of)) return {name};

    // The saved files still exist. Their folder is a second checkout only if it has most of this project's sources and
    // is not in or above this project, where some names may match by chance.
    const fs::path folder = place_of(name.empty() ? "." : name);
    const bool is_nested = lies_within(sources.root, folder) || lies_within(folder, sources.root);
    if (is_nested || 2 * voters.size() <= sources.names.size()) return {present};
    return {name, true};
}

/// Whether a point was saved for a source of this project that has since been deleted or excluded.
bool is_of_a_gone_source(const SweepPoint& point, const std::string& name, const SourcesOfProject& sources) {
    if (point.source.empty() || name.starts_with("../") || sources.names.contains(name)) return false;
    // A baseline may also hold a library that was checked by itself.
    const bool was_a_source =
        fs::path(name).extension() == ".cu" || std::ranges::any_of(point.kernels, &SweptKernel::is_brief);
    return was_a_source && (!is_file(sources.root / name) || sources.is_excluded_by_settings(name));
}

bool has_no_kernels(const SweepPoint& point) {
    return point.kernels.empty();
}

}  // namespace

ProjectBaseline::ProjectBaseline(SweepResults stored, const fs::path& baseline_file, SourcesOfProject sources)
    : sources_(std::move(sources)), targets_(targets_in_baseline(stored)) {
    const fs::path present = name_of_root(sources_.root, baseline_file);
    const SavedRoot saved = saved_root_of(stored, present, sources_);
    if (saved.name != present && (saved.is_another_folder || !saved.name.empty())) {
        const auto shown = [](const fs::path& folder) { return folder.empty() ? "." : folder.string(); };
        note_ = fmt::format("the baseline was saved for the folder {}, but the folder being checked is {}",
                            shown(saved.name), shown(present));
    }
    for (SweepPoint& point : stored.points) {
        const std::string name = name_from_root(saved.name, point.source);
        if (is_of_a_gone_source(point, name, sources_) && !points_.contains(name)) gone_.push_back(name);
        points_[name].push_back(std::move(point));
    }
}

bool ProjectBaseline::lists_as_left_out(const std::string& name) const {
    const auto found = points_.find(name);
    return found != points_.end() && std::ranges::all_of(found->second, has_no_kernels);
}

SweepResults ProjectBaseline::points_of(const std::string& name) const {
    if (!points_.contains(name) || lists_as_left_out(name)) return {};
    return {.points = points_.at(name)};
}

std::optional<ProjectBaseline::MovedKernels> ProjectBaseline::moved_into(const std::string& name,
                                                                         const Build& build) const {
    std::set<std::string_view> wanted;
    for (const Function& kernel : build.kernels) wanted.insert(kernel.stable_name);
    const auto is_wanted = [&wanted](const SweptKernel& kernel) { return wanted.contains(kernel.stable_name); };

    // Several sources may have a static kernel of one name, so the likeliest one gives its kernels first.
    std::multimap<std::pair<std::ptrdiff_t, bool>, const SweepPoint*, std::greater<>> by_likeness;
    for (const std::string& gone : gone_) {
        for (const SweepPoint& point : points_.at(gone)) {
            const auto shared = std::ranges::count_if(point.kernels, is_wanted);
            if (shared == 0 || point.at.at(axis::target) != build.config.target.name()) continue;
            by_likeness.insert({{shared, fs::path(gone).filename() == fs::path(name).filename()}, &point});
        }
    }

    std::optional<MovedKernels> moved;
    for (const auto& [likeness, point] : by_likeness) {
        for (const SweptKernel& kernel : point->kernels) {
            if (wanted.erase(kernel.stable_name) == 0) continue;
            if (!moved) {
                moved = MovedKernels{*point, {}};
                moved->point.kernels.clear();
            }
            moved->point.kernels.push_back(kernel);
            moved->taken.insert(&kernel);
        }
    }
    return moved;
}

std::vector<Unchecked> ProjectBaseline::gone_kernels(const std::set<const SweptKernel*>& moved,
                                                     std::span<const Target> chosen_targets) const {
    std::vector<Unchecked> gone;
    for (const std::string& name : gone_) {
        if (!sources_.is_taken_by_filters(name)) continue;
        for (const SweepPoint& point : points_.at(name)) {
            const std::string& target = point.at.at(axis::target);
            if (!chosen_targets.empty() && std::ranges::count(chosen_targets, target, &Target::name) == 0) continue;
            const std::vector<Function> names = names_of_stored(point.kernels);
            for (std::size_t i = 0; i < names.size(); ++i) {
                if (moved.contains(&point.kernels[i])) continue;
                gone.push_back({.kind = Unchecked::Kind::gone_kernel,
                                .target = target,
                                .message = fmt::format("{} is in the baseline for {}, but its file is gone",
                                                       names[i].label, target),
                                .stable_name = names[i].stable_name,
                                .source = name});
            }
        }
    }
    return gone;
}

Result<std::vector<std::string>> save_project_baseline(const fs::path& path, const SourcesOfProject& sources,
                                                       const std::map<std::string, std::vector<CheckedPoint>>& checked,
                                                       Coverage coverage) {
    std::vector<std::string> notes;
    WB_CHECK(update_baseline(path, [&](SweepResults& baseline) {
        if (baseline.source.empty()) baseline.source = std::string(".");
        const fs::path present = name_of_root(sources.root, path);
        const SavedRoot saved = saved_root_of(baseline, present, sources);
        const bool has_moved = saved.name != present && !saved.is_another_folder;

        std::map<std::string, std::vector<SweepPoint>> by_source;
        for (SweepPoint& point : baseline.points) {
            if (has_moved) point.source = stored_name(present, name_from_root(saved.name, point.source));
            const std::string name = name_from_root(present, point.source);
            const bool is_gone = is_of_a_gone_source(point, name, sources) && sources.is_taken_by_filters(name);
            if (!is_gone || coverage != Coverage::all_kernels) by_source[point.source].push_back(std::move(point));
        }
        Coordinates place{{axis::toolkit, ""}, {axis::target, Target().name()}};
        for (const auto& [name, points] : checked) {
            const std::string source = stored_name(present, name);
            for (const CheckedPoint& each : points) {
                SweepPoint point = brief_point(each);
                point.source = source;
                put_point(by_source[source], std::move(point), each.entries, coverage, notes);
            }
            std::erase_if(by_source[source], has_no_kernels);
            if (!points.empty()) place = points.front().point.at;
        }
        for (const std::string& name : sources.without_entry) {
            const std::string source = stored_name(present, name);
            if (!by_source[source].empty()) continue;
            by_source[source].push_back({.at = place,
                                         .status = PointStatus::unsupported,
                                         .reason = "the compile database has no entry for it",
                                         .source = source});
        }
        baseline.points.clear();
        for (auto& [source, points] : by_source) std::ranges::move(points, std::back_inserter(baseline.points));
    }));
    return notes;
}

}  // namespace warpbench
