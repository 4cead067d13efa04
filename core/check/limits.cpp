#include "check/limits.hpp"

#include "names/kernel_lookup.hpp"

#include <algorithm>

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

std::string why_figure_is_unknown(GuardedFigure figure, const SweptKernel& kernel) {
    if (figure == GuardedFigure::spills && kernel.resources.stack_bytes)
        return "a compiled file does not tell spills from other uses of the stack, so set a budget for the stack "
               "instead";
    if (figure != GuardedFigure::occupancy) return "the file does not state it";
    if (kernel.gains_registers_at_link()) return "linking will raise its register count, so check the linked file";
    if (!kernel.occupancy) return "the limits of this target are not known";
    return "its block size is not known. Give --block, a launch or __launch_bounds__";
}

/// Checks one figure of one kernel against its limits.
class FigureCheck {
public:
    FigureCheck(GuardedFigure figure, CheckScope scope, CheckedKernel& checked)
        : figure_(figure), scope_(scope), checked_(checked), value_(value_of(figure, checked.summary)) {}

    Result<> hold_to_budget(const Budget& budget) {
        if (!value_) {
            gap_ = cannot_check("the budget for", why_unknown());
            if (scope_ == CheckScope::project || budget.is_shared) return {};
            return fail(ErrorKind::bad_input, "{}", *gap_);
        }
        const double limit = budget.limits.at(figure_);
        const ByLaunch values = by_launch(checked_.summary);
        if (values.empty()) hold(*value_, limit, budget.name, "");
        for (const auto& [launch, value] : values) hold(value, limit, budget.name, launch);
        return {};
    }

    Result<> hold_to_baseline(const SweptKernel& earlier) {
        auto before = value_of(figure_, earlier);
        if (figure_ == GuardedFigure::occupancy) {
            // An edit of host code can change a launch site, so an occupancy that rests on one is no limit.
            if (earlier.block_is_from_source) before.reset();
            if (!before && checked_.summary.block_is_from_source) return {};
        }
        if (before && value_) {
            hold_to_figures_of(earlier, *before, *value_);
        } else if (value_) {
            gap_ = cannot_check("the baseline's", "the baseline does not record that figure");
        } else if (before) {
            gap_ = cannot_check("the baseline's", why_unknown());
            // This is no error for spills, because the limit on the stack covers them. Nor is it one for a kernel that
            // has already failed.
            if (figure_ != GuardedFigure::spills && checked_.breaches.empty() && scope_ == CheckScope::one_source)
                return fail(ErrorKind::bad_input, "{}", *gap_);
        } else if (figure_ != GuardedFigure::spills && figure_ != GuardedFigure::occupancy) {
            // If neither side knows the spills or the occupancy, the limits on the other figures cover them.
            gap_ = cannot_check("the baseline's", why_unknown());
        }
        return {};
    }

    /// A figure that is better than the truth can break a limit, but cannot show that one holds.
    void doubt(std::string_view reason) {
        if (!is_held_ || is_broken_) return;
        gap_ = fmt::format("the {} of {} could be checked only in part: {}", to_string(figure_), checked_.name, reason);
    }

    /// Says what could not be checked, if anything.
    const std::optional<std::string>& gap() const { return gap_; }

private:
    using ByLaunch = std::map<std::string, double>;

    ByLaunch by_launch(const SweptKernel& kernel) const {
        return figure_ == GuardedFigure::occupancy ? kernel.launch_occupancies : ByLaunch{};
    }

    void hold_to_figures_of(const SweptKernel& earlier, double before, double value) {
        const ByLaunch now = by_launch(checked_.summary);
        const ByLaunch then = by_launch(earlier);
        if (now.size() <= 1 && then.size() <= 1) {
            hold(value, before, std::nullopt, "");
            return;
        }
        if (then.empty()) {
            // A baseline that names no launch has the occupancy of the first.
            hold(checked_.summary.occupancy.value_or(value), before, std::nullopt, "");
            gap_ = cannot_check("the baseline's",
                                "the baseline records it for one launch, and the kernel now has several");
            return;
        }
        if (now.empty()) {
            hold(value, before, std::nullopt, "");
            gap_ = cannot_check("the baseline's", "the baseline records it for launches that no longer exist");
        }
        for (const auto& [launch, share] : now) {
            if (const auto found = then.find(launch); found != then.end()) {
                hold(share, found->second, std::nullopt, launch);
            } else {
                gap_ = cannot_check("the baseline's",
                                    fmt::format("the baseline does not record it for the launch '{}'", launch));
                // The launch may only have been renamed, and then the lowest of the old ones is still a floor.
                if (now.size() == 1) hold(share, before, std::nullopt, launch);
            }
        }
    }

    void hold(double value, double limit, std::optional<std::string> budget, const std::string& launch) {
        ++checked_.limits;
        is_held_ = true;
        if (!is_worse(figure_, value, limit)) return;
        is_broken_ = true;
        const bool has_several = checked_.summary.launch_occupancies.size() > 1;
        checked_.breaches.push_back({figure_, value, limit, std::move(budget), has_several ? launch : ""});
    }

    std::string why_unknown() const { return why_figure_is_unknown(figure_, checked_.summary); }

    std::string cannot_check(std::string_view limit, std::string_view why) const {
        return fmt::format("{} {} cannot be checked for {}: {}", limit, to_string(figure_), checked_.name, why);
    }

    GuardedFigure figure_;
    CheckScope scope_;
    CheckedKernel& checked_;
    std::optional<double> value_;
    std::optional<std::string> gap_;
    bool is_held_ = false;
    bool is_broken_ = false;
};

}  // namespace

const Budget* budget_for(GuardedFigure figure, const Function& kernel, Target target, std::span<const Budget> budgets) {
    const auto rank = [](const Budget& each) {
        const bool is_for_one = each.kernel.starts_with("_Z") || each.kernel.find_first_of("<([") != std::string::npos;
        return std::tuple(each.name.empty(), is_for_one, !each.kernel.empty(), each.target.has_value());
    };
    const Budget* best = nullptr;
    for (const Budget& each : budgets) {
        if (!each.limits.contains(figure) || !is_for_target(each, target)) continue;
        if (!each.kernel.empty() && !fits_kernel_pattern(kernel, each.kernel)) continue;
        if (best == nullptr || rank(each) >= rank(*best)) best = &each;
    }
    return best;
}

bool has_occupancy_budget(const KernelLimits& limits, Target target) {
    return budget_for(GuardedFigure::occupancy, limits.kernel, target, limits.budgets) != nullptr;
}

Result<> hold_to_limits(CheckedKernel& checked, const KernelLimits& limits, std::vector<Unchecked>& unchecked) {
    for (const GuardedFigure figure : built_figures) {
        FigureCheck check(figure, limits.scope, checked);
        if (const Budget* budget = budget_for(figure, limits.kernel, checked.target, limits.budgets))
            WB_CHECK(check.hold_to_budget(*budget));
        if (limits.earlier != nullptr) WB_CHECK(check.hold_to_baseline(*limits.earlier));
        if (limits.doubts.contains(figure)) check.doubt(limits.doubts.at(figure));
        if (const auto& gap = check.gap())
            unchecked.push_back(
                {Unchecked::Kind::figure, checked.target.name(), *gap, limits.kernel.stable_name, figure});
    }
    return {};
}

Result<> check_budgets_have_kernels(std::span<const Budget> budgets, const Build& build) {
    for (const Budget& budget : budgets) {
        const auto answers = [&budget](const Function& kernel) { return fits_kernel_pattern(kernel, budget.kernel); };
        const bool applies = !budget.kernel.empty() && !budget.is_shared && is_for_target(budget, build.config.target);
        if (applies && std::ranges::none_of(build.kernels, answers))
            WB_CHECK(about(fmt::format("[budget.{}]", budget.name), find_kernel(build.kernels, budget.kernel)));
    }
    return {};
}

}  // namespace warpbench
