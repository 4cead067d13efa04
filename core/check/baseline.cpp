#include "check/baseline.hpp"

#include "check/check.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"
#include "results/fingerprints.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool guarded_figures_differ(const SweptKernel& a, const SweptKernel& b) {
    return std::ranges::any_of(all_guarded,
                               [&](GuardedFigure figure) { return value_of(figure, a) != value_of(figure, b); });
}

bool has_overloads(const Function& kernel, std::span<const Function> kernels) {
    return std::ranges::count(kernels, kernel.short_name, &Function::short_name) > 1;
}

/// Pairs each kernel of a build with the stored one whose figures it is to keep.
std::vector<std::pair<const Function*, const Function*>> pair_with_stored(std::span<const Function> stored,
                                                                          std::span<const Function> kernels) {
    Pairing pairing = pair_by_name(stored, kernels);
    // A kernel whose parameters changed keeps its stored figures. But if its name is overloaded, it may be a new
    // overload, which must not be paired with one that was removed.
    std::erase_if(pairing.pairs, [&](const auto& pair) {
        const auto& [then, now] = pair;
        if (then->name == now->name || source_name(then->stable_name) == source_name(now->stable_name)) return false;
        if (without_origin(then->stable_name) == without_origin(now->stable_name)) return false;
        return has_overloads(*then, stored) || has_overloads(*now, kernels);
    });
    // Identical copies of a kernel in several modules are stored as one kernel. Once their code differs they are
    // separate kernels, and each is compared with those stored figures.
    for (const Function* now : pairing.only_b) {
        const auto then = std::ranges::find(stored, without_origin(now->stable_name), &Function::stable_name);
        if (then != stored.end()) pairing.pairs.emplace_back(&*then, now);
    }
    return pairing.pairs;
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

BaselineMatch match_baseline(const Build& build, std::span<const SweepPoint* const> points) {
    BaselineMatch match;
    for (const SweepPoint* point : points) {
        const std::vector<Function> stored = names_of_stored(point->kernels);
        std::set<const Function*> met;
        for (const auto& [then, now] : pair_with_stored(stored, build.kernels)) {
            met.insert(then);
            const SweptKernel& figures = point->kernels[static_cast<std::size_t>(then - stored.data())];
            const SweptKernel*& found = match.by_stable_name[now->stable_name];
            if (found != nullptr && guarded_figures_differ(figures, *found)) match.ambiguous.insert(now->stable_name);
            found = &figures;
        }
        if (point != points.front()) continue;
        for (const Function& then : stored) {
            if (!met.contains(&then)) match.gone.push_back(then);
        }
    }
    return match;
}

void note_baseline_changes(const SweepPoint& now, const SweepPoint& then, std::vector<std::string>& notes) {
    const auto note_once = [&notes](std::string text) {
        if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
    };
    const std::string& toolkit_now = now.at.at(axis::toolkit);
    const std::string& toolkit_then = then.at.at(axis::toolkit);
    if (toolkit_now != toolkit_then && !toolkit_now.empty() && !toolkit_then.empty())
        note_once(
            fmt::format("the baseline was built with CUDA {}, and this build with CUDA {}", toolkit_then, toolkit_now));
    // A brief point keeps only the command line's flags, without their paths.
    const bool is_brief = std::ranges::any_of(then.kernels, &SweptKernel::is_brief);
    const bool flags_differ = is_brief ? flags_without_paths(now.flags) != then.flags
                                       : now.flags != then.flags || now.config_flags != then.config_flags;
    if (then.states_its_flags && flags_differ) note_once("the baseline was built with other flags");
}

}  // namespace warpbench
