#include "measure/timing_plan.hpp"

namespace warpbench {
namespace {

/// Chooses the second kernel's launch, to go with the first kernel's `leading` launch.
LaunchSpec launch_beside(const LaunchSpec& leading, const KernelInProject& follower) {
    // If the leading launch is a guess, the second kernel may use its own guess of the same name, but no other guess.
    const auto guesses = leading.is_guess ? LaunchWish::Guesses::only_the_named : LaunchWish::Guesses::none;
    const LaunchWish wish{leading.name, LaunchWish::Naming::preferred, guesses};
    std::vector<LaunchSpec> launches = follower.project.launches;
    // The memory of a capture has no counterpart in any other launch.
    std::erase_if(launches, [&leading](const LaunchSpec& own) { return own.capture_path() != leading.capture_path(); });
    LaunchSpec chosen = choose_launch(launches, follower.kernel, wish).value_or(leading);
    chosen.types = leading.types;
    return chosen;
}

/// A kernel may borrow the other side's launch, so it needs the other project's parameters too.
Result<KernelToTime> plan_side(const KernelInProject& side, const Project& other, LaunchDraft draft,
                               std::span<const std::string> assignments) {
    Project project = side.project;
    for (const auto& [name, expression] : other.parameter_expressions) {
        if (!project.parameters.contains(name)) project.parameter_expressions.emplace_back(name, expression);
    }
    draft.launch = applied_to(std::move(draft.launch), side.kernel);
    return plan_launch(side.toolkit, side.build, project, draft, assignments);
}

}  // namespace

bool TimingPlan::operator==(const TimingPlan& other) const {
    if (!first.runs_as(other.first) || second.has_value() != other.second.has_value()) return false;
    return !second || second->runs_as(*other.second);
}

Result<KernelToTime> plan_launch(const Toolkit& toolkit, std::shared_ptr<const Build> build, const Project& project,
                                 const LaunchDraft& draft, std::span<const std::string> assignments) {
    WB_TRY(with_draft, with_parameters(project, draft.parameters));
    // An assignment is refused unless something uses its name, and the draft may be all that does.
    with_draft.launches.push_back(draft.launch);
    WB_TRY(parameters, with_draft.parameters_with(assignments, build->options.macros));
    return KernelToTime{toolkit, std::move(build), draft.launch, std::move(parameters)};
}

std::optional<LaunchSpec> leading_launch(const KernelInProject& first, const std::optional<KernelInProject>& second,
                                         const LaunchWish& wish) {
    auto own = choose_launch(first.project.launches, first.kernel, wish);
    if (own || !second) return own;

    const auto borrowed = choose_launch(second->project.launches, second->kernel, wish);
    if (!borrowed) return std::nullopt;
    return applied_to(*borrowed, first.kernel);
}

Result<TimingPlan> plan_timing(const KernelInProject& first, const std::optional<KernelInProject>& second,
                               const LaunchDraft& leading, std::span<const std::string> assignments,
                               std::string_view second_label) {
    const Project& other = second ? second->project : first.project;
    WB_TRY(of_first, plan_side(first, other, leading, assignments));
    if (!second) return TimingPlan{std::move(of_first)};

    const LaunchDraft beside{launch_beside(leading.launch, *second), leading.parameters};
    auto of_second = plan_side(*second, first.project, beside, assignments);
    if (!second_label.empty()) of_second = about(second_label, std::move(of_second));
    WB_CHECK(of_second);
    return TimingPlan{std::move(of_first), std::move(*of_second)};
}

}  // namespace warpbench
