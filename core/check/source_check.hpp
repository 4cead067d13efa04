#pragma once

#include "check/saved_baseline.hpp"

#include <functional>
#include <map>
#include <set>

namespace warpbench {

/// Resolves a source for one target. Given no target, it resolves for whichever the source's config offers.
using ResolveForTarget = std::function<Result<Request>(std::optional<Target>)>;

/// Returns the targets that a baseline has kernels for.
std::vector<Target> targets_in_baseline(const SweepResults& baseline);

/// Makes one request for each target: those that the user has `named`, or else those of the config or the compiled
/// file, or else those `of_baseline`. The GPU has no say, so that a check gives the same answer on every machine.
Result<std::vector<Request>> requests_to_check(const ResolveForTarget& resolve_for, std::span<const Target> named,
                                               std::span<const Target> of_baseline);

struct CheckChoices {
    std::vector<std::string> assignments{};
    BlockChoice blocks{};
    CompileOptions compile{};
    /// Without this, a source is disassembled only for a failure's lines or for a traced figure.
    bool wants_findings = false;
    /// The user has chosen targets or a database entry, so the baseline's other targets do not count as unchecked.
    bool is_of_chosen_targets = false;
};

/// Checks the builds of one source, one after another.
class SourceCheck {
public:
    /// `rules` has the command line's budgets. Those of the source's project are added to them.
    SourceCheck(std::string source_name, CheckRules rules, const Project& project, CheckChoices choices);

    bool has_rules() const { return !rules_.budgets.empty() || rules_.baseline; }
    void set_baseline(SweepResults baseline) { rules_.baseline = std::move(baseline); }

    /// Checks `kernels`, which are all or some of the build's, and returns what was read of the build for that.
    Result<InspectionWithBlocks> add(const Request& request, const Toolkit& toolkit,
                                     const std::shared_ptr<const Build>& build, std::span<const Function> kernels,
                                     Coverage coverage, const std::stop_token& stop);

    /// Counts as unchecked the modules that no build read, and the targets that the config, a budget or the baseline
    /// names but that were not built.
    void count_what_was_not_built(const Request& first);

    CheckOutcome outcome;
    std::vector<CheckedPoint> points;

private:
    bool needs_sass(const Build& build, std::span<const Function> kernels) const;
    void note_modules_of(const Build& build);

    CheckRules rules_;
    CheckChoices choices_;
    std::set<std::string> read_modules_;
    std::multimap<std::string, Unchecked> left_out_modules_;  ///< by name; another target may still cover one
};

}  // namespace warpbench
