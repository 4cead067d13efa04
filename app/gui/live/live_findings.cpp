#include "live/live_findings.hpp"

#include "measure/profiling.hpp"
#include "model/line_map.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

/// The findings of an earlier build's trace stand in until the next arrives, so that they do not blink with each edit.
std::vector<Finding> tracedFindingsIn(const Build& build, const TracedKernel& traced) {
    std::vector<Finding> findings = traced.findings;
    if (traced.build.get() == &build) return findings;
    const auto follow = [&](const fs::path& file, int line) {
        const std::string* before = traced.build->text_of(file);
        const std::string* now = build.text_of(file);
        const int moved = before != nullptr && now != nullptr ? LineMap(*before, *now).forward(line) : 0;
        return moved != 0 ? moved : line;
    };
    for (Finding& finding : findings) {
        finding.place.line = follow(finding.place.file, finding.place.line);
        finding.place.source_line = follow(build.snapshot.path, finding.place.source_line);
    }
    return findings;
}

}  // namespace

LiveFindings::LiveFindings(const LaunchChoice& launch, const LiveInspection& inspections, const LiveTrace& trace,
                           const LiveProfile& profile)
    : launch_(launch), inspections_(inspections), trace_(trace), profile_(profile) {
    connect(&launch, &LaunchChoice::changed, this, &LiveFindings::refresh);
    connect(&inspections, &LiveInspection::changed, this, &LiveFindings::refresh);
    connect(&trace, &LiveTrace::changed, this, &LiveFindings::refresh);
    connect(&profile, &LiveProfile::changed, this, &LiveFindings::refresh);
}

void LiveFindings::refresh() {
    entries_.clear();
    if (const auto& inspection = inspections_.current()) {
        const ProfiledKernel* profiled = profile_.whyStale().isEmpty() ? profile_.profiled().get() : nullptr;
        for (const Function& kernel : inspection->build->kernels) addFindingsOf(kernel, inspection, profiled);
        for (const Function& function : inspection->build->functions) {
            // The findings of a function's copy are among those of the kernel that holds it.
            if (function.inside.empty()) addFindingsOf(function, inspection, profiled);
        }
    }
    std::ranges::stable_sort(entries_, ranks_above, &Entry::finding);
    emit changed();
}

void LiveFindings::addFindingsOf(const Function& function, const std::shared_ptr<const Inspection>& inspection,
                                 const ProfiledKernel* profiled) {
    const auto shape = launch_.shapeOf(*inspection->build, *inspection->ptx, function).value_or(std::nullopt);
    auto findings = findings_of(*inspection, function, shape);
    if (const KernelTrace* trace = trace_.of(function); trace != nullptr && trace->has_value())
        std::ranges::move(tracedFindingsIn(*inspection->build, *trace->value()), std::back_inserter(findings));
    if (profiled != nullptr && profiled->inspection == inspection)
        findings = profiled->with_measured(function, std::move(findings));
    for (Finding& finding : findings) entries_.push_back({function, std::move(finding)});
}

}  // namespace warpbench::gui
