#include "tune/proof.hpp"

#include "sweep/built_point.hpp"
#include "tune/contenders.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

Result<KernelToTime> build_alone(const SweepJob& job, const SweepPlan& plan, const Coordinates& at,
                                 const CompileOptions& options, const std::stop_token& stop) {
    WB_TRY(built, build_together(job, plan, {&at, 1}, options, stop).front());
    BuiltPoint read = PointReader(job, plan, built, options).read(at, built.kernel, stop);
    if (!read.kernel) return fail(read.point.failure, "{}", read.point.reason);
    const SweptKernel& summary = read.point.kernels.front();
    if (summary.has_a_hazard()) return fail(ErrorKind::wrong_output, "{}", summary.trace.value().hazards.front());
    return std::move(*read.kernel);
}

Rematch rematch_of(const Timing& timing, const Coordinates& challenger) {
    const Timing::Round& round = timing.rounds.front();
    const SpeedRatio& speed = round.speed.value();
    Rematch rematch{.challenger = challenger,
                    .verdict = std::string(to_string(timing.verdict(round))),
                    .start_us = round.sides[0].summary.median,
                    .challenger_us = round.sides[1].summary.median,
                    .ratio = speed.median};
    if (speed.interval) {
        rematch.least_ratio = speed.interval->low;
        rematch.most_ratio = speed.interval->high;
    }
    return rematch;
}

Result<> require_same_outputs(const Timing& timing, std::string_view occasion) {
    if (!timing.is_wrong() && !timing.is_unchecked()) return {};
    return fail(ErrorKind::wrong_output, "its outputs do not match the start's {}", occasion);
}

Result<Timing> challenge(const KernelToTime& start, const KernelToTime& challenger, RunnerClient& runner,
                         const TimingOptions& options, const std::stop_token& stop) {
    TimingOptions checks = options;
    checks.checks_only = true;
    checks.uses_second_seed = true;
    WB_TRY(checked, run_timing(runner, std::array{start, challenger}, checks, stop));
    WB_CHECK(require_same_outputs(checked, "with a second random seed"));
    WB_TRY(timing, run_timing(runner, std::array{start, challenger}, options, stop));
    WB_CHECK(require_same_outputs(timing, "on every run"));
    return std::move(timing);
}

/// Compares the start with itself on the second seed. If it failed there unnoticed, every contender would look wrong.
Result<> check_start(const KernelToTime& start, RunnerClient& runner, TimingOptions options,
                     const std::stop_token& stop) {
    options.checks_only = true;
    options.uses_second_seed = true;
    WB_TRY(twice, run_timing(runner, std::array{start, start}, options, stop));
    if (!twice.is_wrong()) return {};
    return fail(ErrorKind::wrong_output, "it overruns a buffer, or its outputs differ from one run to the next");
}

bool has_random_input(const Timing& timing) {
    return std::ranges::count(timing.sides().front().launch.buffers, Fill::random, &Buffer::fill) > 0;
}

/// Whether the error says something about the point, and not about the machine or the start.
bool is_fault_of_challenger(const Error& error) {
    constexpr std::array kinds{ErrorKind::wrong_output, ErrorKind::kernel_fault, ErrorKind::kernel_timeout,
                               ErrorKind::compile_error, ErrorKind::bad_input};
    return std::ranges::count(kinds, error.kind) > 0;
}

}  // namespace

Result<std::optional<Timing>> prove_winner(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                           TimingOptions options, SweepResults& results, const std::stop_token& stop) {
    Search& search = results.search.value();
    if (contenders(results).front()->at == search.start) return std::nullopt;

    options.caches = {job.spec.cache};
    WB_TRY(start, build_alone(job, plan, search.start, options.compile, stop));
    WB_CHECK(about("the start, with a second random seed", check_start(start, runner, options, stop)));
    for (const SweepPoint* contender : contenders(results)) {
        if (contender->at == search.start) break;
        const auto timing =
            build_alone(job, plan, contender->at, options.compile, stop).and_then([&](const auto& built) {
                return challenge(start, built, runner, options, stop);
            });
        if (timing) {
            search.rematch = rematch_of(*timing, contender->at);
            if (!has_random_input(*timing))
                search.notes.emplace_back(
                    "The launch has no random input, so the check with a second random seed tested nothing new.");
            return *timing;
        }
        if (!is_fault_of_challenger(timing.error())) return fail(timing.error());
        SweepPoint& point = *std::ranges::find(results.points, contender->at, &SweepPoint::at);
        record_failure(point, timing.error(), job);
        // A point without a time keeps its launch's hash in `launches`.
        point.launches[point.time.value().launch] = point.time.value().launch_hash;
        point.time.reset();
    }
    return std::nullopt;
}

}  // namespace warpbench
