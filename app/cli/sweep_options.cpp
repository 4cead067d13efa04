#include "sweep_options.hpp"

#include "captured_launch_options.hpp"
#include "project/launch_writer.hpp"
#include "project/sweep_table.hpp"
#include "report/build/text_report.hpp"
#include "report/timing/timing_words.hpp"
#include "request/includers.hpp"
#include "results/fingerprints.hpp"
#include "source_request.hpp"

#include <algorithm>

namespace warpbench::cli {
namespace {

/// Turns "K=4" and a later "K=8" into "K=4,8".
std::vector<std::string> with_repeats_joined(std::span<const std::string> assignments) {
    std::vector<std::string> joined;
    for (const std::string& each : assignments) {
        const auto has_its_name = [&each](const std::string& other) {
            return trim(before(other, "=")) == trim(before(each, "="));
        };
        if (const auto earlier = std::ranges::find_if(joined, has_its_name); earlier != joined.end()) {
            *earlier += fmt::format(",{}", after(each, "="));
        } else {
            joined.push_back(each);
        }
    }
    return joined;
}

Result<std::vector<SweepAxis>> axes_of(const SpaceOptions& options) {
    const SourceOptions& source = options.source;
    std::vector<Result<SweepAxis>> made;
    for (const auto& [key, list] : {std::pair{axis::gpu, source.gpu.name},
                                    {axis::kernel, source.kernel},
                                    {axis::toolkit, source.toolkit},
                                    {axis::target, source.arch},
                                    {axis::register_cap, options.caps},
                                    {axis::block, options.blocks}}) {
        // A single GPU only says where the sweep runs, so it is not an axis.
        const bool is_one_gpu = key == axis::gpu && !contains(list, ",");
        if (!list.empty() && !is_one_gpu) made.push_back(make_axis(key, split_list(list)));
    }
    if (!options.flag_sets.empty()) made.push_back(make_axis(axis::flags, options.flag_sets));
    for (const auto& each : with_repeats_joined(options.template_parameters))
        made.push_back(make_named_axis(axis::template_parameter, each));
    std::vector<std::string> defines;
    defines.reserve(source.defines.size());
    for (const auto& define : source.defines) defines.push_back(contains(define, "=") ? define : define + "=1");
    for (const auto& each : with_repeats_joined(defines)) made.push_back(make_named_axis(axis::define, each));
    for (const auto& each : with_repeats_joined(source.parameters))
        made.push_back(make_named_axis(axis::parameter, each));
    std::vector<SweepAxis> axes;
    for (const auto& each : made) {
        WB_CHECK(each);
        axes.push_back(*each);
    }
    return axes;
}

/// The command line's axes replace those of a saved sweep, and its conditions are added to that one's.
Result<SweepSpec> spec_of(const SpaceOptions& options, SweepUse use, const std::vector<SweepAxis>& axes,
                          const Project& project) {
    // An option with one value, such as --param N=2048, says what to tune for and gives a search nothing to vary.
    const auto says_what_varies = [use](const SweepAxis& each) {
        return use != SweepUse::search || each.values.size() > 1;
    };
    const bool has_axes = std::ranges::any_of(axes, says_what_varies);
    SweepSpec spec;
    if (!options.saved.empty() || (!has_axes && !project.sweeps.empty())) {
        WB_TRY(saved, project.sweep(options.saved.empty() ? project.sweeps.front().name : options.saved));
        spec = *saved;
    } else if (!has_axes) {
        return fail(ErrorKind::bad_input, "say what to sweep over, as with --arch all or --template BK=8,16");
    }
    for (const SweepAxis& each : axes) {
        const auto same = std::ranges::find(spec.axes, each.key, &SweepAxis::key);
        if (same != spec.axes.end()) {
            *same = each;
        } else {
            spec.axes.push_back(each);
        }
    }
    for (const std::string& condition : options.conditions) {
        if (std::ranges::count(spec.conditions, condition) == 0) spec.conditions.push_back(condition);
    }
    if (!options.launch.empty()) spec.launch = options.launch;
    if (!options.l2.empty()) spec.cache = options.l2 == "warm" ? CacheState::warm : CacheState::cold;
    if (!options.save_as.empty()) spec.name = options.save_as;
    return spec;
}

/// A saved sweep has no --flags of its own, so they go into its axis of flags.
SweepSpec with_flags(SweepSpec spec, const ConfigSpec& overrides) {
    if (overrides.flags.empty()) return spec;
    if (spec.find(axis::flags) == nullptr) spec.axes.push_back({axis::flags, {""}});
    for (auto& value : std::ranges::find(spec.axes, axis::flags, &SweepAxis::key)->values)
        value = std::string(trim(fmt::format("{} {}", flags_text(overrides), value)));
    return spec;
}

/// Returns the options that every point shares. The others are axes, which each point lays over these.
SourceOptions options_of_every_point(const SourceOptions& source, SweepUse use) {
    SourceOptions common = source;
    common.toolkit.clear();
    common.kernel.clear();
    common.defines.clear();
    common.parameters.clear();
    // The GPU is asked for its target where none is given, and for a search, which must start from code that runs.
    common.arch = source.arch.empty() || use == SweepUse::search ? "" : Target().name();
    // The first of several GPUs stands for all.
    if (to_lower(source.gpu.name) == axis::all) {
        common.gpu.name.clear();
    } else if (!source.gpu.name.empty()) {
        common.gpu.name = split_list(source.gpu.name).front();
    }
    return common;
}

/// Returns the request that the points start from: the job's base, or the includer's request for a header that needs
/// one. That is tested on the first point that can be built, because the header may rely on a macro or an instance that
/// only the axes give.
Result<Request> base_to_sweep(const SweepJob& job, const CompileOptions& options, const Console& console) {
    if (!is_header(job.base.snapshot())) return job.base;

    // A header that needs its includer may fail before its templates are found. There is then no plan, and the header
    // is tested once, as it is written.
    const auto plan = plan_points(job, console.stop());
    if (!plan && !job.spec.has_template_axes()) return fail(plan.error());
    const std::size_t candidates = plan ? plan->space.size() : 1;
    for (std::size_t i = 0; i < candidates; ++i) {
        const Coordinates at = plan ? plan->space.at(i) : Coordinates();
        const auto request = plan ? request_at(job, at, console.stop()) : job.base;
        if (!request || !request->toolkit().supports(request->config().target)) continue;

        std::string kernel = value_at(at, axis::kernel);
        if (plan && plan->swept_template) kernel = plan->swept_template->instance_at(at).value();
        const auto built = build_named_file(*request, options, kernel, console.stop());
        if (!built && built.error().kind == ErrorKind::untrusted) return fail(built.error());
        // Any other failure is reported with its point.
        if (!built || built->request.input().wanted_headers.empty()) break;
        console.warn(diagnostics_text(built->made.build.diagnostics));
        return resolve(built->request.input(), job.base.choices(), job.base.machine(), console.stop());
    }
    return job.base;
}

}  // namespace

Result<SweepJob> sweep_job_of(const SpaceOptions& options, SweepUse use, std::optional<bool> trace,
                              RunnerClient& runner, const Console& console) {
    WB_CHECK(check_results_name(options.output));
    WB_TRY(axes, axes_of(options));
    WB_TRY(source, with_source_for_capture(options.source, console));
    if (!source.capture.file.empty() && !options.save_as.empty())
        return fail(ErrorKind::bad_input,
                    "--save cannot store --capture. Write a launch with `capture = \"{}\"` into the project file, and "
                    "name it with --launch",
                    source.capture.file);
    if (to_lower(source.gpu.name) == axis::all)
        console.warn(
            "note: --gpu has no value 'all', so only the default GPU is used; list the GPUs, as in local:0,local:1\n");
    WB_TRY(named, request_for_gpu(options_of_every_point(source, use), runner, console.stop()));
    WB_TRY(spec, spec_of(options, use, axes, named.project()));
    // Naming the captured launch as the sweep's lets the other kernels of --kernel use it too.
    if (!source.capture.file.empty() && spec.launch.empty()) spec.launch = named.project().launches.front().name;
    console.warn(diagnostics_text(doubts_about_captures(named.project())));
    if (trace) spec.trace = trace;

    SweepJob job{.base = named, .spec = spec, .gpu = runner.choice(), .runs = use != SweepUse::builds};
    const CompileOptions compile = compile_options(options.source);
    const auto add_base_build = [&]() -> Result<> {
        if (use != SweepUse::search && !spec.has_template_axes() && spec.conditions.empty()) return {};
        WB_TRY(build, make_base_build(job, compile, console.stop()));
        job.base_build = build;
        return {};
    };
    WB_CHECK(add_base_build());
    WB_TRY(base, base_to_sweep(job, compile, console));
    job.base = base;
    if (base.snapshot().path != named.snapshot().path) WB_CHECK(add_base_build());
    console.warn(diagnostics_text(base.notes()));
    return job;
}

Result<> save_sweep_if_asked(const SpaceOptions& options, const SweepJob& job) {
    if (options.save_as.empty()) return {};
    const fs::path& path = job.base.project().path;
    return edit_project_file(path, job.base.input().named_file(), [&](std::string text) {
        return with_sweep(std::move(text), path, with_flags(job.spec, job.base.choices().overrides));
    });
}

SweepOptions sweep_options_of(const SpaceOptions& options) {
    return {TimingChoices().timing_options(options.source.timeout_s, compile_options(options.source)), describe_swept};
}

}  // namespace warpbench::cli
