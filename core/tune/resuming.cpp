#include "tune/resuming.hpp"

#include "results/fingerprints.hpp"
#include "support/hash.hpp"

namespace warpbench {
namespace {

/// Whether the point might fare better this time: on a machine that is less busy, or with a longer limit.
bool may_have_failed_by_chance(const SweepPoint& point) {
    return point.failed_with(ErrorKind::tool_failure) || point.failed_with(ErrorKind::compile_limit) ||
           point.failed_with(ErrorKind::kernel_timeout) || point.failed_with(ErrorKind::missing_toolkit);
}

/// Gives an earlier point the start's value on each axis that it lacks, since it was built with the untuned kernel's
/// value. An axis with only one value is skipped: the start takes that value, which may not be the kernel's own.
void add_new_axes(Coordinates& at, const SweepSpec& spec, const Coordinates& start) {
    for (const auto& [key, values] : spec.axes) {
        if (values.size() > 1 && start.contains(key)) at.emplace(key, start.at(key));
    }
}

}  // namespace

std::string search_fingerprint(const SweepJob& job, const BuiltPoint& start) {
    const SweepPoint& point = start.point;
    const SweptTime& time = point.time.value();
    const SweptKernel& kernel = point.kernels.front();
    const Project& project = job.base.project();
    KeyBuilder key;
    key.add("source", point.source_hash).add("config flags", point.config_flags);
    key.add("flags", flags_text(job.base.choices().overrides));
    key.add("gpu", point.gpu_name).add("driver", time.gpu.driver).add("cache", to_string(time.cache));
    key.add("kernel", kernel.stable_name).add("code", kernel.code_hash).add("launch", time.launch_hash);
    for (const fs::path& file : start.kernel.value().spec.data_files()) key.add("data", file_stamp(file));
    // Kernels that are variants of each other may have launches of their own.
    for (const LaunchSpec& launch : project.launches) key.add("other launch", launch_hash(launch, {}, {}));
    // These decide which points have a hazard.
    key.add("traced", kernel.trace ? "yes" : "no");
    for (const FindingId rule : project.ignored_rules) key.add("ignored", to_string(rule));
    return key.key().substr(0, 16);
}

std::vector<SweepPoint> points_to_resume(SweepResults earlier, const SweepPlan& plan, const SweepPoint& start,
                                         Search& search) {
    if (!earlier.search) return {};
    if (earlier.search->fingerprint != search.fingerprint) {
        search.notes.emplace_back(
            "The source, start, launch or GPU has changed since the last search, so this one started over.");
        return {};
    }
    std::vector<SweepPoint> kept;
    std::size_t outside = 0;
    for (SweepPoint& point : earlier.points) {
        const bool was_the_start = point.at == earlier.search->start;
        add_new_axes(point.at, plan.spec, start.at);
        // The fingerprint covers only the start's headers, so a point that read other headers is tried again.
        const bool has_own_headers = !point.source_hash.empty() && point.source_hash != start.source_hash;
        if (was_the_start || point.at == start.at || has_own_headers || may_have_failed_by_chance(point)) continue;
        if (plan.space.find(point.at)) {
            kept.push_back(std::move(point));
        } else {
            ++outside;
        }
    }
    if (outside > 0)
        search.notes.push_back(
            fmt::format("This leaves out {} of the last search, which the axes and conditions no longer include.",
                        count_of(outside, "point")));
    search.resumed_points = kept.size();
    if (!kept.empty()) search.seconds = earlier.search->seconds;
    return kept;
}

}  // namespace warpbench
