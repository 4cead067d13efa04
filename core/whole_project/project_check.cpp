#include "whole_project/project_check.hpp"

#include "check/source_check.hpp"
#include "project/source.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// What a check keeps of one source, besides its digest.
struct CheckedSource {
    CheckOutcome outcome;
    std::vector<CheckedPoint> points{};
    std::set<const SweptKernel*> moved_kernels{};
    std::set<std::string> budgets_with_kernels{};  ///< the names of the shared ones that fit a kernel of this source
};

class ProjectChecker {
public:
    ProjectChecker(const WholeProject& project, const Choices& choices, const ProjectCheckChoices& check,
                   const ProjectJob& job)
        : project_(project), choices_(choices), check_(check), job_(job) {
        if (check.rules.baseline)
            baseline_.emplace(*check.rules.baseline, check.baseline_file, sources_for_baseline(project));
    }

    const std::optional<ProjectBaseline>& baseline() const { return baseline_; }

    Result<CheckedSource> check(const ProjectSource& source, FileDigest& file, const std::stop_token& stop) const {
        WB_CHECK(require_on_disk(source));
        CheckRules rules{.budgets = check_.rules.budgets, .scope = CheckScope::project};
        if (baseline_) rules.baseline = baseline_->points_of(source.name);
        const bool is_new = baseline_ && rules.baseline->points.empty();
        WB_TRY(requests, requests_of(source, rules, stop));

        const Project& own = requests.front().project();
        SourceCheck check(source.name, std::move(rules), own,
                          {.assignments = used_by(own, job_.assignments),
                           .blocks = job_.blocks,
                           .compile = job_.compile,
                           .wants_findings = false,
                           .is_of_chosen_targets = !check_.targets.empty()});
        CheckedSource checked;
        bool has_kernels = false;
        for (const Request& request : requests) {
            WB_TRY(built, build_source(request, job_, file, stop));
            has_kernels = has_kernels || !built.whole->kernels.empty();
            note_budgets_with_kernels(own, *built.whole, checked);
            if (const auto moved = is_new ? baseline_->moved_into(source.name, *built.whole) : std::nullopt) {
                check.set_baseline({.points = {moved->point}});
                checked.moved_kernels.insert(moved->taken.begin(), moved->taken.end());
                file.change = FileChange::moved;
                file.moved_from = moved->point.source;
            }
            WB_CHECK(check_build(built, check, file, stop));
        }
        if (has_kernels) {
            check.count_what_was_not_built(requests.front());
        } else {
            file.status = FileStatus::no_kernels;
        }
        checked.outcome = std::move(check.outcome);
        checked.points = std::move(check.points);
        // The builds of a whole project do not fit in memory.
        for (CheckedPoint& point : checked.points) point.build = nullptr;
        return checked;
    }

private:
    Result<std::vector<Request>> requests_of(const ProjectSource& source, const CheckRules& rules,
                                             const std::stop_token& stop) const {
        WB_TRY(input, look_up_source(project_, source, job_.machine->toolkits, stop));
        const auto resolve_entry = [&](std::optional<Target> target, std::size_t entry) {
            Choices choices = choices_;
            choices.overrides.target = target;
            choices.database_entry = entry;
            return resolve(input, std::move(choices), job_.machine, stop);
        };
        std::vector<Target> stored = rules.baseline ? targets_in_baseline(*rules.baseline) : std::vector<Target>{};
        if (stored.empty() && baseline_) stored = baseline_->targets();
        const auto resolve_for = [&](std::optional<Target> target) { return resolve_entry(target, 0); };
        WB_TRY(requests, requests_to_check(resolve_for, check_.targets, stored));
        for (const UnbuiltEntry& entry : unbuilt_entries(requests)) {
            WB_TRY(request, resolve_entry(entry.target, entry.number));
            requests.push_back(std::move(request));
        }
        return std::move(requests);
    }

    Result<> check_build(const SourceBuild& built, SourceCheck& check, FileDigest& file,
                         const std::stop_token& stop) const {
        const Coverage coverage = job_.kernels.is_set() ? Coverage::chosen_kernels : Coverage::all_kernels;
        WB_TRY(inspected, check.add(built.request, built.toolkit, built.whole, built.taken->kernels, coverage, stop));
        if (check_.wants_findings) {
            WB_TRY(traced, inspect_source(built, built.taken, job_, stop));
            inspected = std::move(traced);
        }
        file.add_kernels(*built.taken, inspected, job_.json);
        return {};
    }

    static void note_budgets_with_kernels(const Project& own, const Build& build, CheckedSource& checked) {
        for (const Budget& budget : own.budgets) {
            const auto fits = [&budget](const Function& kernel) {
                return budget.kernel.empty() || fits_kernel_pattern(kernel, budget.kernel);
            };
            if (budget.is_shared && std::ranges::any_of(build.kernels, fits))
                checked.budgets_with_kernels.insert(budget.name);
        }
    }

    const WholeProject& project_;
    const Choices& choices_;
    const ProjectCheckChoices& check_;
    const ProjectJob& job_;
    std::optional<ProjectBaseline> baseline_;
};

/// Whether any source has a budget. A project file that cannot be read counts as having one, so that the check goes on
/// and reports the error with its source.
bool has_any_budget(std::span<const ProjectSource> sources) {
    return std::ranges::any_of(sources, [](const ProjectSource& source) {
        const auto own = load_project_beside(source.path);
        return !own || !own->budgets.empty();
    });
}

/// Fails if a shared budget matches no kernel. A budget for a kernel or a file that was renamed would otherwise pass
/// for ever. Only a check of all the sources below the warpbench.toml can tell, so any other check skips this.
Result<> check_shared_budgets_apply(const WholeProject& project, std::span<const CheckedSource> checked) {
    if (project.filter.is_set() || project.settings.path.parent_path() != project.root) return {};
    for (const SharedBudget& shared : project.settings.budgets) {
        const auto has_it = [&shared](const CheckedSource& each) {
            return each.budgets_with_kernels.contains(shared.budget.name);
        };
        if (std::ranges::any_of(checked, has_it)) continue;
        return fail(ErrorKind::bad_input, "[budget.{}] in {} matches no kernel of the project", shared.budget.name,
                    project.settings.path.string());
    }
    return {};
}

void add_source_outcome(CheckOutcome& all, CheckOutcome of_source, FileDigest& file) {
    for (CheckedKernel& kernel : of_source.kernels) {
        kernel.source = file.source;
        all.kernels.push_back(std::move(kernel));
    }
    for (Unchecked& each : of_source.unchecked) {
        each.source = file.source;
        all.unchecked.push_back(std::move(each));
    }
    for (std::string& note : of_source.notes) {
        if (std::ranges::count(all.notes, note) == 0) all.notes.push_back(note);
        if (std::ranges::count(file.caveats, note) == 0) file.caveats.push_back(std::move(note));
    }
}

void count_files_without_entry(const WholeProject& project, const std::optional<ProjectBaseline>& baseline,
                               CheckOutcome& outcome) {
    for (const std::string& name : sources_for_baseline(project).without_entry) {
        if (baseline && baseline->lists_as_left_out(name)) continue;
        outcome.unchecked.push_back({.kind = Unchecked::Kind::file,
                                     .target = "",
                                     .message = "the compile database has no entry for it. Regenerate the database, or "
                                                "`exclude` the file in warpbench.toml",
                                     .source = name});
    }
}

/// Whether it is acceptable that no limit applied to any kernel. That can happen to one shard of a project. It is still
/// an error if the baseline has none of the targets that the shard's kernels were built for.
bool may_have_no_limit(const WholeProject& project, const std::optional<ProjectBaseline>& baseline,
                       const CheckOutcome& outcome) {
    if (!project.filter.shard) return false;
    const auto is_stored = [&baseline](const CheckedKernel& kernel) {
        return std::ranges::count(baseline->targets(), kernel.target) > 0;
    };
    return !baseline || outcome.kernels.empty() || std::ranges::any_of(outcome.kernels, is_stored);
}

}  // namespace

SourcesOfProject sources_for_baseline(const WholeProject& project) {
    const auto is_taken = [&project](const std::string& name) { return project.filter.takes(name); };
    const auto is_excluded = [&project](const std::string& name) {
        return project.settings.fits(project.root / name, project.settings.excluded);
    };
    SourcesOfProject sources{project.root, {}, is_taken, is_excluded};
    for (const ProjectSource& source : project.sources) sources.names.insert(source.name);
    for (const fs::path& file : project.files_without_entry)
        sources.without_entry.push_back(file.lexically_relative(project.root));
    return sources;
}

Result<ProjectCheck> check_project(const WholeProject& project, const Choices& choices,
                                   const ProjectCheckChoices& check, const ProjectJob& job,
                                   const std::stop_token& stop) {
    const std::vector<ProjectSource> sources = project.taken_sources();
    WB_CHECK(check_file_patterns(project, sources));
    if (check.rules.budgets.empty() && !check.rules.baseline && !check.saves && !has_any_budget(project.sources)) {
        return fail(ErrorKind::bad_input, "nothing to check. Give --budget or --baseline, or add a [budget.NAME] to {}",
                    (project.root / shared_settings_name).string());
    }

    const ProjectChecker checker(project, choices, check, job);
    std::vector<CheckedSource> checked(sources.size());
    const auto work = [&](std::size_t index, FileDigest& file, const std::stop_token& own_stop) -> Result<> {
        WB_TRY(done, checker.check(sources[index], file, own_stop));
        checked[index] = std::move(done);
        return {};
    };
    WB_TRY(digest, digest_sources(project, sources, job, work, stop));
    WB_CHECK(check_names_were_used(project, digest, job));

    ProjectCheck result{std::move(digest), {}};
    CheckOutcome outcome{.source = project.root.filename(), .is_strict = check.is_strict};
    std::set<const SweptKernel*> moved;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        add_source_outcome(outcome, std::move(checked[i].outcome), result.digest.files[i]);
        result.points[sources[i].name] = std::move(checked[i].points);
        moved.merge(checked[i].moved_kernels);
    }
    // Saving a first baseline accepts the files that the build leaves out.
    if (checker.baseline() || !check.saves) count_files_without_entry(project, checker.baseline(), outcome);
    if (const auto& baseline = checker.baseline()) {
        if (!job.kernels.is_set())
            std::ranges::move(baseline->gone_kernels(moved, check.targets), std::back_inserter(outcome.unchecked));
        if (!baseline->note().empty()) result.digest.notes.push_back(baseline->note());
    }

    if (result.digest.count(FileStatus::failed) == 0) {
        WB_CHECK(check_shared_budgets_apply(project, checked));
        const bool had_no_limit = outcome.limits() == 0 && !outcome.has_traced_figures();
        if (had_no_limit && !check.saves && !may_have_no_limit(project, checker.baseline(), outcome)) {
            return fail(ErrorKind::bad_input, "nothing was checked: {} these kernels on these targets",
                        check.rules.baseline ? "the baseline has none of" : "no budget applies to");
        }
    }
    result.digest.check = std::move(outcome);
    return result;
}

}  // namespace warpbench
