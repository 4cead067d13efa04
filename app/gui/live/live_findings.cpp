#include "live/live_findings.hpp"

#include "measure/profiling.hpp"
#include "model/line_map.hpp"
#include "parse/pairing.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

/// Moves a place from the lines of one build to those of another. A line that has no partner keeps its number.
void followEdit(Place& place, const Build& from, const Build& to) {
    if (&from == &to) return;
    const auto follow = [&](const fs::path& file, int line) {
        const std::string* before = from.text_of(file);
        const std::string* now = to.text_of(file);
        const int moved = before != nullptr && now != nullptr ? LineMap(*before, *now).forward(line) : 0;
        return moved != 0 ? moved : line;
    };
    place.line = follow(place.file, place.line);
    place.source_line = follow(to.snapshot.path, place.source_line);
}

/// The findings of an earlier build's trace stand in until the next arrives, so that they do not blink with each edit.
std::vector<Finding> tracedFindingsIn(const Build& build, const TracedKernel& traced) {
    std::vector<Finding> findings = traced.findings;
    for (Finding& finding : findings) followEdit(finding.place, *traced.build, build);
    return findings;
}

std::vector<const Function*> functionsWithFindings(const Build& build) {
    std::vector<const Function*> found;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            // The findings of a function's copy are among those of the kernel that holds it.
            if (function.inside.empty()) found.push_back(&function);
        }
    }
    return found;
}

}  // namespace

LiveFindings::LiveFindings(const SourceFile& source, const LaunchChoice& launch, const LiveInspection& inspections,
                           const LiveProvisional& provisional, const LiveTrace& trace, const LiveProfile& profile)
    : source_(source),
      launch_(launch),
      inspections_(inspections),
      provisional_(provisional),
      trace_(trace),
      profile_(profile) {
    // The launch also announces each change of the project, and so of the rules that it ignores.
    connect(&launch, &LaunchChoice::changed, this, &LiveFindings::refresh);
    connect(&inspections, &LiveInspection::changed, this, &LiveFindings::refresh);
    connect(&provisional, &LiveProvisional::inspectedChanged, this, &LiveFindings::refresh);
    connect(&trace, &LiveTrace::changed, this, &LiveFindings::refresh);
    connect(&profile, &LiveProfile::changed, this, &LiveFindings::refresh);
}

void LiveFindings::refresh() {
    std::map<std::optional<SilencedBy>, std::vector<FindingInFunction>> sifted;
    silenced_.clear();
    const auto add = [&](const Function& function, const std::shared_ptr<const Inspection>& inspection) {
        for (Finding& finding : findingsOf(function, inspection)) {
            const auto by = what_silences(finding, function, *inspection, source_.project().ignored_rules);
            followEdit(finding.place, *inspection->build, *build_);
            if (by) silenced_.push_back({finding, *by});
            sifted[by].push_back({function, std::move(finding)});
        }
    };
    build_ = nullptr;
    if (const auto& inspection = inspections_.current()) {
        const LiveProvisional::Inspected* newer = provisional_.inspected();
        build_ = newer != nullptr ? newer->inspection->build : inspection->build;
        // The provisional kernel is not looked up by its stable name, because an edit of its parameters changes that.
        const Function* replaced =
            newer != nullptr ? find_counterpart(inspection->build->kernels, *newer->kernel->function) : nullptr;
        for (const Function* function : functionsWithFindings(*inspection->build)) {
            if (newer != nullptr && function == replaced) {
                add(*newer->kernel->function, newer->inspection);
            } else {
                add(*function, inspection);
            }
        }
    }
    entries_.clear();
    silencedEntries_.clear();
    for (auto& [by, findings] : sifted) {
        std::vector<Entry>& entries = by ? silencedEntries_ : entries_;
        for (FoldedFinding& folded : fold_findings(std::move(findings))) entries.push_back({std::move(folded), by});
    }
    emit changed();
}

std::vector<Finding> LiveFindings::findingsOf(const Function& function,
                                              const std::shared_ptr<const Inspection>& inspection) const {
    const ProfiledKernel* profiled = profile_.whyStale().isEmpty() ? profile_.profiled().get() : nullptr;
    const auto shape = launch_.shapeOf(*inspection->build, *inspection->ptx, function).value_or(std::nullopt);
    auto findings = findings_of(*inspection, function, shape);
    if (const KernelTrace* trace = trace_.of(function); trace != nullptr && trace->has_value())
        std::ranges::move(tracedFindingsIn(*inspection->build, *trace->value()), std::back_inserter(findings));
    if (profiled != nullptr && profiled->inspection == inspection)
        findings = profiled->with_measured(function, std::move(findings));
    return findings;
}

}  // namespace warpbench::gui
