#include "experiment/check.hpp"

#include "compile/listings.hpp"
#include "experiment/kernel_summary.hpp"
#include "findings/resource_lines.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace warpbench {
namespace {

bool is_worse(Guarded figure, double value, double limit) {
    // Two thirds is shown as 66.7%, and must pass a budget that was copied from there.
    constexpr double half_a_shown_digit = 0.0005;
    return figure == Guarded::occupancy ? value < limit - half_a_shown_digit - 1e-9 : value > limit;
}

bool gains_registers_at_link(const SweptKernel& kernel) {
    return kernel.callees.registers > kernel.resources.registers;
}

/// The command line's, or else the one that is for the fewest kernels and targets, and of those the last.
const Budget* budget_for(Guarded figure, const Function& kernel, Target target, std::span<const Budget> budgets) {
    const auto rank = [](const Budget& each) {
        const bool is_for_one = each.kernel.starts_with("_Z") || each.kernel.find_first_of("<(") != std::string::npos;
        return std::tuple(each.name.empty(), is_for_one, !each.kernel.empty(), each.target.has_value());
    };
    const Budget* best = nullptr;
    for (const Budget& each : budgets) {
        const bool applies = each.limits.contains(figure) && each.target.value_or(target) == target &&
                             (each.kernel.empty() || answers_to(kernel, each.kernel));
        if (applies && (best == nullptr || rank(each) >= rank(*best))) best = &each;
    }
    return best;
}

std::string why_unknown(Guarded figure, const SweptKernel& kernel) {
    if (figure == Guarded::spills && kernel.resources.stack_bytes)
        return "a compiled file does not tell spills from other stack, so budget the stack";
    if (figure != Guarded::occupancy) return "the file does not state it";
    if (gains_registers_at_link(kernel)) return "the link will raise its registers, so check the linked file";
    if (!kernel.occupancy) return "the limits of this target are not known";
    return "its block size is not known. Give --block, or in a source a launch or __launch_bounds__";
}

/// A cubin states a stack of 0 for a kernel that calls a recursive function.
bool hides_its_stack(const Function& kernel, const Inspection& inspection) {
    const auto* code = inspection.sass ? inspection.sass->code_named(kernel.name) : nullptr;
    const Resources& used = kernel.resources;
    return code != nullptr && !used.spill_store_bytes && used.stack_bytes == 0 && !used.cumulative_stack_bytes &&
           std::ranges::count(code->instructions, InstructionClass::local_memory, &Instruction::kind) > 0;
}

/// Of the baseline's points for the target, those that were built most as `now` was.
Result<std::vector<const SweepPoint*>> points_like(const SweepPoint& now, const SweepResults& baseline) {
    const std::string& target = now.at.at(axis::target);
    std::vector<const SweepPoint*> points;
    for (const SweepPoint& point : baseline.points) {
        if (point.at.at(axis::target) == target && !point.kernels.empty()) points.push_back(&point);
    }
    if (points.empty()) return fail(ErrorKind::bad_input, "the baseline has no kernels for {}", target);
    const auto prefer = [&points, &now](const auto& key) {
        const auto differs = [&](const SweepPoint* point) { return key(*point) != key(now); };
        if (!std::ranges::all_of(points, differs)) std::erase_if(points, differs);
    };
    prefer([](const SweepPoint& point) { return point.config; });
    prefer([](const SweepPoint& point) { return point.flags; });
    prefer([](const SweepPoint& point) { return point.at.at(axis::toolkit); });
    return points;
}

/// Null for a new kernel. One whose parameters or anonymous namespace changed is still itself.
Result<const SweptKernel*> earlier_self(const SweptKernel& kernel, const Build& build,
                                        std::span<const SweepPoint* const> points) {
    const auto has_overloads = [&kernel](const SweepPoint* point) {
        return std::ranges::count(point->kernels, kernel.short_name, &SweptKernel::short_name) > 1;
    };
    const bool is_overloaded = std::ranges::count(build.kernels, kernel.short_name, &Function::short_name) > 1 ||
                               std::ranges::any_of(points, has_overloads);
    for (const auto name : {&SweptKernel::name, &SweptKernel::display_name, &SweptKernel::short_name}) {
        if (name == &SweptKernel::short_name && is_overloaded) break;
        const SweptKernel* found = nullptr;
        for (const SweepPoint* point : points) {
            for (const SweptKernel& each : point->kernels) {
                if (each.*name != kernel.*name) continue;
                const auto differs = [&](Guarded figure) { return value_of(figure, each) != value_of(figure, *found); };
                if (found != nullptr && std::ranges::any_of(all_guarded, differs)) {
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

Result<> hold_to_limits(CheckedKernel& checked, const Function& kernel, std::span<const Budget> budgets,
                        const SweptKernel* earlier, std::vector<std::string>& notes) {
    for (const Guarded figure : all_guarded) {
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
        if (before && figure != Guarded::spills && checked.breaches.empty())
            return fail(ErrorKind::bad_input, "{}", text);
        notes.push_back(std::move(text));
    }
    return {};
}

/// With its parameters only where they tell it from another.
std::string name_among(const auto& kernel, const auto& kernels) {
    const auto is_namesake = [&kernel](const auto& each) { return each.short_name == kernel.short_name; };
    return std::ranges::count_if(kernels, is_namesake) > 1 ? kernel.display_name : kernel.short_name;
}

/// What to cut to raise an occupancy; unset when only the block size would.
std::optional<Guarded> limiter_of(const Occupancy& occupancy) {
    const auto limiters = occupancy.limiters();
    if (std::ranges::count(limiters, Limiter::registers) > 0) return Guarded::registers;
    if (std::ranges::count(limiters, Limiter::shared_memory) > 0) return Guarded::shared;
    return std::nullopt;
}

std::pair<std::string, std::vector<Place>> lines_behind(Guarded figure, const Subject& subject, const Reading& reading,
                                                        const CompileOptions& options, const std::stop_token& stop) {
    if (figure == Guarded::occupancy) {
        const auto limiter = limiter_of(*reading.occupancy(subject.function));
        if (!limiter) return {"Its block size limits it, and it starts", {subject.place()}};
        figure = *limiter;
    }
    if (figure == Guarded::spills) return {"Registers spill", spill_lines(subject)};
    if (figure == Guarded::stack) return {"The stack is used", stack_lines(subject)};
    if (figure == Guarded::shared) return {"Shared memory is taken", shared_lines(subject)};
    if (subject.sass == nullptr) return {};
    const auto live =
        count_live_registers(reading.inspection.toolkit, subject.build, subject.sass->section->name, options, stop);
    if (!live) return {};
    return {"The most registers are live", peak_lines(subject, Pressure(*subject.sass, *live))};
}

void add_lines(CheckedKernel& checked, const Function& kernel, const Reading& reading, const CompileOptions& options,
               const std::stop_token& stop) {
    const Inspection& inspection = reading.inspection;
    UserSource source(*inspection.build);
    const Subject subject(*inspection.build, kernel, *inspection.ptx, inspection.sass.get(), source);
    for (Breach& breach : checked.breaches) {
        auto [words, places] = lines_behind(breach.figure, subject, reading, options, stop);
        if (places.empty()) std::tie(words, places) = std::pair("It starts", std::vector{subject.place()});
        breach.lines_are = words;
        for (const Place& place : places) {
            if (place.line == 0) continue;
            const std::string* text = inspection.build->text_of(place.file);
            const auto lines = split_lines(text != nullptr ? std::string_view(*text) : "");
            breach.lines.push_back(
                {place, std::cmp_less_equal(place.line, lines.size()) ? std::string(trim(lines[place.line - 1])) : ""});
        }
    }
}

/// A budget for a kernel that was renamed would otherwise pass for ever.
Result<> check_budgets_have_kernels(std::span<const Budget> budgets, const Build& build) {
    for (const Budget& budget : budgets) {
        const auto answers = [&budget](const Function& kernel) { return answers_to(kernel, budget.kernel); };
        const bool applies =
            !budget.kernel.empty() && budget.target.value_or(build.config.target) == build.config.target;
        if (applies && std::ranges::none_of(build.kernels, answers))
            WB_CHECK(about(fmt::format("[budget.{}]", budget.name), find_kernel(build.kernels, budget.kernel)));
    }
    return {};
}

void note_changes(const SweepPoint& now, const SweepPoint& then, std::vector<std::string>& notes) {
    const auto note = [&notes](std::string text) {
        if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
    };
    const auto& [ours, theirs] = std::tie(now.at.at(axis::toolkit), then.at.at(axis::toolkit));
    if (ours != theirs && !ours.empty() && !theirs.empty())
        note(fmt::format("the baseline was built with CUDA {}, and this with CUDA {}", theirs, ours));
    // Only a results file has a source's hash, and flags in this form.
    if (!then.source_hash.empty() && std::tie(now.flags, now.config_flags) != std::tie(then.flags, then.config_flags))
        note("the baseline was built with other flags");
}

}  // namespace

std::optional<double> value_of(Guarded figure, const SweptKernel& kernel) {
    const Resources& used = kernel.resources;
    // ptxas gives no total for a recursion, or before a link.
    Figure stack = std::max(used.stack_bytes, used.cumulative_stack_bytes);
    if (used.stack_bytes && !used.cumulative_stack_bytes) stack = *used.stack_bytes + kernel.callees.stack_bytes;
    switch (figure) {
        case Guarded::registers:
            return used.registers ? Figure(std::max(*used.registers, kernel.callees.registers)) : std::nullopt;
        case Guarded::spills:
            // A compiled file does not state them, but they would be on the stack.
            if (!used.spill_store_bytes || !used.spill_load_bytes) return stack == 0 ? stack : std::nullopt;
            return *used.spill_store_bytes + *used.spill_load_bytes + kernel.callees.spill_bytes;
        case Guarded::stack:
            return stack;
        case Guarded::shared:
            return used.static_shared_bytes;
        case Guarded::occupancy:
            break;
    }
    return kernel.block_is_assumed || gains_registers_at_link(kernel) ? std::nullopt : kernel.occupancy;
}

std::size_t CheckOutcome::limits() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.limits; });
}

std::size_t CheckOutcome::breaches() const {
    return std::transform_reduce(kernels.begin(), kernels.end(), std::size_t{}, std::plus{},
                                 [](const CheckedKernel& kernel) { return kernel.breaches.size(); });
}

Result<> check_kernels(const Reading& reading, std::span<const Function> kernels, const CheckRules& rules,
                       const CompileOptions& options, SweepPoint& point, CheckOutcome& outcome,
                       const std::stop_token& stop) {
    const Build& build = *reading.inspection.build;
    const Target target = build.config.target;
    WB_CHECK(check_budgets_have_kernels(rules.budgets, build));
    WB_TRY(points, rules.baseline ? points_like(point, *rules.baseline) : std::vector<const SweepPoint*>{});
    if (!points.empty()) note_changes(point, *points.front(), outcome.notes);
    std::set<std::string> met;
    for (const Function& kernel : kernels) {
        WB_TRY(cubin, read_elf(build.cubin_of(kernel)));
        CheckedKernel checked{summarise_kernel(build, kernel, cubin, *reading.inspection.ptx, reading.shape_of(kernel)),
                              name_among(kernel, build.kernels), target};
        if (hides_its_stack(kernel, reading.inspection)) checked.summary.resources.stack_bytes.reset();
        WB_TRY(earlier, earlier_self(checked.summary, build, points));
        if (earlier != nullptr) met.insert(earlier->name);
        if (rules.baseline && earlier == nullptr)
            outcome.notes.push_back(fmt::format("{} is not in the baseline for {}", checked.name, target.name()));
        WB_CHECK(hold_to_limits(checked, kernel, rules.budgets, earlier, outcome.notes));
        if (!checked.breaches.empty()) add_lines(checked, kernel, reading, options, stop);
        if (stop.stop_requested()) return cancelled();
        point.kernels.push_back(checked.summary);
        outcome.kernels.push_back(std::move(checked));
    }
    if (!rules.baseline) return {};
    if (met.empty()) return fail(ErrorKind::bad_input, "the baseline has none of these kernels for {}", target.name());
    for (const SweptKernel& old : points.front()->kernels) {
        if (kernels.size() == build.kernels.size() && !met.contains(old.name)) {
            outcome.notes.push_back(fmt::format("{} is in the baseline for {}, and is gone",
                                                name_among(old, points.front()->kernels), target.name()));
        }
    }
    return {};
}

}  // namespace warpbench
