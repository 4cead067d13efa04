#include "live/live_findings.hpp"

#include "measure/profiling.hpp"

#include <algorithm>

namespace warpbench::gui {

LiveFindings::LiveFindings(const LaunchChoice& launch, const LiveInspection& inspections, const LiveProfile& profile)
    : launch_(launch), inspections_(inspections), profile_(profile) {
    connect(&launch, &LaunchChoice::changed, this, &LiveFindings::refresh);
    connect(&inspections, &LiveInspection::changed, this, &LiveFindings::refresh);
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
    if (profiled != nullptr && profiled->inspection == inspection)
        findings = profiled->with_measured(function, std::move(findings));
    for (Finding& finding : findings) entries_.push_back({function, std::move(finding)});
}

}  // namespace warpbench::gui
