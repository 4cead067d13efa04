#include "sweep/point_timer.hpp"

#include <array>

namespace warpbench {
namespace {

/// A point is judged hopeless by its shortest sample, and a kernel's shortest time settles within this many samples.
constexpr int first_samples = 5;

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

}  // namespace

std::string label_against(const Coordinates& at, const Coordinates& other) {
    std::vector<std::string> labels;
    for (const auto& [key, value] : at) {
        if (!other.contains(key) || other.at(key) != value) labels.push_back(axis::label(key, value));
    }
    return join(labels, ", ");
}

PointTimer::PointTimer(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                       Reference reference, const std::stop_token& stop)
    : job_(job), plan_(plan), runner_(runner), options_(options), reference_(reference), stop_(stop) {}

const Result<Gpu>& PointTimer::use_gpu(const std::string& name) {
    const auto& connections = job_.base.machine()->settings.gpu_connections;
    runner_.choose(name.empty() ? job_.gpu : choose_gpu(connections, name).value());
    gpu_ = runner_.probe(stop_);
    references_.clear();
    return gpu_;
}

std::string PointTimer::gpu_name(const Coordinates& at) const {
    if (!gpu_) return runner_.choice().name();
    // Two GPUs of one model, or one model in two places, must not be plotted as one series.
    if (at.contains(axis::gpu)) return gpu_->name + " at " + at.at(axis::gpu);
    return gpu_->name;
}

void PointTimer::time(BuiltPoint& built, std::optional<double> hopeless_above_us) {
    SweepPoint& point = built.point;
    point.gpu_name = gpu_name(point.at);
    if (!point.is_ok()) return;

    last_match_.reset();
    Result<> timed = add_time(point, built.kernel.value(), hopeless_above_us ? first_samples : 0);
    if (timed && hopeless_above_us) {
        SweptTime& first_run = point.time.value();
        first_run.stopped_early = first_run.summary.min > *hopeless_above_us || !first_run.differs_from.empty() ||
                                  !first_run.unchecked.empty();
        if (!first_run.stopped_early) timed = add_time(point, built.kernel.value(), 0);
    }
    if (timed) {
        point.launches.clear();
        return;
    }
    point.time.reset();
    if (gpu_ && timed.error().kind == ErrorKind::missing_gpu) {
        point.status = PointStatus::cannot_run;
        point.reason = timed.error().message;
    } else {
        record_failure(point, timed.error(), job_);
    }
}

/// With 0 samples, the runner takes as many as suit the kernel's length.
Result<> PointTimer::add_time(SweepPoint& point, const KernelToTime& kernel, int samples) {
    WB_CHECK(gpu_);
    TimingOptions options = options_.timing;
    options.caches = {job_.spec.cache};
    options.samples = samples;
    WB_TRY(timing, run_timing(runner_, {&kernel, 1}, options, stop_));

    const Measurement& measured = timing.sides().front();
    SweptTime time = without_samples(measured, point.launches.at(measured.launch_name));
    if (options_.describe) options_.describe(timing, time);
    if (timing.is_wrong()) {
        const std::string why = time.warnings.empty() ? "the result is wrong" : time.warnings.front();
        return fail(ErrorKind::wrong_output, "{}", why);
    }
    if (reference_ == Reference::first_point && references_.empty() && measured.outputs->restored.empty())
        return fail(ErrorKind::bad_input,
                    "it changes no buffer, so there are no outputs to check the other points against");
    WB_CHECK(check_against_reference({point.at, kernel, measured.outputs->digest, time.unwritten}, time));
    point.time = std::move(time);
    return {};
}

/// Returns the key of the group of points that should give the same outputs. Points are in different groups if they
/// differ in a parameter or in the type of their data, or if their kernels are unrelated.
Coordinates PointTimer::group_of(const TimedPoint& point) const {
    Coordinates group;
    if (reference_ == Reference::first_point) return group;
    for (const auto& [key, value] : point.at) {
        const bool is_unrelated_kernel = key == axis::kernel && !plan_.kernels_are_variants;
        const bool is_type_of_data =
            key.starts_with(axis::template_parameter) && point.kernel.spec.takes_a_type_from(axis::title(key));
        if (key.starts_with(axis::parameter) || is_unrelated_kernel || is_type_of_data) group[key] = value;
    }
    return group;
}

/// A variant that is fast because it is wrong must not pass for the best one. So this notes in `time` if the point's
/// outputs do not match its reference's, or if their bytes differ and they cannot be compared within a tolerance.
Result<> PointTimer::check_against_reference(const TimedPoint& point, SweptTime& time) {
    TimedPoint& reference = references_.try_emplace(group_of(point), point).first->second;
    // A point that left more of its outputs unwritten may have skipped work, so it makes a worse reference.
    if (reference_ == Reference::of_each_group && point.unwritten < reference.unwritten) reference = point;
    if (reference.digest == point.digest || last_match_ == point.digest) return {};

    TimingOptions options = options_.timing;
    options.checks_only = true;
    const auto both = run_timing(runner_, std::array{reference.kernel, point.kernel}, options, stop_);
    const std::string label =
        reference_ == Reference::first_point ? "the start" : label_against(reference.at, point.at);
    if (!both) {
        // Both launches have already run alone. So bad input here means that they cannot be compared, for example
        // because their buffers differ in size.
        if (both.error().kind != ErrorKind::bad_input) return fail(both.error());
        time.unchecked = fmt::format("with {} as A, {}", label, both.error().message);
    } else if (both->is_wrong()) {
        time.differs_from = label;
    } else if (both->is_unchecked()) {
        time.unchecked = fmt::format("it has no output that could be compared with an output of {}", label);
    } else {
        last_match_ = point.digest;
    }
    return {};
}

}  // namespace warpbench
