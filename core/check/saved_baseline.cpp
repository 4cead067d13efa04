#include "check/saved_baseline.hpp"

#include "check/baseline_sources.hpp"
#include "parse/pairing.hpp"
#include "results/fingerprints.hpp"
#include "results/results_update.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::vector<SweptKernel> with_kernel(std::vector<SweptKernel> kernels, const SweptKernel& kernel) {
    const std::vector<Function> names = names_of_stored(kernels);
    const auto same = std::ranges::find(names, kernel.stable_name, &Function::stable_name);
    if (same != names.end()) {
        kernels[static_cast<std::size_t>(same - names.begin())] = kernel;
    } else {
        kernels.push_back(kernel);
    }
    return kernels;
}

/// Another sweep may hold what cannot be made again.
Result<> check_holds_no_other_sweep(const SweepResults& stored, const fs::path& path) {
    if (stored.points.empty() || is_saved_baseline(stored)) return {};
    return fail(ErrorKind::bad_input, "{} holds other results, so choose another name", path.string());
}

bool share_a_kernel(const SweepPoint& a, const SweepPoint& b) {
    return !pair_by_name(names_of_stored(a.kernels), names_of_stored(b.kernels)).pairs.empty();
}

/// An old baseline gives only its source's file name, which another source may have too. Its points are taken for
/// those of `source` only if the baseline has no other file of that name beside it, and they have a kernel in common.
bool owns_unnamed_points(const SweepResults& baseline, const fs::path& path, const fs::path& source,
                         const SweepPoint& checked) {
    if (source.filename() != baseline.source) return false;
    const fs::path beside = real_path(path).parent_path() / baseline.source;
    if (is_file(beside) && real_path(beside) != real_path(source)) return false;
    return std::ranges::any_of(baseline.points, [&checked](const SweepPoint& old) {
        return old.source.empty() && share_a_kernel(old, checked);
    });
}

void put_point(std::vector<SweepPoint>& points, SweepPoint point, Coverage coverage) {
    const auto old = std::ranges::find_if(points, [&point](const SweepPoint& each) {
        return each.source == point.source && each.config == point.config &&
               each.at.at(axis::target) == point.at.at(axis::target);
    });
    if (old == points.end()) {
        points.push_back(std::move(point));
        return;
    }
    if (coverage == Coverage::one_kernel) point.kernels = with_kernel(old->kernels, point.kernels.front());
    *old = std::move(point);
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

}  // namespace

SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build) {
    const std::string& config = request.choices().config;
    return {.at = {{axis::toolkit, toolkit.version}, {axis::target, build.config.target.name()}},
            .flags = flags_text(request.choices().overrides),
            .config = config,
            .source_hash = source_hash(build.snapshot, build.user_headers),
            .config_flags = config_flags_text(request.project(), config)};
}

Result<> try_saving_baseline(const fs::path& path) {
    if (to_lower(path.extension().string()) != ".json")
        return fail(ErrorKind::bad_input, "it takes a name that ends in .json, unlike {}", path.string());
    return try_results_update(
        path, [&path](const StoredResults& stored) { return check_holds_no_other_sweep(stored.sweep, path); });
}

Result<> save_baseline(const fs::path& path, const fs::path& source, std::span<const SweepPoint> checked,
                       Coverage coverage) {
    const std::string name = source_name_in_baseline(source, path);
    return update_results_file(path, [&](StoredResults& stored) -> Result<> {
        SweepResults& baseline = stored.sweep;
        WB_CHECK(check_holds_no_other_sweep(baseline, path));
        if (baseline.source.empty()) baseline.source = source.filename().string();
        if (owns_unnamed_points(baseline, path, source, checked.front())) {
            for (SweepPoint& old : baseline.points) {
                if (old.source.empty()) old.source = name;
            }
        }
        for (SweepPoint point : checked) {
            point.source = name;
            put_point(baseline.points, std::move(point), coverage);
        }
        baseline.spec = baseline_spec_of(baseline.points);
        baseline.is_complete = true;
        return {};
    });
}

}  // namespace warpbench
