#include "check/check.hpp"

#include "check/baseline.hpp"
#include "check/breach_lines.hpp"
#include "inspect/kernel_summary.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace warpbench {
namespace {

bool is_worse(GuardedFigure figure, double value, double limit) {
    // Two thirds is shown as 66.7%, and must pass a budget that was copied from there.
    constexpr double half_a_shown_digit = 0.0005;
    if (figure == GuardedFigure::occupancy) return value < limit - half_a_shown_digit - 1e-9;
    return value > limit;
}

bool is_for_target(const Budget& budget, Target target) {
    return !budget.target || *budget.target == target;
}

bool gains_registers_at_link(const SweptKernel& kernel) {
    return kernel.callees.registers > kernel.resources.registers;
}

/// Finds the budget that limits a figure: the command line's, or else the one that is for the fewest kernels and
/// targets, and of those the last. Returns null when there is none.
const Budget* budget_for(GuardedFigure figure, const Function& kernel, Target target, std::span<const Budget> budgets) {
    const auto rank = [](const Budget& each) {
        const bool is_for_one = each.kernel.starts_with("_Z") || each.kernel.find_first_of("<(") != std::string::npos;
        return std::tuple(each.name.empty(), is_for_one, !each.kernel.empty(), each.target.has_value());
    };
    const Budget* best = nullptr;
    for (const Budget& each : budgets) {
        if (!each.limits.contains(figure) || !is_for_target(each, target)) continue;
        if (!each.kernel.empty() && !answers_to(kernel, each.kernel)) continue;
        if (best == nullptr || rank(each) >= rank(*best)) best = &each;
    }
    return best;
}

std::string why_unknown(GuardedFigure figure, const SweptKernel& kernel) {
    if (figure == GuardedFigure::spills && kernel.resources.stack_bytes)
        return "a compiled file does not tell spills from other stack, so budget the stack";
    if (figure != GuardedFigure::occupancy) return "the file does not state it";
    if (gains_registers_at_link(kernel)) return "the link will raise its registers, so check the linked file";
    if (!kernel.occupancy) return "the limits of this target are not known";
    return "its block size is not known. Give --block, or in a source a launch or __launch_bounds__";
}

/// A cubin states a stack of 0 for a kernel that calls a recursive function.
bool hides_its_stack(const Function& kernel, const Inspection& inspection) {
    const auto* code = inspection.sass ? inspection.sass->code_named(kernel.name) : nullptr;
    const Resources& used = kernel.resources;
    const bool states_no_stack = used.stack_bytes == 0 && !used.spill_store_bytes && !used.cumulative_stack_bytes;
    if (code == nullptr || !states_no_stack) return false;
    return std::ranges::count(code->instructions, InstructionClass::local_memory, &Instruction::kind) > 0;
}

Result<> hold_to_limits(CheckedKernel& checked, const Function& kernel, std::span<const Budget> budgets,
                        const SweptKernel* earlier, std::vector<std::string>& notes) {
    for (const GuardedFigure figure : all_guarded) {
        const auto value = value_of(figure, checked.summary);
        const auto hold = [&](double limit, std::optional<std::string> budget) {
            ++checked.limits;
            if (is_worse(figure, *value, limit)) checked.breaches.push_back({figure, *value, limit, std::move(budget)});
        };
        const auto unchecked = [&](std::string_view limit, std::string_view why) {
            return fmt::format("{} {} cannot be checked for {}: {}", limit, to_string(figure), checked.name, why);
        };
        if (const Budget* budget = budget_for(figure, kernel, checked.target, budgets)) {
            if (!value)
                return fail(ErrorKind::bad_input, "{}",
                            unchecked("the budget for", why_unknown(figure, checked.summary)));
            hold(budget->limits.at(figure), budget->name);
        }
        if (earlier == nullptr) continue;
        const auto before = value_of(figure, *earlier);
        if (before && value) hold(*before, std::nullopt);
        if (before.has_value() == value.has_value()) continue;
        auto text = unchecked("the baseline's", before ? why_unknown(figure, checked.summary) : "it has none");
        // Unknown spills show in the stack, and a kernel that has failed needs no second reason.
        if (before && figure != GuardedFigure::spills && checked.breaches.empty())
            return fail(ErrorKind::bad_input, "{}", text);
        notes.push_back(std::move(text));
    }
    return {};
}

/// Names a kernel, with its parameters only where they tell it from another.
std::string name_among(const auto& kernel, const auto& kernels) {
    const auto is_namesake = [&kernel](const auto& each) { return each.short_name == kernel.short_name; };
    return std::ranges::count_if(kernels, is_namesake) > 1 ? kernel.display_name : kernel.short_name;
}

/// Fails for a budget that names no kernel of the build. A budget for a kernel that was renamed would otherwise pass
/// for ever.
Result<> check_budgets_have_kernels(std::span<const Budget> budgets, const Build& build) {
    for (const Budget& budget : budgets) {
        const auto answers = [&budget](const Function& kernel) { return answers_to(kernel, budget.kernel); };
        const bool applies = !budget.kernel.empty() && is_for_target(budget, build.config.target);
        if (applies && std::ranges::none_of(build.kernels, answers))
            WB_CHECK(about(fmt::format("[budget.{}]", budget.name), find_kernel(build.kernels, budget.kernel)));
    }
    return {};
}

}  // namespace

std::optional<double> value_of(GuardedFigure figure, const SweptKernel& kernel) {
    const Resources& used = kernel.resources;
    // ptxas gives no total for a recursion, or before a link.
    Figure stack = std::max(used.stack_bytes, used.cumulative_stack_bytes);
    if (used.stack_bytes && !used.cumulative_stack_bytes) stack = *used.stack_bytes + kernel.callees.stack_bytes;
    switch (figure) {
        case GuardedFigure::registers:
            return used.registers ? Figure(std::max(*used.registers, kernel.callees.registers)) : std::nullopt;
        case GuardedFigure::spills:
            // A compiled file does not state its spills. They would be on the stack, so with no stack there are none.
            if (!used.spill_store_bytes || !used.spill_load_bytes) return stack == 0 ? stack : std::nullopt;
            return *used.spill_store_bytes + *used.spill_load_bytes + kernel.callees.spill_bytes;
        case GuardedFigure::stack:
            return stack;
        case GuardedFigure::shared:
            return used.static_shared_bytes;
        case GuardedFigure::occupancy:
            break;
    }
    if (kernel.block_is_assumed || gains_registers_at_link(kernel)) return std::nullopt;
    return kernel.occupancy;
}

std::size_t CheckOutcome::limits() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.limits; });
}

std::size_t CheckOutcome::breaches() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.breaches.size(); });
}

Result<> check_kernels(const InspectionWithBlocks& inspected, std::span<const Function> kernels,
                       const CheckRules& rules, const CompileOptions& options, SweepPoint& point, CheckOutcome& outcome,
                       const std::stop_token& stop) {
    const Build& build = *inspected.inspection.build;
    const Target target = build.config.target;
    WB_CHECK(check_budgets_have_kernels(rules.budgets, build));
    std::vector<const SweepPoint*> points;
    if (rules.baseline) {
        WB_TRY(alike, baseline_points_like(point, *rules.baseline));
        points = std::move(alike);
        note_baseline_changes(point, *points.front(), outcome.notes);
    }
    std::set<std::string> met;
    for (const Function& kernel : kernels) {
        WB_TRY(cubin, read_elf(build.cubin_of(kernel)));
        CheckedKernel checked{
            summarise_kernel(build, kernel, cubin, *inspected.inspection.ptx, inspected.shape_of(kernel)),
            name_among(kernel, build.kernels), target};
        if (hides_its_stack(kernel, inspected.inspection)) checked.summary.resources.stack_bytes.reset();
        WB_TRY(earlier, kernel_in_baseline(checked.summary, build, points));
        if (earlier != nullptr) met.insert(earlier->name);
        if (rules.baseline && earlier == nullptr)
            outcome.notes.push_back(fmt::format("{} is not in the baseline for {}", checked.name, target.name()));
        WB_CHECK(hold_to_limits(checked, kernel, rules.budgets, earlier, outcome.notes));
        if (!checked.breaches.empty()) add_breach_lines(checked, kernel, inspected, options, stop);
        if (stop.stop_requested()) return cancelled();
        point.kernels.push_back(checked.summary);
        outcome.kernels.push_back(std::move(checked));
    }
    if (!rules.baseline) return {};
    if (met.empty()) return fail(ErrorKind::bad_input, "the baseline has none of these kernels for {}", target.name());
    // When only some kernels are checked, the others are not gone.
    if (kernels.size() != build.kernels.size()) return {};
    const auto& old_kernels = points.front()->kernels;
    for (const SweptKernel& old : old_kernels) {
        if (met.contains(old.name)) continue;
        outcome.notes.push_back(
            fmt::format("{} is in the baseline for {}, and is gone", name_among(old, old_kernels), target.name()));
    }
    return {};
}

}  // namespace warpbench
