#include "sweep/built_point.hpp"

#include "launch/launch_choice.hpp"
#include "names/kernel_lookup.hpp"
#include "results/fingerprints.hpp"
#include "sweep/sweep_conditions.hpp"

#include <algorithm>

namespace warpbench {
namespace {

BlockChoice block_at(const Coordinates& at) {
    if (!at.contains(axis::block)) return {};
    // The number of threads is capped so that it fits an int. No GPU accepts a block of this size anyway.
    constexpr std::uint64_t far_too_many = 1U << 30U;
    const Dimensions sides = block_sides(at.at(axis::block));
    return {.threads = static_cast<int>(std::min(volume(sides), far_too_many)), .sides = sides};
}

std::vector<std::string> assignments_at(const SweepJob& job, const Coordinates& at) {
    std::vector<std::string> assignments = job.assignments;
    for (const auto& [key, value] : at) {
        if (key.starts_with(axis::parameter)) assignments.push_back(axis::label(key, value));
    }
    return assignments;
}

/// A kernel with no launch of its own takes that of the first variant that has one, or else the sweep's.
std::optional<LaunchSpec> own_or_borrowed_launch(const SweepPlan& plan, const Project& project, const Function& kernel,
                                                 const Build& build) {
    const auto wish = LaunchWish::named_or_confirmed(plan.spec.launch);
    if (auto own = choose_launch(project.launches, kernel, wish)) return own;

    const SweepAxis* kernels = plan.spec.find(axis::kernel);
    if (kernels != nullptr && plan.kernels_are_variants) {
        for (const auto& name : kernels->values) {
            const auto variant = find_kernel(build.kernels, name);
            if (!variant) continue;
            if (const auto borrowed = choose_launch(project.launches, **variant, wish))
                return applied_to(*borrowed, kernel);
        }
    }
    if (plan.spec.launch.empty()) return std::nullopt;
    return applied_to(*project.launch(plan.spec.launch).value(), kernel);
}

}  // namespace

SweepPoint blank_point(const SweepJob& job, const SweepPlan& plan, const Coordinates& at) {
    SweepPoint point{.at = at, .config = job.base.choices().config};
    point.flags = flags_text(choices_at(job, at).value_or(Choices{}).overrides);
    point.config_flags = config_flags_text(project_for(job, at), point.config);
    if (plan.swept_template) point.instance = plan.swept_template->instance_at(at).value();
    return point;
}

void record_failure(SweepPoint& point, const Error& error, const SweepJob& job) {
    point.reason = error.message;
    const Toolkit* toolkit = find_toolkit(job.base.machine()->toolkits, point.at.at(axis::toolkit));
    const bool lacks_the_target =
        toolkit != nullptr && !toolkit->supports(Target::parse(point.at.at(axis::target)).value());
    point.status = lacks_the_target ? PointStatus::unsupported : PointStatus::failed;
    if (!lacks_the_target) point.failure = error.kind;
}

PointReader::PointReader(const SweepJob& job, const SweepPlan& plan, const SweptBuild& built,
                         const CompileOptions& options)
    : job_(job),
      plan_(plan),
      built_(built),
      options_(options),
      ptx_(ptx_program(*built.build)),
      summaries_(*built.build, *ptx_) {}

BuiltPoint PointReader::read(const Coordinates& at, const std::string& kernel, const std::stop_token& stop) {
    BuiltPoint built{blank_point(job_, plan_, at)};
    if (const auto filled = fill(built, kernel, stop); !filled) record_failure(built.point, filled.error(), job_);
    return built;
}

std::optional<LaunchSpec> PointReader::launch_at(const Coordinates& at, const Function& kernel) const {
    const Project& project = job_.base.project();
    auto launch = own_or_borrowed_launch(plan_, project, kernel, *built_.build);
    // An instance that is written with a macro, such as `tile<SIZE>`, matches no built kernel's name. So a launch that
    // spells its kernel exactly as the point does is accepted too.
    const auto same_name = std::ranges::find(project.launches, value_at(at, axis::kernel), &LaunchSpec::kernel);
    if (!launch && same_name != project.launches.end() && !same_name->is_guess) launch = applied_to(*same_name, kernel);

    if (launch && at.contains(axis::block)) {
        const auto sides = split(at.at(axis::block), 'x');
        launch->block.assign(sides.begin(), sides.end());
    }
    return launch;
}

Result<> PointReader::fill(BuiltPoint& built, const std::string& name, const std::stop_token& stop) {
    const Project& project = job_.base.project();
    const Build& build = *built_.build;
    SweepPoint& point = built.point;
    point.source_hash = source_hash(job_.base.snapshot(), build.user_headers);
    std::span<const Function> kernels = build.kernels;
    if (!name.empty()) {
        WB_TRY(kernel, find_kernel(build.kernels, name));
        kernels = {kernel, 1};
    }
    WB_TRY(parameters, project.parameters_with(assignments_at(job_, point.at), build.options.macros));
    WB_TRY(unswept_parameters, project.parameters_with(job_.assignments));

    std::optional<LaunchSpec> launch;
    for (const Function& kernel : kernels) {
        launch = launch_at(point.at, kernel);
        if (launch)
            point.launches[launch->name] =
                launch_hash(*project.launch(launch->name).value(), unswept_parameters, point.at);
        auto shape = block_shape(kernel, *ptx_, block_at(point.at), launch, parameters).value_or(std::nullopt);
        // The source's block size is used only without a launch. A point is timed with its launch, even a guessed one.
        if (!shape && !launch) shape = block_in_source(build, kernel, *ptx_, {}, std::nullopt);
        WB_TRY(summary, summaries_.of(kernel, shape));
        if (shape) summary.dynamic_shared_bytes = shape->dynamic_shared_bytes;
        if (plan_.spec.is_traced()) {
            const auto traced = trace(kernel, launch, parameters, block_at(point.at), stop);
            if (stop.stop_requested()) return cancelled();
            if (traced) {
                summary.trace = *traced;
            } else {
                point.reason = traced.error().message;
            }
        }
        point.kernels.push_back(std::move(summary));
    }
    if (!job_.runs) return {};

    // A point that is timed has exactly one kernel.
    if (!launch) return fail(ErrorKind::bad_input, "{} has no launch", kernels.front().short_name);
    built.kernel = KernelToTime{built_.toolkit, built_.build, *launch, parameters};
    return {};
}

Result<SweptTrace> PointReader::trace(const Function& kernel, const std::optional<LaunchSpec>& launch,
                                      const Parameters& parameters, const BlockChoice& block,
                                      const std::stop_token& stop) {
    if (!inspection_) {
        WB_TRY(inspection, inspect(built_.toolkit, built_.build, ptx_, options_, stop));
        inspection_ = std::move(inspection);
    }
    WB_TRY(traced, KernelTracer(*inspection_).trace(kernel, launch, parameters, block, TraceDepth::quick, stop));

    SweptTrace counts;
    if (traced->has_stated_size() && !traced->trace.was_cut_short) {
        const Counters& total = traced->heat.total();
        counts = {.executed = total.known(&Counters::executed),
                  .sectors = total.known(&Counters::sectors),
                  .ideal_sectors = total.known(&Counters::ideal_sectors),
                  .wavefronts = total.known(&Counters::wavefronts),
                  .ideal_wavefronts = total.known(&Counters::ideal_wavefronts)};
    }
    for (const Finding& finding : traced->findings) {
        if (!finding.is_hazard() || what_silences(finding, kernel, *inspection_, job_.base.project().ignored_rules))
            continue;
        counts.hazards.push_back(fmt::format("{}:{}: {}", fs::path(finding.place.file).filename().string(),
                                             finding.place.line, finding.message));
    }
    return counts;
}

}  // namespace warpbench
