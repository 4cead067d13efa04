#include "report/timing/timing_words.hpp"

#include "findings/access_pattern.hpp"
#include "launch/expression.hpp"
#include "model/units.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

std::string tolerance_text(const BufferDifference& difference) {
    const Tolerance& tolerance = difference.tolerance;
    std::vector<std::string> parts;
    if (is_floating(difference.type) && tolerance.absolute + tolerance.relative > 0)
        parts.push_back(fmt::format("{:.2g} absolute plus {:.2g} relative", tolerance.absolute, tolerance.relative));
    if (tolerance.ulps > 0) parts.push_back(fmt::format("{} ULP", tolerance.ulps));
    return parts.empty() ? "exact" : join(parts, ", or ");
}

std::string element_text(Number number, ScalarType type) {
    // A float is printed as one, because as a double it would show digits that mean nothing.
    return is_floating(type) && type != ScalarType::f64 ? fmt::format("{}", static_cast<float>(to_double(number)))
                                                        : to_text(number);
}

/// `whose` is "B's " or empty, and `other` is "A's" or "the expected file".
Remark difference_remark(const BufferDifference& difference, std::string_view whose, std::string_view other) {
    const auto worst =
        fmt::format("Worst error: {:.3g} absolute, {:.3g} relative, {} ULP. Tolerance: {}.", difference.worst_absolute,
                    difference.worst_relative, difference.worst_ulps, tolerance_text(difference));
    if (const auto& first = difference.first_bad) {
        return {Severity::error,
                fmt::format("{}{} differs from {} in {} of {}, first at index {}: {} instead of {}. {}", whose,
                            difference.buffer, other, difference.bad, count_of(difference.elements, "element"),
                            first->index, element_text(first->got, difference.type),
                            element_text(first->wanted, difference.type), worst)};
    }
    const bool same = difference.worst_ulps == 0;
    Remark remark{Severity::note,
                  fmt::format("{}{} {} {} in all {}.{}", whose, difference.buffer, same ? "equals" : "matches", other,
                              count_of(difference.elements, "element"), same ? "" : ' ' + worst)};
    if (difference.shared_non_finite > 0) {
        remark.severity = Severity::warning;
        remark.text += fmt::format(" But {} are NaN or infinite on both sides, so the match proves little.",
                                   difference.shared_non_finite);
    }
    return remark;
}

void add_output_remarks(const Timing& timing, std::size_t side, std::vector<Remark>& remarks) {
    const auto& outputs = timing.sides()[side].outputs;
    if (!outputs) return;
    const std::string who = timing.has_two_sides() ? std::string(1, side_letter(side)) : "The kernel";
    for (const Overrun& overrun : outputs->overruns) {
        remarks.push_back({Severity::error,
                           fmt::format("{} writes outside {}, which has {}. It does so in {}, the nearest at index {}.",
                                       who, overrun.buffer, count_of(overrun.elements, "element"),
                                       count_of(overrun.count, "place"), overrun.first)});
    }
    const auto* expected = timing.sides()[side].launch.capture ? "the program's result" : "the expected file";
    for (const BufferDifference& difference : outputs->expected)
        remarks.push_back(difference_remark(difference, timing.has_two_sides() ? who + "'s " : "Output ", expected));
    for (const Unwritten& unwritten : outputs->unwritten) {
        remarks.push_back(
            {side == 1 && timing.b_skips_work() ? Severity::error : Severity::warning,
             fmt::format("{} leaves {} of the {} of {} unwritten, the first at index {}.", who, unwritten.count,
                         count_of(unwritten.elements, "element"), unwritten.buffer, unwritten.first)});
    }
    if (outputs->restored.empty())
        remarks.push_back(
            {Severity::warning, who + " changes nothing in memory with these inputs, so it may be skipping its work."});
}

void add_data_remarks(const Timing& timing, std::vector<Remark>& remarks) {
    std::set<std::string> unchecked;
    std::set<std::string> by_columns;
    for (const Measurement& side : timing.sides()) {
        if (side.outputs) {
            for (const auto& name : side.outputs->restored) {
                if (std::ranges::count(timing.b_against_a, name, &BufferDifference::buffer) == 0)
                    unchecked.insert(name);
            }
        }
        for (const Buffer& buffer : side.launch.buffers) {
            for (const auto& file : {buffer.file, buffer.expected}) {
                if (file && file->is_fortran_order) by_columns.insert(fs::path(file->path).filename().string());
            }
        }
    }
    if (timing.is_unchecked() && timing.sides().front().launch.capture) {
        remarks.push_back({Severity::warning, "No results were compared: the captured launch changed no memory."});
    } else if (timing.is_unchecked()) {
        remarks.push_back({Severity::warning, "No results were compared: mark the outputs in the launch."});
    } else if (timing.has_two_sides() && !unchecked.empty()) {
        remarks.push_back(
            {Severity::warning,
             fmt::format("These buffers changed but were not compared, because they are not marked as outputs: {}.",
                         join(std::vector(unchecked.begin(), unchecked.end()), ", "))});
    }
    for (const auto& file : by_columns)
        remarks.push_back({timing.is_wrong() ? Severity::warning : Severity::note,
                           file + " is in Fortran order, and was taken as it is stored, column by column."});
}

/// Warns of a side that did not run its own cubin, since the comparison of the code is then not about what was timed.
void add_loading_remarks(const Timing& timing, std::vector<Remark>& remarks) {
    for (std::size_t side = 0; side < 2; ++side) {
        const Measurement& measurement = timing.sides()[side];
        if (measurement.loaded_as == LoadedAs::cubin) continue;
        remarks.push_back(
            {Severity::warning, fmt::format("{} ran as {}.", side_letter(side), executed_code_text(measurement))});
    }
}

void add_clock_remarks(const Timing::Round& round, std::vector<Remark>& remarks) {
    const Measurement& first = round.sides.front();
    const Clocks& clocks = first.clocks;
    const auto when = fmt::format("with L2 {}", to_string(first.cache));
    const int low = clocks.lowest_mhz.value_or(0);
    const int high = clocks.highest_mhz.value_or(0);
    const auto range = low == high ? fmt::format("{} MHz", low) : fmt::format("{} to {} MHz", low, high);
    if (!clocks.throttled_by.empty()) {
        remarks.push_back(
            {Severity::warning, fmt::format("The GPU was throttled by {} {}{}.", join_with_and(clocks.throttled_by),
                                            when, high > 0 ? ", and ran at " + range : "")});
    } else if (low < high * 0.97) {
        remarks.push_back({Severity::warning, fmt::format("The GPU's clock changed {}: it ran at {}.", when, range)});
    }
    const auto drifting =
        std::ranges::find_if(round.sides, [](const Measurement& side) { return side.drift.has_value(); });
    if (drifting == round.sides.end()) return;
    remarks.push_back(
        {Severity::warning, fmt::format("The times drifted by {:+.1f}% from the first samples to the last {}: the GPU "
                                        "may be throttled or shared.",
                                        100 * *drifting->drift, when)});
}

}  // namespace

std::vector<Remark> timing_remarks(const Timing& timing) {
    std::vector<Remark> remarks;
    if (std::ranges::any_of(timing.sides(), &Measurement::is_guess))
        remarks.push_back({Severity::warning, "The launch is a guess that has not been confirmed."});
    const std::optional<CaptureFile>& capture = timing.sides().front().launch.capture;
    if (capture && !capture->doubt.empty()) remarks.push_back({Severity::warning, capture->doubt});
    // With a capture, each side is compared with the program's result. Comparing B with A then adds something only if
    // B matches the program and still differs from A.
    const bool compares_b_with_a = !capture || (!timing.sides().back().is_wrong() && any_bad(timing.b_against_a));
    if (compares_b_with_a) {
        for (const BufferDifference& difference : timing.b_against_a)
            remarks.push_back(difference_remark(difference, "B's ", "A's"));
    }
    add_data_remarks(timing, remarks);
    for (std::size_t side = 0; side < timing.sides().size(); ++side) add_output_remarks(timing, side, remarks);
    if (timing.has_two_sides()) add_loading_remarks(timing, remarks);
    for (const Timing::Round& round : timing.rounds) add_clock_remarks(round, remarks);
    // Warnings move to the front, and then errors in front of them.
    for (const Severity severity : {Severity::warning, Severity::error})
        std::ranges::stable_partition(remarks,
                                      [severity](const Remark& remark) { return remark.severity == severity; });
    return remarks;
}

std::string verdict_headline(const Timing& timing, const Timing::Round& round) {
    if (timing.is_wrong()) return "No verdict: a result is wrong";
    const double ratio = round.speed->median;
    const double factor = std::max(ratio, 1 / ratio);
    const auto by = factor < 1.5 ? fmt::format("{:.1f}%", 100 * (factor - 1)) : fmt::format("{:.2f}\u00D7", factor);
    switch (timing.verdict(round)) {
        case SpeedVerdict::faster:
            return fmt::format("B is {} faster{}", by, timing.is_unchecked() ? ", but its outputs are unchecked" : "");
        case SpeedVerdict::slower:
            return fmt::format("B is {} slower{}", by, timing.is_unchecked() ? ", but its outputs are unchecked" : "");
        case SpeedVerdict::equivalent:
            return "A and B are equivalent";
        case SpeedVerdict::inconclusive:
            break;
    }
    return "Inconclusive";
}

std::string verdict_detail(const Timing::Round& round) {
    const SpeedRatio& speed = *round.speed;
    const auto interval = speed.interval
                              ? fmt::format("99% interval: {:.3f} to {:.3f}", speed.interval->low, speed.interval->high)
                              : "too few samples for an interval";
    // `speed.blocks` counts groups of two samples per side. The text counts samples, since a user would take "blocks"
    // for thread blocks.
    return fmt::format("B/A {:.3f} ({}), margin {:.1f}%, {} per side", speed.median, interval, 100 * speed.margin,
                       count_of(2 * speed.blocks, "sample"));
}

std::string bandwidth_text(const Measurement& measurement) {
    const auto rate = measurement.gigabytes_per_second();
    const auto share = measurement.share_of_copy_bandwidth();
    if (!rate) return {};
    return fmt::format("{} GB/s{}", format_rate(*rate),
                       share ? fmt::format(", {:.0f}% of copy bandwidth", 100 * *share) : "");
}

std::string quartiles_text(const Measurement& measurement) {
    return fmt::format("{} to {}", format_time(measurement.summary.q1), format_time(measurement.summary.q3));
}

std::string executed_code_text(const Measurement& measurement) {
    if (measurement.loaded_as == LoadedAs::cubin) {
        return fmt::format("the {} cubin{}, {} registers", measurement.target.name(),
                           measurement.is_linked ? " after linking" : "", measurement.registers);
    }
    return fmt::format("{} PTX compiled by the driver for {}, not the cubin shown, {} registers",
                       measurement.target.name(), measurement.executed_target.name(), measurement.registers);
}

std::string parameters_text(const Parameters& parameters) {
    std::vector<std::string> assignments;
    for (const auto& [name, value] : parameters) assignments.push_back(fmt::format("{}={}", name, to_text(value)));
    return join(assignments, " ");
}

std::string shape_text(const Launch& launch) {
    auto text = fmt::format("grid {}, block {}", sides_text(launch.grid), sides_text(launch.block));
    if (launch.cluster) text += ", cluster " + sides_text(*launch.cluster);
    if (launch.cooperative) text += ", cooperative";
    if (launch.dynamic_shared_bytes > 0)
        text += fmt::format(", {} dynamic shared", format_figure(launch.dynamic_shared_bytes, Unit::bytes));
    return text;
}

std::string launch_text(const Measurement& measurement) {
    return shape_text(measurement.launch) +
           (measurement.parameters.empty() ? "" : ", " + parameters_text(measurement.parameters));
}

std::string gpu_text(const Measurement& measurement) {
    const std::string place = GpuChoice{{measurement.gpu.connection}, measurement.gpu.index}.name();
    auto text = fmt::format("{}{}, driver {}", measurement.gpu.name,
                            place == local_connection_name ? "" : " at " + place, measurement.gpu.driver);
    if (measurement.clocks.highest_mhz) text += fmt::format(", {} MHz", *measurement.clocks.highest_mhz);
    if (measurement.copy_gigabytes_per_second)
        text += fmt::format(", copy bandwidth {} GB/s", format_rate(*measurement.copy_gigabytes_per_second));
    return text;
}

void describe_swept(const Timing& timing, SweptTime& time) {
    time.shape = launch_text(timing.sides().front());
    for (const Remark& remark : timing_remarks(timing)) {
        if (remark.severity != Severity::note) time.warnings.push_back(remark.text);
    }
}

}  // namespace warpbench
