#include "measure/timing.hpp"

#include "launch/resolve_launch.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/binary/cubin.hpp"
#include "parse/binary/npy.hpp"
#include "stats/summary.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ctime>

namespace warpbench {
namespace {

Measurement measurement_of(const KernelToTime& to_time, const Launch& launch, const MeasureReply& reply,
                           const SideReply& side) {
    const Build& build = *to_time.build;
    Measurement measurement;
    measurement.gpu = reply.gpu;
    measurement.launch_name = to_time.spec.name;
    measurement.kernel_name = find_kernel(build.kernels, to_time.spec.kernel).value()->display_name;
    measurement.parameters = to_time.parameters;
    measurement.launch = launch;
    measurement.target = build.config.target;
    measurement.loaded_as = side.loaded_as;
    measurement.executed_target = side.loaded_as == LoadedAs::cubin ? build.config.target : reply.gpu.target;
    measurement.registers = side.registers;
    measurement.date = utc_now();
    measurement.kernel_output = side.printed;
    measurement.is_guess = to_time.spec.is_guess;
    measurement.is_linked = build.is_before_link;
    measurement.outputs = side.outputs;
    measurement.resolution_us = reply.resolution_us;
    measurement.copy_gigabytes_per_second = reply.copy_gigabytes_per_second;
    return measurement;
}

void use_second_seed(Launch& launch) {
    if (std::ranges::count(launch.buffers, Fill::random, &Buffer::fill) == 0) return;
    ++launch.seed;
    for (Buffer& buffer : launch.buffers) {
        if (buffer.fill == Fill::random) buffer.seed = launch.seed;
        buffer.expected.reset();
    }
}

/// A result of 0 leaves the number of samples to the runner.
int samples_to_take(const TimingOptions& options, std::size_t sides) {
    if (sides == 1) return options.samples;
    return options.checks_only ? 2 : 0;
}

Timing timing_from(std::span<const KernelToTime> sides_to_time, std::span<const Launch> launches, MeasureReply reply) {
    Timing timing{.b_against_a = reply.b_against_a, .is_final = reply.is_final};
    for (const Series& series : reply.series) {
        Timing::Round& round = timing.rounds.emplace_back();
        for (std::size_t side = 0; side < sides_to_time.size(); ++side) {
            Measurement& measurement = round.sides.emplace_back(
                measurement_of(sides_to_time[side], launches[side], reply, reply.sides.at(side)));
            measurement.cache = series.cache;
            measurement.samples_us = series.samples_us.at(side);
            measurement.summary = summarize(measurement.samples_us);
            measurement.clocks = series.clocks;
            measurement.drift = drift_of(measurement.samples_us);
        }
        if (sides_to_time.size() == 2)
            round.speed = speed_ratio(series.samples_us[0], series.samples_us[1], reply.resolution_us);
    }
    for (SideReply& side : reply.sides) timing.saved.push_back(std::move(side.saved));
    return timing;
}

}  // namespace

std::string utc_now() {
    return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

bool Timing::b_skips_work() const {
    if (!has_two_sides() || !sides()[0].outputs || !sides()[1].outputs) return false;
    const auto& of_a = sides()[0].outputs->unwritten;
    return std::ranges::any_of(sides()[1].outputs->unwritten, [&](const Unwritten& in_b) {
        const auto in_a = std::ranges::find(of_a, in_b.buffer, &Unwritten::buffer);
        const bool is_compared = std::ranges::count(b_against_a, in_b.buffer, &BufferDifference::buffer) > 0;
        return is_compared && in_b.count > (in_a != of_a.end() ? in_a->count : 0);
    });
}

bool Timing::is_wrong() const {
    return any_bad(b_against_a) || b_skips_work() || std::ranges::any_of(sides(), &Measurement::is_wrong);
}

SpeedVerdict Timing::verdict(const Round& round) const {
    return round.speed && !is_wrong() ? round.speed->verdict : SpeedVerdict::inconclusive;
}

Result<std::vector<RunnableKernel>> prepare_timing(RunnerClient& runner, std::span<const KernelToTime> sides_to_time,
                                                   const TimingOptions& options, const std::stop_token& stop) {
    std::optional<Gpu> gpu;
    if (std::ranges::any_of(sides_to_time, needs_sm_count)) {
        WB_TRY(found, runner.probe(stop));
        gpu = found;
    }
    std::vector<RunnableKernel> sides;
    for (const KernelToTime& to_time : sides_to_time) {
        auto side = make_runnable(to_time, gpu, options.compile, stop);
        if (sides_to_time.size() == 2) side = about(sides.empty() ? "side A" : "side B", std::move(side));
        WB_CHECK(side);
        if (options.uses_second_seed) use_second_seed(side->launch);
        sides.push_back(std::move(*side));
    }
    if (sides.size() == 2) WB_CHECK(share_buffers(sides[0].launch, sides[1].launch));
    return sides;
}

Result<Timing> run_timing(RunnerClient& runner, std::span<const KernelToTime> sides_to_time,
                          const TimingOptions& options, const std::stop_token& stop) {
    WB_TRY(sides, prepare_timing(runner, sides_to_time, options, stop));
    std::vector<Launch> launches;
    std::ranges::transform(sides, std::back_inserter(launches), &RunnableKernel::launch);
    MeasureRequest request{.sides = std::move(sides),
                           .caches = options.caches,
                           .samples = samples_to_take(options, sides_to_time.size()),
                           .timeout_s = options.timeout.count(),
                           .read_back = options.read_back};
    auto answer = runner.measure(std::move(request), stop, [&](const MeasureReply& early) {
        if (options.on_early) options.on_early(timing_from(sides_to_time, launches, early));
    });
    constexpr std::array errors_of_the_launch{ErrorKind::bad_input, ErrorKind::kernel_fault, ErrorKind::kernel_timeout};
    if (!answer && std::ranges::count(errors_of_the_launch, answer.error().kind) > 0)
        answer = about(fmt::format("launch '{}'", sides_to_time.front().spec.name), std::move(answer));
    if (!answer) return fail(with_possible_advice(answer.error(), sides_to_time));
    return timing_from(sides_to_time, launches, std::move(*answer));
}

Result<std::vector<fs::path>> save_outputs(const Timing& timing, std::size_t side, const fs::path& folder,
                                           std::span<const LaunchSpec> launches) {
    const Measurement& measured = timing.sides().at(side);
    if (timing.saved.at(side).empty())
        return fail(ErrorKind::bad_input, "launch '{}' has no outputs to save, and changes no buffer",
                    measured.launch_name);
    WB_CHECK(make_folder(folder));
    std::string_view side_prefix;
    if (timing.has_two_sides()) side_prefix = side == 0 ? "a." : "b.";

    std::vector<fs::path> paths;
    for (const SavedBuffer& buffer : timing.saved[side]) {
        auto name = fmt::format("{}.{}{}", measured.launch_name, side_prefix, buffer.name);
        std::ranges::replace_if(name, [](char c) { return !is_word_char(c) && c != '.' && c != '-'; }, '_');
        while (std::ranges::count(paths, folder / (name + ".npy")) > 0) name += '_';
        const fs::path& path = paths.emplace_back(folder / (name + ".npy"));
        for (const LaunchSpec& launch : launches) {
            if (std::ranges::count(launch.data_files(), real_path(path)) > 0)
                return fail(ErrorKind::bad_input, "{} is a file that launch '{}' reads; save to another folder",
                            path.string(), launch.name);
        }
        WB_CHECK(write_file(path, to_npy(buffer.type, buffer.bytes)));
    }
    return paths;
}

}  // namespace warpbench
