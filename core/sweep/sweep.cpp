#include "experiment/sweep.hpp"

#include "experiment/kernel_summary.hpp"
#include "experiment/sweep_builds.hpp"

namespace warpbench {
namespace {

std::string value_at(const Coordinates& at, const std::string& key) {
    const auto found = at.find(key);
    return found != at.end() ? found->second : "";
}

class Sweeper {
public:
    Sweeper(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
            const std::stop_token& stop)
        : job_(job), plan_(plan), runner_(runner), options_(options), stop_(stop) {}

    void choose_gpu_named(const std::string& name) {
        if (!job_.runs) return;
        runner_.choose(name.empty() ? job_.gpu : choose_gpu(job_.settings.gpu_connections, name).value());
        gpu_ = runner_.probe(stop_);
        references_.clear();
    }

    SweepPoint finish(const Coordinates& at, const Result<SweptBuild>& built) {
        SweepPoint point{.at = at, .config = job_.config};
        if (job_.runs) point.gpu_name = gpu_ ? gpu_->name : runner_.choice().name();
        // Two of one model, or one model in two places, are two series.
        if (at.contains(axis::gpu) && gpu_) point.gpu_name += " at " + at.at(axis::gpu);
        point.flags = flags_text(overrides_at(job_, at).value_or(ConfigSpec{}));
        point.config_flags =
            flags_text(job_.project.config(job_.config).value_or(ConfigSpec{}), job_.project.path.parent_path());
        const auto outcome = built.and_then([&](const SweptBuild& each) { return fill(point, each); });
        if (outcome) return point;
        std::tie(point.status, point.reason) = std::pair(to_string(outcome.error().kind), outcome.error().message);
        const Toolkit* toolkit = find_toolkit(job_.toolkits, at.at(axis::toolkit));
        if (toolkit != nullptr && !toolkit->supports(Target::parse(at.at(axis::target)).value()))
            point.status = "unsupported";
        if (gpu_ && outcome.error().kind == ErrorKind::missing_gpu) point.status = "cannot_run";
        return point;
    }

private:
    struct Reference {
        Coordinates at;
        Entrant entrant;
        std::uint64_t digest = 0;
        std::uint64_t unwritten = 0;
    };

    /// A kernel with none of its own is launched as the first of the swept ones that has.
    std::optional<LaunchSpec> launch_for(const Function& kernel, const Build& build, const Coordinates& at) const {
        auto launches = job_.project.launches;
        std::erase_if(launches, [this](const LaunchSpec& each) {
            return job_.spec.launch.empty() ? each.is_guess : each.name != job_.spec.launch;
        });
        auto own = launches_of(launches, kernel);
        for (const auto& name :
             plan_.kernels_are_rivals ? plan_.spec.find(axis::kernel)->values : std::vector<std::string>{}) {
            if (const auto rival = find_kernel(build.kernels, name); rival && own.empty())
                own = launches_of(launches, **rival);
        }
        if (own.empty() && !job_.spec.launch.empty()) own = launches;
        if (own.empty()) return std::nullopt;
        own.front().kernel = kernel.name;
        if (const auto block = value_at(at, axis::block); !block.empty()) {
            const auto sides = split(block, 'x');
            own.front().block.assign(sides.begin(), sides.end());
        }
        return own.front();
    }

    Result<> fill(SweepPoint& point, const SweptBuild& built) {
        const Build& build = *built.build;
        point.source_hash = source_hash(job_.snapshot, build.user_headers);
        std::span<const Function> kernels = build.kernels;
        if (point.at.contains(axis::kernel)) {
            WB_TRY(kernel, find_kernel(build.kernels, point.at.at(axis::kernel)));
            kernels = {kernel, 1};
        }
        std::vector<std::string> assignments = job_.assignments;
        BlockChoice block;
        for (const auto& [key, value] : point.at) {
            if (key.starts_with(axis::parameter)) assignments.push_back(axis::label(key, value));
            for (const auto side : key == axis::block ? split(value, 'x') : std::vector<std::string_view>{})
                block.threads = std::min(block.threads.value_or(1), 1 << 14) * parse_number<int>(side).value();
        }
        WB_TRY(parameters, job_.project.parameters_with(assignments, build.options.macros));
        WB_TRY(cubin, read_elf(build.cubin));
        const auto ptx = ptx_program(build);
        WB_TRY(unswept, job_.project.parameters_with(job_.assignments));
        std::optional<LaunchSpec> launch;
        for (const Function& kernel : kernels) {
            launch = launch_for(kernel, build, point.at);
            if (launch)
                point.launches[launch->name] =
                    launch_hash(*job_.project.launch(launch->name).value(), unswept, point.at);
            const auto known =
                block_shape(kernel, *ptx, block, launch ? &*launch : nullptr, parameters).value_or(std::nullopt);
            point.kernels.push_back(summarise_kernel(build, kernel, cubin, *ptx, known));
        }
        if (!job_.runs) return {};
        WB_CHECK(gpu_);
        if (!launch) return fail(ErrorKind::bad_input, "{} has no launch", kernels.front().short_name);
        return time(point, {built.toolkit, built.build, *launch, parameters});
    }

    Result<> time(SweepPoint& point, const Entrant& entrant) {
        TimingOptions options = options_.timing;
        options.caches = {job_.spec.cache};
        WB_TRY(timing, run_timing(runner_, {&entrant, 1}, options, stop_));
        const Measurement& m = timing.sides().front();
        SweptTime time{.gpu = m.gpu,
                       .launch = m.launch_name,
                       .launch_hash = point.launches.at(m.launch_name),
                       .executed_target = m.executed_target,
                       .loaded_as = m.loaded_as,
                       .registers = m.registers,
                       .cache = m.cache,
                       .summary = m.summary,
                       .samples = m.samples_us.size(),
                       .gigabytes_per_second = m.gigabytes_per_second(),
                       .gigaflops = m.gigaflops(),
                       .date = m.date};
        for (const Unwritten& each : m.outputs->unwritten) time.unwritten += each.count;
        if (options_.describe) options_.describe(timing, time);
        if (timing.is_wrong())
            return fail(ErrorKind::wrong_output, "{}",
                        time.warnings.empty() ? "the result is wrong" : time.warnings.front());
        WB_TRY(differs_from, check_against_first({point.at, entrant, m.outputs->digest, time.unwritten}));
        time.differs_from = differs_from;
        point.time = std::move(time);
        point.launches.clear();
        return {};
    }

    /// A variant that is fast because it is wrong must not pass for the best one. Equal digests need no second run.
    Result<std::string> check_against_first(const Reference& point) {
        Coordinates group = point.at;
        std::erase_if(group, [this](const auto& entry) {
            return !entry.first.starts_with(axis::parameter) &&
                   (entry.first != axis::kernel || plan_.kernels_are_rivals);
        });
        Reference& first = references_.try_emplace(group, point).first->second;
        // One that did only part of the work is no measure for the others.
        if (point.unwritten < first.unwritten) first = point;
        if (first.digest == point.digest) return "";
        TimingOptions options = options_.timing;
        options.checks_only = true;
        const auto both = run_timing(runner_, std::array{first.entrant, point.entrant}, options, stop_);
        // Buffers of other sizes cannot be compared.
        if (!both && both.error().kind != ErrorKind::bad_input) return fail(both.error());
        if (!both || !both->is_wrong()) return "";
        std::vector<std::string> labels;
        for (const auto& [key, value] : first.at) {
            if (point.at.at(key) != value) labels.push_back(axis::label(key, value));
        }
        return join(labels, ", ");
    }

    const SweepJob& job_;
    const SweepPlan& plan_;
    RunnerClient& runner_;
    const SweepOptions& options_;
    const std::stop_token& stop_;
    Result<Gpu> gpu_ = cancelled();
    std::map<Coordinates, Reference> references_;
};

}  // namespace

Result<> run_sweep(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                   const std::function<void(SweepPoint)>& on_point, const std::stop_token& stop) {
    SweepBuilds builds(job, plan, options.timing.compile);
    Sweeper sweeper(job, plan, runner, options, stop);
    const SweepAxis* gpus = plan.spec.find(axis::gpu);
    // One GPU after another, so that each connection is opened once.
    for (const auto& gpu : gpus != nullptr ? gpus->values : std::vector<std::string>{""}) {
        sweeper.choose_gpu_named(gpu);
        std::vector<std::size_t> waiting;
        for (std::size_t i = 0; i < plan.points.size(); ++i) {
            if (value_at(plan.points[i], axis::gpu) == gpu) waiting.push_back(i);
        }
        while (!waiting.empty()) {
            // Times are taken in order, so that the first point is the one that the others are checked against.
            std::vector<std::size_t> first{waiting.front()};
            const auto ready = builds.take_ready(job.runs ? first : waiting, stop);
            if (!ready || (job.runs && stop.stop_requested())) return cancelled();
            std::erase(waiting, *ready);
            SweepPoint point = sweeper.finish(plan.points[*ready], builds.of(*ready));
            if (point.status == to_string(ErrorKind::cancelled)) return cancelled();
            on_point(std::move(point));
        }
    }
    return {};
}

}  // namespace warpbench
