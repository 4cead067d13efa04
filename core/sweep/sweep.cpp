#include "sweep/sweep.hpp"

#include "inspect/kernel_summary.hpp"
#include "launch/launch_choice.hpp"
#include "parse/kernel_lookup.hpp"
#include "results/fingerprints.hpp"
#include "sweep/sweep_builds.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::string value_at(const Coordinates& at, const std::string& key) {
    const auto found = at.find(key);
    return found != at.end() ? found->second : "";
}

/// The axis has been checked, so its value is one to three numbers with an x between them.
BlockChoice block_at(const Coordinates& at) {
    if (!at.contains(axis::block)) return {};

    // Such a block fits no GPU, and the product of a larger one could overflow.
    constexpr int far_too_many = 1 << 14;
    int threads = 1;
    for (const auto side : split(at.at(axis::block), 'x'))
        threads = std::min(threads, far_too_many) * parse_number<int>(side).value();
    return {.threads = threads};
}

/// Labels the point `at` by what sets it apart from `other`.
std::string label_against(const Coordinates& at, const Coordinates& other) {
    std::vector<std::string> labels;
    for (const auto& [key, value] : at) {
        if (other.at(key) != value) labels.push_back(axis::label(key, value));
    }
    return join(labels, ", ");
}

SweptTime without_samples(const Measurement& measured, std::string hash_of_launch) {
    SweptTime time{.gpu = measured.gpu,
                   .launch = measured.launch_name,
                   .launch_hash = std::move(hash_of_launch),
                   .executed_target = measured.executed_target,
                   .loaded_as = measured.loaded_as,
                   .registers = measured.registers,
                   .cache = measured.cache,
                   .summary = measured.summary,
                   .samples = measured.samples_us.size(),
                   .gigabytes_per_second = measured.gigabytes_per_second(),
                   .gigaflops = measured.gigaflops(),
                   .date = measured.date};
    for (const Unwritten& each : measured.outputs->unwritten) time.unwritten += each.count;
    return time;
}

/// Turns the builds of a sweep into its points, and times them on one GPU after another.
class PointMaker {
public:
    PointMaker(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
               const std::stop_token& stop)
        : job_(job), project_(job.base.project()), plan_(plan), runner_(runner), options_(options), stop_(stop) {}

    /// An empty name means the job's own GPU.
    void use_gpu(const std::string& name) {
        if (!job_.runs) return;
        const auto& connections = job_.base.machine()->settings.gpu_connections;
        runner_.choose(name.empty() ? job_.gpu : choose_gpu(connections, name).value());
        gpu_ = runner_.probe(stop_);
        references_.clear();
    }

    SweepPoint make_point(const Coordinates& at, const Result<SweptBuild>& built) {
        SweepPoint point{.at = at, .config = job_.base.choices().config};
        point.gpu_name = gpu_name(at);
        point.flags = flags_text(choices_at(job_, at).value_or(Choices{}).overrides);
        point.config_flags = config_flags_text(project_for(job_, at), point.config);
        if (!built) {
            record_failure(point, built.error());
        } else if (const auto filled = fill(point, *built); !filled) {
            record_failure(point, filled.error());
        }
        return point;
    }

private:
    /// A timed point whose outputs later points are checked against.
    struct Reference {
        Coordinates at;
        KernelToTime kernel;
        std::uint64_t digest = 0;
        std::uint64_t unwritten = 0;
    };

    std::string gpu_name(const Coordinates& at) const {
        if (!job_.runs) return "";
        if (!gpu_) return runner_.choice().name();
        // Two GPUs of one model, or one model in two places, must not be plotted as one series.
        if (at.contains(axis::gpu)) return gpu_->name + " at " + at.at(axis::gpu);
        return gpu_->name;
    }

    void record_failure(SweepPoint& point, const Error& error) const {
        point.reason = error.message;
        const Toolkit* toolkit = find_toolkit(job_.base.machine()->toolkits, point.at.at(axis::toolkit));
        if (gpu_ && error.kind == ErrorKind::missing_gpu) {
            point.status = PointStatus::cannot_run;
        } else if (toolkit != nullptr && !toolkit->supports(Target::parse(point.at.at(axis::target)).value())) {
            point.status = PointStatus::unsupported;
        } else {
            point.status = PointStatus::failed;
            point.failure = error.kind;
        }
    }

    /// A kernel with no launch of its own takes that of the first variant that has one, or else the sweep's.
    std::optional<LaunchSpec> own_or_borrowed_launch(const Function& kernel, const Build& build) const {
        const auto wish = LaunchWish::named_or_confirmed(job_.spec.launch);
        if (auto own = choose_launch(project_.launches, kernel, wish)) return own;

        if (plan_.kernels_are_variants) {
            for (const auto& name : plan_.spec.find(axis::kernel)->values) {
                const auto variant = find_kernel(build.kernels, name);
                if (!variant) continue;
                if (const auto borrowed = choose_launch(project_.launches, **variant, wish))
                    return applied_to(*borrowed, kernel);
            }
        }
        if (job_.spec.launch.empty()) return std::nullopt;
        return applied_to(*project_.launch(job_.spec.launch).value(), kernel);
    }

    std::optional<LaunchSpec> launch_at(const Coordinates& at, const Function& kernel, const Build& build) const {
        auto launch = own_or_borrowed_launch(kernel, build);
        if (launch && at.contains(axis::block)) {
            const auto sides = split(at.at(axis::block), 'x');
            launch->block.assign(sides.begin(), sides.end());
        }
        return launch;
    }

    std::vector<std::string> assignments_at(const Coordinates& at) const {
        std::vector<std::string> assignments = job_.assignments;
        for (const auto& [key, value] : at) {
            if (key.starts_with(axis::parameter)) assignments.push_back(axis::label(key, value));
        }
        return assignments;
    }

    Result<> fill(SweepPoint& point, const SweptBuild& built) {
        const Build& build = *built.build;
        point.source_hash = source_hash(job_.base.snapshot(), build.user_headers);
        std::span<const Function> kernels = build.kernels;
        if (point.at.contains(axis::kernel)) {
            WB_TRY(kernel, find_kernel(build.kernels, point.at.at(axis::kernel)));
            kernels = {kernel, 1};
        }
        WB_TRY(parameters, project_.parameters_with(assignments_at(point.at), build.options.macros));
        WB_TRY(unswept, project_.parameters_with(job_.assignments));
        const auto ptx = ptx_program(build);
        KernelSummaries summaries(build, *ptx);

        std::optional<LaunchSpec> launch;
        for (const Function& kernel : kernels) {
            launch = launch_at(point.at, kernel, build);
            if (launch) {
                const LaunchSpec& as_written = *project_.launch(launch->name).value();
                point.launches[launch->name] = launch_hash(as_written, unswept, point.at);
            }
            auto shape = block_shape(kernel, *ptx, block_at(point.at), launch, parameters).value_or(std::nullopt);
            // A point that has a launch is timed with it, even if that is a guess.
            if (!shape && !launch) shape = block_in_source(build, kernel, *ptx, {}, std::nullopt);
            WB_TRY(summary, summaries.of(kernel, shape));
            point.kernels.push_back(std::move(summary));
        }
        if (!job_.runs) return {};

        // A point that is timed has exactly one kernel.
        WB_CHECK(gpu_);
        if (!launch) return fail(ErrorKind::bad_input, "{} has no launch", kernels.front().short_name);
        return add_time(point, {built.toolkit, built.build, *launch, parameters});
    }

    Result<> add_time(SweepPoint& point, const KernelToTime& kernel) {
        TimingOptions options = options_.timing;
        options.caches = {job_.spec.cache};
        WB_TRY(timing, run_timing(runner_, {&kernel, 1}, options, stop_));

        const Measurement& measured = timing.sides().front();
        SweptTime time = without_samples(measured, point.launches.at(measured.launch_name));
        if (options_.describe) options_.describe(timing, time);
        if (timing.is_wrong()) {
            const std::string why = time.warnings.empty() ? "the result is wrong" : time.warnings.front();
            return fail(ErrorKind::wrong_output, "{}", why);
        }
        WB_CHECK(check_against_reference({point.at, kernel, measured.outputs->digest, time.unwritten}, time));
        point.time = std::move(time);
        point.launches.clear();
        return {};
    }

    /// Points should give the same outputs, unless they differ in a parameter or are of unrelated kernels.
    Coordinates group_of(const Coordinates& at) const {
        Coordinates group;
        for (const auto& [key, value] : at) {
            const bool is_unrelated_kernel = key == axis::kernel && !plan_.kernels_are_variants;
            if (key.starts_with(axis::parameter) || is_unrelated_kernel) group[key] = value;
        }
        return group;
    }

    /// A variant that is fast because it is wrong must not pass for the best one. So `time` is told when the
    /// point's outputs do not match its reference's, or are not the same bytes and cannot be compared.
    Result<> check_against_reference(const Reference& point, SweptTime& time) {
        const Coordinates group = group_of(point.at);
        references_.try_emplace(group, point);
        Reference& reference = references_.at(group);
        // A point that did only part of the work is no measure for the others.
        if (point.unwritten < reference.unwritten) reference = point;
        if (reference.digest == point.digest) return {};

        TimingOptions options = options_.timing;
        options.checks_only = true;
        const auto both = run_timing(runner_, std::array{reference.kernel, point.kernel}, options, stop_);
        const std::string label = label_against(reference.at, point.at);
        if (!both) {
            // Each launch has run by itself, so what is refused is the pair, as when their buffers differ in size.
            if (both.error().kind != ErrorKind::bad_input) return fail(both.error());
            time.unchecked = fmt::format("with {} as A, {}", label, both.error().message);
        } else if (both->is_wrong()) {
            time.differs_from = label;
        } else if (both->is_unchecked()) {
            time.unchecked = fmt::format("it has no output that could be compared with one of {}", label);
        }
        return {};
    }

    const SweepJob& job_;
    const Project& project_;
    const SweepPlan& plan_;
    RunnerClient& runner_;
    const SweepOptions& options_;
    const std::stop_token& stop_;
    Result<Gpu> gpu_ = fail(ErrorKind::missing_gpu, "no GPU has been chosen");
    std::map<Coordinates, Reference> references_;
};

}  // namespace

Result<> run_sweep(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                   const std::function<void(SweepPoint)>& on_point, const std::stop_token& stop) {
    SweepBuilds builds(job, plan, options.timing.compile);
    PointMaker maker(job, plan, runner, options, stop);
    std::vector<std::string> gpus{""};
    if (const SweepAxis* swept = plan.spec.find(axis::gpu)) gpus = swept->values;

    // The GPUs take turns, so that each connection is opened once.
    for (const auto& gpu : gpus) {
        maker.use_gpu(gpu);
        std::vector<std::size_t> waiting;
        for (std::size_t i = 0; i < plan.points.size(); ++i) {
            if (value_at(plan.points[i], axis::gpu) == gpu) waiting.push_back(i);
        }
        while (!waiting.empty()) {
            // Times are taken in order, so that the first point is the one that the others are checked against.
            const std::size_t eligible = job.runs ? 1 : waiting.size();
            const auto ready = builds.wait_for_any(std::span(waiting).first(eligible), stop);
            if (!ready || (job.runs && stop.stop_requested())) return cancelled();
            std::erase(waiting, *ready);

            SweepPoint point = maker.make_point(plan.points[*ready], builds.of(*ready));
            if (point.failed_with(ErrorKind::cancelled)) return cancelled();
            on_point(std::move(point));
        }
    }
    return {};
}

}  // namespace warpbench
