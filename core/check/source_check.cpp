#include "check/source_check.hpp"

#include "check/breach_lines.hpp"
#include "check/limits.hpp"
#include "names/kernel_lookup.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Says why there is no target to check, when the user has named none and the request offers none.
Error no_target_error(const Request& request) {
    if (request.skipped_targets().empty()) {
        return {ErrorKind::bad_input,
                "check has no default target, so that it gives the same answer on every machine. Add --arch sm_90, or "
                "`arch` to the project's config"};
    }
    const SkippedTarget& skipped = request.skipped_targets().back();
    std::string remedy = request.toolkit().where_to_find(Target::parse(skipped.name).value_or(Target{}));
    if (remedy.empty()) remedy = "Name another target with --arch";
    return {ErrorKind::bad_input, fmt::format("{}, so no target is left to check. {}", skipped.why, remedy)};
}

}  // namespace

std::vector<Target> targets_in_baseline(const SweepResults& baseline) {
    std::vector<Target> targets;
    for (const SweepPoint& point : baseline.points) {
        const Target target = Target::parse(point.at.at(axis::target)).value();
        if (!point.kernels.empty() && std::ranges::count(targets, target) == 0) targets.push_back(target);
    }
    return targets;
}

Result<std::vector<Request>> requests_to_check(const ResolveForTarget& resolve_for, std::span<const Target> named,
                                               std::span<const Target> of_baseline) {
    std::vector<Request> requests;
    if (named.empty()) {
        WB_TRY(request, resolve_for(std::nullopt));
        for (const Target target : request.offered_targets()) requests.push_back(request.with_target(target));
        if (!requests.empty()) return requests;
        if (of_baseline.empty()) return fail(no_target_error(request));
    }
    for (const Target target : named.empty() ? of_baseline : named) {
        WB_TRY(request, resolve_for(target));
        requests.push_back(std::move(request));
    }
    return requests;
}

SourceCheck::SourceCheck(std::string source_name, CheckRules rules, const Project& project, CheckChoices choices)
    : outcome{std::move(source_name)}, rules_(std::move(rules)), choices_(std::move(choices)) {
    rules_.budgets.insert(rules_.budgets.begin(), project.budgets.begin(), project.budgets.end());
}

bool SourceCheck::needs_sass(const Build& build, std::span<const Function> kernels) const {
    // Only its code shows whether a compiled file hides a stack.
    if (choices_.wants_findings || build.modules) return true;
    return std::ranges::any_of(kernels, [&](const Function& kernel) {
        return std::ranges::any_of(traced_figures, [&](GuardedFigure figure) {
            return budget_for(figure, kernel, build.config.target, rules_.budgets) != nullptr;
        });
    });
}

void SourceCheck::note_modules_of(const Build& build) {
    if (!build.modules) return;
    const std::string target = build.config.target.name();
    for (const std::string& unread : build.modules->unread)
        outcome.unchecked.push_back({Unchecked::Kind::module, target, unread});
    for (const auto& [name, cubin] : build.modules->cubins) read_modules_.insert(name);
    for (const auto& [name, sentence] : build.modules->left_out)
        left_out_modules_.insert({name, {Unchecked::Kind::module, target, sentence}});
}

Result<InspectionWithBlocks> SourceCheck::add(const Request& request, const Toolkit& toolkit,
                                              const std::shared_ptr<const Build>& build,
                                              std::span<const Function> kernels, Coverage coverage,
                                              const std::stop_token& stop) {
    const Project& project = request.project();
    const bool is_disassembled = needs_sass(*build, kernels);
    WB_TRY(inspection, is_disassembled ? inspect(toolkit, build, nullptr, choices_.compile, stop)
                                       : Inspection{toolkit, build, ptx_program(*build)});
    InspectionWithBlocks inspected = with_blocks(std::move(inspection), project, choices_.assignments, choices_.blocks);

    if (build->is_before_link && outcome.kernels.empty())
        outcome.notes.emplace_back("these are the figures before the link, which may change them");
    outcome.toolkit_version = build->toolkit_version;
    CheckRules rules = rules_;
    if (rules.baseline) {
        const auto kept = keep_points_of_entry(*rules.baseline, request, outcome.unchecked);
        if (rules.scope == CheckScope::one_source) WB_CHECK(kept);
    }
    SweepPoint point = point_of(request, toolkit, *build);
    const StatedLaunches launches{
        project.launches, project.parameters_with(choices_.assignments, build->options.macros), choices_.blocks};
    const std::size_t first = outcome.kernels.size();
    WB_CHECK(check_kernels(inspected, kernels, coverage, rules, launches, point, outcome, stop));

    const std::span<CheckedKernel> checked = std::span(outcome.kernels).subspan(first);
    const auto has_breach = [](const CheckedKernel& kernel) { return !kernel.breaches.empty(); };
    if (!is_disassembled && std::ranges::any_of(checked, has_breach)) {
        WB_TRY(with_sass, inspect(toolkit, build, inspected.inspection.ptx, choices_.compile, stop));
        inspected = with_blocks(std::move(with_sass), project, choices_.assignments, choices_.blocks);
    }
    // Counting live registers is slow, and a new toolkit can make thousands of a project's kernels fail.
    constexpr std::size_t most_counted_in_a_project = 3;
    const std::size_t most_counted = rules.scope == CheckScope::one_source ? checked.size() : most_counted_in_a_project;
    add_breach_lines(checked, kernels, inspected, most_counted, choices_.compile, stop);
    if (stop.stop_requested()) return cancelled();

    note_modules_of(*build);
    points.push_back({std::move(point), entries_of(request), build});
    return inspected;
}

void SourceCheck::count_what_was_not_built(const Request& first) {
    for (const auto& [name, left_out] : left_out_modules_) {
        if (!read_modules_.contains(name)) outcome.unchecked.push_back(left_out);
    }
    const auto skip = [this](const std::string& target, std::string message) {
        const auto is_for_it = [&target](const CheckedPoint& each) { return each.point.at.at(axis::target) == target; };
        if (std::ranges::none_of(points, is_for_it)) outcome.skip_target(target, std::move(message));
    };
    for (const SkippedTarget& skipped : first.skipped_targets())
        skip(skipped.name, fmt::format("{}, so it was not checked", skipped.why));
    for (const Budget& budget : rules_.budgets) {
        if (!budget.target) continue;
        const std::string target = budget.target->name();
        skip(target, fmt::format("[budget.{}] is for {}, which was not checked", budget.name, target));
    }
    if (!rules_.baseline || choices_.is_of_chosen_targets) return;
    for (const Target target : targets_in_baseline(*rules_.baseline))
        skip(target.name(), fmt::format("the baseline has {}, which was not checked", target.name()));
}

}  // namespace warpbench
