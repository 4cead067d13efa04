#include "check/saved_baseline.hpp"

#include "parse/pairing.hpp"
#include "results/fingerprints.hpp"
#include "results/results_file.hpp"
#include "results/stored_profiles.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::string_view baseline_sweep_name = "baseline";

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

}  // namespace

SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build) {
    const std::string& config = request.choices().config;
    return {.at = {{axis::toolkit, toolkit.version}, {axis::target, build.config.target.name()}},
            .flags = flags_text(request.choices().overrides),
            .config = config,
            .source_hash = source_hash(build.snapshot, build.user_headers),
            .config_flags = config_flags_text(request.project(), config)};
}

Result<std::vector<SweepPoint>> points_saved_in(const fs::path& path) {
    if (to_lower(path.extension().string()) != ".json")
        return fail(ErrorKind::bad_input, "it takes a name that ends in .json, unlike {}", path.string());
    if (!is_file(path)) return {};

    WB_TRY(old, load_results(path));
    WB_TRY(profiles, load_profiles(path));
    const bool has_times =
        std::ranges::any_of(old.points, [](const SweepPoint& point) { return point.time.has_value(); });
    if (old.spec.name != baseline_sweep_name || !profiles.empty() || has_times)
        return fail(ErrorKind::bad_input, "{} holds other results, so choose another name", path.string());
    return old.points;
}

SweepResults updated_baseline(std::string source, std::vector<SweepPoint> earlier, std::vector<SweepPoint> checked,
                              Coverage coverage) {
    std::vector<SweepPoint> points = std::move(earlier);
    for (SweepPoint& point : checked) {
        const auto old = std::ranges::find_if(points, [&point](const SweepPoint& each) {
            return each.config == point.config && each.at.at(axis::target) == point.at.at(axis::target);
        });
        if (old == points.end()) {
            points.push_back(std::move(point));
            continue;
        }
        if (coverage == Coverage::one_kernel) point.kernels = with_kernel(old->kernels, point.kernels.front());
        *old = std::move(point);
    }

    SweepResults results{std::move(source), {.name = std::string(baseline_sweep_name)}};
    for (const SweepPoint& point : points) {
        // Merging gathers the values of the axes, in their order.
        const SweepSpec axes{
            .axes = {{axis::toolkit, {point.at.at(axis::toolkit)}}, {axis::target, {point.at.at(axis::target)}}}};
        results.merge({.spec = axes, .is_complete = true});
    }
    results.points = std::move(points);
    return results;
}

}  // namespace warpbench
