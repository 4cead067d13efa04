#include "tune/search.hpp"

#include "measure/launch_fit.hpp"
#include "names/kernel_lookup.hpp"
#include "sweep/sweep_builds.hpp"
#include "tune/contenders.hpp"
#include "tune/local_search.hpp"
#include "tune/proof.hpp"
#include "tune/resuming.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A point whose best sample is this much slower than the fastest median gets no more samples.
constexpr double hopeless_ratio = 1.05;
constexpr std::size_t least_in_flight = 8;
constexpr std::size_t most_instances_in_a_build = 16;

/// Whether the failure lies with the machine, so that every further point would have it too.
bool ends_the_search(const SweepPoint& point) {
    return point.failed_with(ErrorKind::cancelled) || point.failed_with(ErrorKind::connection_failed) ||
           point.failed_with(ErrorKind::missing_gpu);
}

Error failure_of_start(const SweepPoint& point) {
    ErrorKind kind = point.status == PointStatus::failed ? point.failure : ErrorKind::bad_input;
    if (point.status == PointStatus::hazard) kind = ErrorKind::wrong_output;
    const std::string name = point.instance.empty() ? value_at(point.at, axis::kernel) : point.instance;
    return {kind, fmt::format("the search starts from {}, which has to work: {}", name, point.reason)};
}

/// A source, its instance or its launch may rely on a macro to which only an axis gives a proper value.
bool may_lack_a_macro(const SweepPoint& start, const SweepSpec& spec) {
    const auto is_a_swept_macro = [](const SweepAxis& each) {
        return each.key.starts_with(axis::define) && each.values.size() > 1;
    };
    return (is_ruled_out(start) || start.failed_with(ErrorKind::bad_input)) &&
           std::ranges::any_of(spec.axes, is_a_swept_macro);
}

class SearchRun {
public:
    SearchRun(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
              const SearchBudget& budget, const std::stop_token& stop)
        : job_(job),
          plan_(plan),
          options_(options),
          budget_(budget),
          stop_(stop),
          deadline_(began_ +
                    std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(budget.seconds))),
          builds_(job, plan, options.timing.compile),
          timer_(job, plan, runner, options, PointTimer::Reference::first_point, stop),
          chooser_(plan.space, budget.seed) {}

    Result<> run(SweepResults& results, const std::function<void()>& on_change) {
        std::vector<SweepPoint> failed;
        WB_TRY(start, time_the_start(failed));
        begin_with(start, results);
        for (SweepPoint& point : failed) add(std::move(point), results);
        on_change();

        while (timed_in_this_run_ < budget_.most_timed && Clock::now() < deadline_) {
            propose_more();
            if (in_flight_ == 0) break;
            auto built = builds_.take(is_any_point, stop_, deadline_);
            if (!built) break;
            --in_flight_;
            try_point(*built);
            if (ends_the_search(built->point)) return fail(built->point.failure, "{}", built->point.reason);
            add(std::move(built->point), results);
            on_change();
        }
        if (stop_.stop_requested()) return cancelled();
        return {};
    }

private:
    /// A timed point and its launch. A later point with the same code and launch takes its outcome, and is not run.
    struct TimedCode {
        Launch launch;
        SweepPoint point;
    };

    static bool is_any_point(const Coordinates& /*at*/) { return true; }

    /// Waits for the build of a point, which must have been queued, and tries the point.
    Result<BuiltPoint> try_as_start(const Coordinates& wanted) {
        auto built = builds_.take([&wanted](const Coordinates& at) { return at == wanted; }, stop_);
        if (!built) return cancelled();
        try_point(*built);
        if (ends_the_search(built->point)) return fail(built->point.failure, "{}", built->point.reason);
        return std::move(*built);
    }

    /// Times the untuned kernel. If there is none, or it may need a swept macro, the start is the first point that
    /// works, and the points that were tried before it go into `failed`.
    Result<BuiltPoint> time_the_start(std::vector<SweepPoint>& failed) {
        const Coordinates own = start_of(job_, plan_);
        const bool has_own_start = !plan_.swept_template || plan_.swept_template->instance_at(own);
        if (has_own_start) builds_.add({own});
        WB_TRY(gpu, timer_.use_gpu(value_at(own, axis::gpu)));
        gpu_ = gpu;
        if (!has_own_start) return first_point_that_works(failed);

        WB_TRY(built, try_as_start(own));
        if (built.point.is_ok()) return std::move(built);
        if (!may_lack_a_macro(built.point, plan_.spec)) return fail(failure_of_start(built.point));
        notes_.push_back(
            fmt::format("The start is the first point that works, because the kernel fails as it is written: {}",
                        built.point.reason));
        return first_point_that_works(failed);
    }

    Result<BuiltPoint> first_point_that_works(std::vector<SweepPoint>& failed) {
        std::size_t queued = 0;
        for (std::size_t i = 0; i < plan_.space.size() && (i == 0 || Clock::now() < deadline_); ++i) {
            // The next few points are built meanwhile, so that every worker is busy.
            while (queued < std::min(i + builds_.workers(), plan_.space.size())) {
                builds_.add({plan_.space.at(queued)});
                chooser_.note_proposed(queued);
                ++queued;
            }
            WB_TRY(built, try_as_start(plan_.space.at(i)));
            in_flight_ = queued - i - 1;
            if (built.point.is_ok()) return std::move(built);
            failed.push_back(std::move(built.point));
        }
        return fail(failure_of_start(failed.front()));
    }

    void begin_with(const BuiltPoint& start, SweepResults& results) {
        Search search{.fingerprint = search_fingerprint(job_, start),
                      .space_size = plan_.space.size(),
                      .start = start.point.at,
                      .notes = notes_};
        std::vector<SweepPoint> earlier = points_to_resume(std::move(results), plan_, start.point, search);
        earlier_seconds_ = search.seconds;

        results = {.source = job_.base.input().named_file().filename().string(), .spec = plan_.spec, .search = search};
        add(start.point, results);
        for (SweepPoint& point : earlier) add(std::move(point), results);
    }

    void add(SweepPoint point, SweepResults& results) {
        // A point that was queued before the start was known may be one of an earlier search too.
        if (added_.contains(point.at)) return;
        added_.insert(point.at);
        results.points.push_back(std::move(point));
        const SweepPoint& added = results.points.back();
        const bool is_right = can_win(added, results.points.front());
        if (is_right) fastest_us_ = std::min(fastest_us_, added.time.value().summary.median);
        if (added.time) ++points_with_time_;
        if (const auto index = plan_.space.find(added.at)) {
            if (is_right) {
                chooser_.note_time(*index, added.time.value().summary.median);
            } else {
                chooser_.note_failure(*index);
            }
        }

        results.search.value().seconds =
            earlier_seconds_ + std::chrono::duration<double>(Clock::now() - began_).count();
    }

    /// Queues just enough points to keep every core busy. More would do harm, because each is chosen before the times
    /// of the queued ones are known. Where most points fail, more are needed to keep the GPU busy, and several
    /// instances then share a build.
    void propose_more() {
        const std::size_t tried_per_timed_point = std::clamp<std::size_t>(added_.size() / points_with_time_, 1, 8);
        const std::size_t wanted = std::max(least_in_flight, builds_.workers() + 2) * tried_per_timed_point;
        const std::size_t batch = std::clamp<std::size_t>(wanted / builds_.workers(), 1, most_instances_in_a_build);
        while (in_flight_ + batch <= wanted) {
            std::map<Coordinates, std::vector<Coordinates>> by_config;
            for (std::size_t i = 0; i < batch; ++i) {
                const auto point = chooser_.propose();
                if (!point) break;
                Coordinates config = build_coordinates(plan_.space.at(*point));
                std::erase_if(config,
                              [](const auto& entry) { return entry.first.starts_with(axis::template_parameter); });
                by_config[config].push_back(plan_.space.at(*point));
                ++in_flight_;
            }
            if (by_config.empty()) return;
            for (auto& [config, group] : by_config) builds_.add(std::move(group));
        }
    }

    /// Returns the point's launch, with the kernel's name cleared so that the launches of two instances can be equal.
    /// If the point must not reach the GPU, this records why and returns nothing.
    std::optional<Launch> admit(BuiltPoint& built) const {
        SweepPoint& point = built.point;
        if (!point.is_ok()) return std::nullopt;
        const KernelToTime& to_time = built.kernel.value();
        auto runnable = make_runnable(to_time, gpu_, options_.timing.compile, stop_);
        if (!runnable) {
            record_failure(point, runnable.error(), job_);
            return std::nullopt;
        }
        const Function& kernel = *find_kernel(to_time.build->kernels, to_time.spec.kernel).value();
        if (const auto fits = check_launch_fits(runnable->launch, kernel, to_time.build->config.target); !fits) {
            point.status = PointStatus::does_not_fit;
            point.reason = fits.error().message;
            return std::nullopt;
        }
        if (const SweptKernel& summary = point.kernels.front(); summary.has_a_hazard()) {
            point.status = PointStatus::hazard;
            point.reason = summary.trace.value().hazards.front();
            return std::nullopt;
        }
        runnable->launch.kernel.clear();
        return std::move(runnable->launch);
    }

    void try_point(BuiltPoint& built) {
        SweepPoint& point = built.point;
        point.gpu_name = timer_.gpu_name(point.at);
        const auto launch = admit(built);
        if (!launch) return;

        std::vector<TimedCode>& same_code = timed_code_[code_key(built)];
        if (const auto same = std::ranges::find(same_code, *launch, &TimedCode::launch); same != same_code.end()) {
            take_outcome_of(same->point, point);
            return;
        }
        const bool is_the_start = added_.empty();
        timer_.time(built, is_the_start ? std::nullopt : std::optional(hopeless_ratio * fastest_us_));
        ++timed_in_this_run_;
        same_code.push_back({*launch, point});
    }

    /// Returns a key that is equal for points that run the same code. It includes the PTX where the driver compiles
    /// that for this GPU, and the flags where the code is relocatable, since the link may still change such code.
    std::string code_key(const BuiltPoint& built) const {
        const Build& build = *built.kernel.value().build;
        const SweptKernel& kernel = built.point.kernels.front();
        const Resources& used = kernel.resources;
        const bool is_native = build.config.target.number == gpu_.target.number;
        return fmt::format("{} {} {} {} {} {} {}", kernel.code_hash, used.registers.value_or(0),
                           used.static_shared_bytes.value_or(0), used.stack_bytes.value_or(0),
                           build.config.target.name(), is_native ? "" : kernel.ptx_hash,
                           build.is_before_link ? built.point.flags : "");
    }

    static void take_outcome_of(const SweepPoint& same, SweepPoint& point) {
        point.status = same.status;
        point.failure = same.failure;
        if (!same.is_ok()) point.reason = same.reason;
        point.launches = same.launches;
        point.time = same.time;
        if (!point.time) return;
        const std::string label = label_against(same.at, point.at);
        point.time->same_as = label.empty() ? "the start" : label;
    }

    const SweepJob& job_;
    const SweepPlan& plan_;
    const SweepOptions& options_;
    const SearchBudget& budget_;
    const std::stop_token& stop_;
    const Clock::time_point began_ = Clock::now();
    const Clock::time_point deadline_;
    SweepBuilds builds_;
    PointTimer timer_;
    LocalSearch chooser_;
    Gpu gpu_;
    std::set<Coordinates> added_;
    std::map<std::string, std::vector<TimedCode>> timed_code_;
    std::vector<std::string> notes_;
    double fastest_us_ = std::numeric_limits<double>::max() / 2;
    double earlier_seconds_ = 0;
    std::size_t in_flight_ = 0;          ///< the points that are queued or built, but not yet tried
    std::size_t timed_in_this_run_ = 0;  ///< the points that this run has put on the GPU
    std::size_t points_with_time_ = 0;   ///< This also counts resumed points, and those that took another's time.
};

}  // namespace

Result<SweepPlan> plan_search(const SweepJob& job, const std::stop_token& stop) {
    if (!job.base_build) return fail(ErrorKind::bad_input, "a search cannot start until the source is built");
    WB_TRY(plan, plan_points(job, stop));
    if (count_combinations(plan.spec.axes) == 1)
        return fail(ErrorKind::bad_input, "there is nothing to search: give an axis several values");
    // A search always traces, so that a point with a race or an overrun never runs on the GPU.
    plan.spec.trace = true;
    for (const auto& [key, values] : plan.spec.axes) {
        if (values.size() == 1) continue;
        if (key == axis::gpu || key.starts_with(axis::parameter)) {
            return fail(ErrorKind::bad_input, "a search is for one problem on one GPU, so {} can have only one value",
                        axis::title(key));
        }
        if (key == axis::kernel && !plan.kernels_are_variants)
            return fail(ErrorKind::bad_input, "name the kernel to tune, since {} have launches",
                        first_few_text(values));
    }
    return std::move(plan);
}

Result<std::optional<Timing>> run_search(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                         const SweepOptions& options, const SearchBudget& budget, SweepResults& results,
                                         const std::function<void()>& on_change, const std::stop_token& stop) {
    // The `SearchRun` is a temporary, so its compilers have ended before the rematch is timed.
    WB_CHECK(SearchRun(job, plan, runner, options, budget, stop).run(results, on_change));
    auto rematch = prove_winner(job, plan, runner, options.timing, results, stop);
    results.is_complete = rematch.has_value();
    on_change();
    return rematch;
}

}  // namespace warpbench
