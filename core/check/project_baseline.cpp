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
    // Both may start with `..`, which `lexically_relative` can follow only from a folder that is deep enough.
    fs::path anchor = "/";
    for (const fs::path& part : root_name / stored) {
        if (part == "..") anchor /= "_";
    }
    return (anchor / stored).lexically_normal().lexically_relative((anchor / root_name / "").lexically_normal());
}

/// Returns the name under which the top was saved: its present one, or else the one that most sources were saved under.
fs::path saved_name_of_root(const SweepResults& baseline, const fs::path& present, const SourcesOfProject& sources) {
    std::map<std::string, std::size_t> votes;
    for (const SweepPoint& point : baseline.points) {
        const std::string& stored = point.source;
        if (sources.names.contains(name_from_root(present, stored))) return present;
        if (sources.names.contains(stored)) ++votes[""];
        for (auto slash = stored.find('/'); slash != std::string::npos; slash = stored.find('/', slash + 1)) {
            if (sources.names.contains(stored.substr(slash + 1))) ++votes[stored.substr(0, slash)];
        }
    }
    if (votes.empty()) return present;
    return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

/// Whether a point was saved for this project, which no longer has its source. A file that was checked by itself, such
/// as a library, was never one of the sources, and counts only once it is deleted.
bool is_of_a_gone_source(const SweepPoint& point, const std::string& name, const SourcesOfProject& sources) {
    if (point.source.empty() || name.starts_with("../") || sources.names.contains(name)) return false;
    const bool is_brief = std::ranges::any_of(point.kernels, &SweptKernel::is_brief);
    const bool is_a_source = fs::path(name).extension() == ".cu";
    return is_file(sources.root / name) ? is_brief && is_a_source : is_brief || is_a_source;
}

}  // namespace

ProjectBaseline::ProjectBaseline(SweepResults stored, const fs::path& baseline_file, SourcesOfProject sources)
    : sources_(std::move(sources)), targets_(targets_in_baseline(stored)) {
    const fs::path present = name_of_root(sources_.root, baseline_file);
    const fs::path saved = saved_name_of_root(stored, present, sources_);
    if (saved != present && !saved.empty()) {
        note_ = fmt::format("the baseline was saved for the folder {}, and this is {}", saved.string(),
                            present.empty() ? "." : present.string());
    }
    for (SweepPoint& point : stored.points) {
        const std::string name = name_from_root(saved, point.source);
        if (is_of_a_gone_source(point, name, sources_) && !points_.contains(name)) gone_.push_back(name);
        points_[name].push_back(std::move(point));
    }
}

SweepResults ProjectBaseline::points_of(const std::string& name) const {
    const auto found = points_.find(name);
    return found == points_.end() ? SweepResults{} : SweepResults{.points = found->second};
}

std::optional<ProjectBaseline::MovedKernels> ProjectBaseline::moved_into(const std::string& name,
                                                                         const Build& build) const {
    std::set<std::string_view> wanted;
    for (const Function& kernel : build.kernels) wanted.insert(kernel.stable_name);
    const auto is_wanted = [&wanted](const SweptKernel& kernel) { return wanted.contains(kernel.stable_name); };

    std::vector<const SweepPoint*> points;
    for (const std::string& gone : gone_) {
        for (const SweepPoint& point : points_.at(gone)) {
            if (point.at.at(axis::target) == build.config.target.name()) points.push_back(&point);
        }
    }
    // Several sources may have a static kernel of one name, so the likeliest one gives its kernels first.
    std::ranges::stable_sort(points, std::greater{}, [&](const SweepPoint* point) {
        return std::pair(std::ranges::count_if(point->kernels, is_wanted),
                         fs::path(point->source).filename() == fs::path(name).filename());
    });

    std::optional<MovedKernels> moved;
    for (const SweepPoint* point : points) {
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
                                .message = fmt::format("{} is in the baseline for {}, and is gone with its file",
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
        const fs::path saved = saved_name_of_root(baseline, present, sources);
        // A folder that is still there is another project, which shares the baseline.
        const bool has_moved = saved != present && (saved.empty() || !is_folder(path.parent_path() / saved));

        std::map<std::string, std::vector<SweepPoint>> by_source;
        for (SweepPoint& point : baseline.points) {
            if (has_moved) point.source = stored_name(present, name_from_root(saved, point.source));
            const std::string name = name_from_root(present, point.source);
            const bool is_gone = is_of_a_gone_source(point, name, sources) && sources.is_taken_by_filters(name);
            if (!is_gone || coverage != Coverage::all_kernels) by_source[point.source].push_back(std::move(point));
        }
        for (const auto& [name, points] : checked) {
            const std::string source = stored_name(present, name);
            for (const CheckedPoint& each : points) {
                SweepPoint point = brief_point(each.point);
                point.source = source;
                put_point(by_source[source], std::move(point), each.entries, coverage, notes);
            }
            std::erase_if(by_source[source], [](const SweepPoint& point) { return point.kernels.empty(); });
        }
        baseline.points.clear();
        for (auto& [source, points] : by_source) std::ranges::move(points, std::back_inserter(baseline.points));
    }));
    return notes;
}

}  // namespace warpbench
