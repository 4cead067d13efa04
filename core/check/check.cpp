#include "check/check.hpp"

#include "check/baseline.hpp"
#include "check/limits.hpp"
#include "check/traced_limits.hpp"
#include "findings/subject.hpp"
#include "inspect/kernel_summary.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace warpbench {
namespace {

bool states_no_stack(const Function& kernel) {
    const Resources& used = kernel.resources;
    return used.stack_bytes == 0 && !used.spill_store_bytes && !used.cumulative_stack_bytes;
}

/// A cubin states a stack of 0 for a kernel that calls a recursive function.
bool hides_its_stack(const Function& kernel, const Inspection& inspection) {
    const auto* code = inspection.sass ? inspection.sass->code_of(kernel) : nullptr;
    if (code == nullptr || !states_no_stack(kernel)) return false;
    return std::ranges::count(code->instructions, InstructionClass::local_memory, &Instruction::kind) > 0;
}

/// Without SASS, `hides_its_stack` cannot tell. Any kernel that states no stack and contains a copy of one of the
/// user's functions may then be recursive.
bool may_hide_its_stack(const Function& kernel, const Inspection& inspection) {
    if (inspection.sass || !states_no_stack(kernel)) return false;
    return std::ranges::any_of(inspection.build->functions, [&kernel](const Function& copy) {
        return copy.inside == kernel.name && copy.module == kernel.module && !copy.name.starts_with("__");
    });
}

bool calls_alloca(const Function& kernel, const PtxProgram& ptx) {
    const auto is_alloca = [](const PtxInstruction& each) { return before(each.mnemonic(), ".") == "alloca"; };
    return std::ranges::any_of(with_callees(ptx, kernel), [&is_alloca](const PtxCode* code) {
        return std::ranges::any_of(code->instructions, is_alloca);
    });
}

/// Finds the figures that may be better than the truth.
void find_doubts(KernelLimits& limits, const Inspection& inspection) {
    if (calls_alloca(limits.kernel, *inspection.ptx))
        limits.doubts[GuardedFigure::stack] = "it calls alloca, whose size is known only when it runs";
    if (const auto call = call_left_to_the_link(*inspection.build, limits.kernel)) {
        for (const GuardedFigure figure : built_figures) limits.doubts[figure] = *call + ", so check the linked file";
    } else if (may_hide_its_stack(limits.kernel, inspection)) {
        for (const GuardedFigure figure : {GuardedFigure::spills, GuardedFigure::stack})
            limits.doubts[figure] =
                "it may be recursive, which only its SASS would show. Name it with --kernel to have it disassembled";
    }
}

void add_launch_occupancies(CheckedKernel& checked, KernelLimits& limits, const InspectionWithBlocks& inspected) {
    const auto launches = inspected.launch_shapes.find(limits.kernel.stable_name);
    if (launches == inspected.launch_shapes.end()) return;
    for (const auto& [launch, shape] : launches->second) {
        const auto occupancy = shape.and_then([&](const BlockShape& block) {
            return occupancy_after_link(limits.kernel, checked.summary.callees, checked.target, block);
        });
        if (occupancy) {
            checked.summary.launch_occupancies[launch] = occupancy->fraction();
        } else {
            limits.doubts[GuardedFigure::occupancy] = occupancy.error().message;
        }
    }
}

Result<CheckedKernel> check_kernel(KernelLimits limits, const InspectionWithBlocks& inspected,
                                   KernelSummaries& summaries, std::vector<Unchecked>& unchecked) {
    const Function& kernel = limits.kernel;
    const Inspection& inspection = inspected.inspection;
    auto shape = inspected.shape_apart_from_source(kernel);
    // The launch site is used only for an occupancy budget that would otherwise have no block size. An edit of host
    // code can make a site unreadable, and must not change any other check.
    const bool has_launches = inspected.launch_shapes.contains(kernel.stable_name);
    if (!shape && !has_launches && has_occupancy_budget(limits, inspection.build->config.target))
        shape = inspected.shape_of(kernel);
    WB_TRY(summary, summaries.of(kernel, shape));
    CheckedKernel checked{std::move(summary), kernel.label, inspection.build->config.target};
    if (hides_its_stack(kernel, inspection)) checked.summary.resources.stack_bytes.reset();
    find_doubts(limits, inspection);
    add_launch_occupancies(checked, limits, inspected);
    WB_CHECK(hold_to_limits(checked, limits, unchecked));
    return checked;
}

/// Adds a note if a breach may come only from an old baseline, which is recognised by having no stable names. Its
/// figures leave out what a kernel reaches through pointers, and what the link adds.
void note_older_counting(const CheckedKernel& checked, const Function& kernel, const SweptKernel* earlier,
                         std::vector<std::string>& notes) {
    const bool counts_more = kernel.calls != Calls{} || checked.summary.callees.shared_bytes > 0;
    const bool has_worsened =
        std::ranges::any_of(checked.breaches, [](const Breach& breach) { return !breach.budget; });
    if (earlier == nullptr || !earlier->stable_name.empty() || !counts_more || !has_worsened) return;
    notes.push_back(
        fmt::format("the baseline is from an earlier release of Warpbench, which counted less of the called functions "
                    "and shared memory of {}. If its code has not changed, save the baseline again",
                    checked.name));
}

/// Counts the launches that match no kernel as unchecked. Otherwise, after a kernel was renamed, its occupancy budget
/// would silently be checked with its launch bounds instead of its launch.
void count_idle_launches(const InspectionWithBlocks& inspected, std::span<const Budget> budgets,
                         std::vector<Unchecked>& unchecked) {
    const auto limits_occupancy = [](const Budget& budget) { return budget.limits.contains(GuardedFigure::occupancy); };
    if (std::ranges::none_of(budgets, limits_occupancy)) return;
    const std::string target = inspected.inspection.build->config.target.name();
    for (const std::string& launch : inspected.idle_launches) {
        const auto message =
            fmt::format("the launch '{}' matches no kernel on {}, so its occupancy was not checked", launch, target);
        unchecked.push_back({Unchecked::Kind::figure, target, message, "", GuardedFigure::occupancy});
    }
}

/// Matches the baseline with the build's kernels. For a lone source, it fails if the baseline has none of the kernels,
/// because the check would then always pass. It also fails if the baseline's figures for a kernel disagree.
Result<BaselineMatch> usable_baseline(const SweepResults& baseline, CheckScope scope, const SweepPoint& point,
                                      const Build& build, std::span<const Function> kernels,
                                      std::vector<std::string>& notes) {
    const auto found = baseline_points_like(point, baseline);
    if (!found && scope == CheckScope::project) return BaselineMatch{};
    WB_CHECK(found);
    const std::vector<const SweepPoint*>& points = *found;
    note_baseline_changes(point, *points.front(), notes);
    BaselineMatch match = match_baseline(build, points);
    const std::string target = build.config.target.name();
    for (const Function& kernel : kernels) {
        if (!match.ambiguous.contains(kernel.stable_name)) continue;
        return fail(ErrorKind::bad_input,
                    "the baseline has several builds of {} for {}, and their figures differ. Save a new baseline with "
                    "--save-baseline",
                    kernel.label, target);
    }
    const auto is_stored = [&match](const Function& kernel) {
        return match.by_stable_name.contains(kernel.stable_name);
    };
    if (scope == CheckScope::one_source && std::ranges::none_of(kernels, is_stored))
        return fail(ErrorKind::bad_input, "the baseline has none of these kernels for {}", target);
    return match;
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
            if (!used.static_shared_bytes) return std::nullopt;
            return *used.static_shared_bytes + kernel.callees.shared_bytes;
        case GuardedFigure::sector_waste:
        case GuardedFigure::bank_waste:
        case GuardedFigure::hazards:
            return std::nullopt;
        case GuardedFigure::occupancy:
            break;
    }
    if (kernel.block_is_assumed || kernel.gains_registers_at_link()) return std::nullopt;
    if (kernel.launch_occupancies.empty()) return kernel.occupancy;
    return std::ranges::min(kernel.launch_occupancies | std::views::values);
}

std::string_view to_string(Unchecked::Kind kind) {
    switch (kind) {
        case Unchecked::Kind::kernel:
            return "kernel";
        case Unchecked::Kind::gone_kernel:
            return "gone_kernel";
        case Unchecked::Kind::target:
            return "target";
        case Unchecked::Kind::database_entry:
            return "database_entry";
        case Unchecked::Kind::figure:
            return "figure";
        case Unchecked::Kind::file:
            return "file";
        case Unchecked::Kind::module:
            break;
    }
    return "module";
}

std::size_t CheckOutcome::limits() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.limits; });
}

std::size_t CheckOutcome::breaches() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.breaches.size(); });
}

bool CheckOutcome::has_traced_figures() const {
    return std::ranges::any_of(kernels, [](const CheckedKernel& kernel) { return !kernel.traced.empty(); });
}

std::size_t CheckOutcome::count(Unchecked::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(unchecked, kind, &Unchecked::kind));
}

void CheckOutcome::skip_target(const std::string& target, std::string message) {
    const auto is_it = [&target](const Unchecked& each) {
        return each.kind == Unchecked::Kind::target && each.target == target;
    };
    if (std::ranges::none_of(unchecked, is_it))
        unchecked.push_back({Unchecked::Kind::target, target, std::move(message)});
}

Result<> check_kernels(const InspectionWithBlocks& inspected, std::span<const Function> kernels, Coverage coverage,
                       const CheckRules& rules, const StatedLaunches& launches, SweepPoint& point,
                       CheckOutcome& outcome, const std::stop_token& stop) {
    const Build& build = *inspected.inspection.build;
    const std::string target = build.config.target.name();
    WB_CHECK(check_budgets_have_kernels(rules.budgets, build));
    BaselineMatch match;
    if (rules.baseline) {
        WB_TRY(usable, usable_baseline(*rules.baseline, rules.scope, point, build, kernels, outcome.notes));
        match = std::move(usable);
    }
    const auto leave_out = [&](Unchecked::Kind kind, const Function& kernel, std::string message) {
        outcome.unchecked.push_back({kind, target, std::move(message), kernel.stable_name});
    };

    KernelSummaries summaries(build, *inspected.inspection.ptx);
    TracedLimits traced_limits(inspected.inspection, rules.budgets, launches);
    for (const Function& kernel : kernels) {
        const auto stored = match.by_stable_name.find(kernel.stable_name);
        const SweptKernel* earlier = stored != match.by_stable_name.end() ? stored->second : nullptr;
        WB_TRY(checked,
               check_kernel({kernel, rules.budgets, earlier, rules.scope}, inspected, summaries, outcome.unchecked));
        traced_limits.hold(kernel, checked, outcome.unchecked, stop);
        if (rules.baseline && earlier == nullptr) {
            leave_out(Unchecked::Kind::kernel, kernel,
                      fmt::format("{} is not in the baseline for {}", kernel.label, target));
        } else if (!rules.budgets.empty() && checked.limits == 0 && checked.traced.empty()) {
            leave_out(Unchecked::Kind::kernel, kernel,
                      fmt::format("no budget applies to {} on {}", kernel.label, target));
            outcome.unchecked.back().lacks_a_budget = true;
        }
        note_older_counting(checked, kernel, earlier, outcome.notes);
        if (stop.stop_requested()) return cancelled();
        point.kernels.push_back(checked.summary);
        outcome.kernels.push_back(std::move(checked));
    }
    if (coverage == Coverage::chosen_kernels) return {};
    count_idle_launches(inspected, rules.budgets, outcome.unchecked);
    for (const Function& gone : match.gone) {
        leave_out(Unchecked::Kind::gone_kernel, gone,
                  fmt::format("{} is in the baseline for {}, but not in this build", gone.label, target));
    }
    return {};
}

}  // namespace warpbench
