#include "check/baseline.hpp"

#include "check/check.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool guarded_figures_differ(const SweptKernel& a, const SweptKernel& b) {
    return std::ranges::any_of(all_guarded,
                               [&](GuardedFigure figure) { return value_of(figure, a) != value_of(figure, b); });
}

}  // namespace

Result<std::vector<const SweepPoint*>> baseline_points_like(const SweepPoint& now, const SweepResults& baseline) {
    const std::string& target = now.at.at(axis::target);
    std::vector<const SweepPoint*> points;
    for (const SweepPoint& point : baseline.points) {
        if (point.at.at(axis::target) == target && !point.kernels.empty()) points.push_back(&point);
    }
    if (points.empty()) return fail(ErrorKind::bad_input, "the baseline has no kernels for {}", target);
    // Keeps the points that agree with `now` in one property, unless none does.
    const auto prefer_same = [&points, &now](const auto& property) {
        const auto differs = [&](const SweepPoint* point) { return property(*point) != property(now); };
        if (!std::ranges::all_of(points, differs)) std::erase_if(points, differs);
    };
    prefer_same([](const SweepPoint& point) { return point.config; });
    prefer_same([](const SweepPoint& point) { return point.flags; });
    prefer_same([](const SweepPoint& point) { return point.at.at(axis::toolkit); });
    return points;
}

Result<const SweptKernel*> kernel_in_baseline(const SweptKernel& kernel, const Build& build,
                                              std::span<const SweepPoint* const> points) {
    const auto has_overloads = [&kernel](const SweepPoint* point) {
        return std::ranges::count(point->kernels, kernel.short_name, &SweptKernel::short_name) > 1;
    };
    const bool is_overloaded = std::ranges::count(build.kernels, kernel.short_name, &Function::short_name) > 1 ||
                               std::ranges::any_of(points, has_overloads);
    // The names are tried from the strictest to the loosest. The short name cannot tell overloads apart.
    for (const auto name : {&SweptKernel::name, &SweptKernel::display_name, &SweptKernel::short_name}) {
        if (name == &SweptKernel::short_name && is_overloaded) break;
        const SweptKernel* found = nullptr;
        for (const SweepPoint* point : points) {
            for (const SweptKernel& each : point->kernels) {
                if (each.*name != kernel.*name) continue;
                if (found != nullptr && guarded_figures_differ(each, *found)) {
                    return fail(ErrorKind::bad_input,
                                "the baseline has several builds of {} for {}, and their figures differ. Save one "
                                "with --save-baseline",
                                kernel.short_name, build.config.target.name());
                }
                found = &each;
            }
        }
        if (found != nullptr) return found;
    }
    return nullptr;
}

void note_baseline_changes(const SweepPoint& now, const SweepPoint& then, std::vector<std::string>& notes) {
    const auto note_once = [&notes](std::string text) {
        if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
    };
    const std::string& toolkit_now = now.at.at(axis::toolkit);
    const std::string& toolkit_then = then.at.at(axis::toolkit);
    if (toolkit_now != toolkit_then && !toolkit_now.empty() && !toolkit_then.empty())
        note_once(fmt::format("the baseline was built with CUDA {}, and this with CUDA {}", toolkit_then, toolkit_now));
    // Only a results file has flags in this form, and only a results file has the source's hash.
    const bool flags_are_known = !then.source_hash.empty();
    if (flags_are_known && (now.flags != then.flags || now.config_flags != then.config_flags))
        note_once("the baseline was built with other flags");
}

}  // namespace warpbench
