#include "report/program/program_words.hpp"

#include "findings/access_pattern.hpp"
#include "launch/captured_launch.hpp"
#include "model/units.hpp"
#include "names/names.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::string launches_text(std::uint64_t launches) {
    return fmt::format("{} {}", format_grouped(static_cast<std::int64_t>(launches)),
                       launches == 1 ? "launch" : "launches");
}

Remark replay_remark(const Capture& capture) {
    if (capture.replay == Replay::exact)
        return {Severity::note, "The replay equals the program's own result, bit for bit."};
    if (capture.replay == Replay::within_tolerance)
        return {Severity::note,
                "The replay matches the program's own result within the tolerance, but not bit for bit, as is usual "
                "with float atomics."};
    return {capture.replay == Replay::differs ? Severity::error : Severity::warning, doubt_about(capture)};
}

Remark source_remark(const std::optional<SourceMatch>& match) {
    if (!match)
        return {Severity::note, "No CUDA source was found for it. It can still be read, traced, timed and profiled."};
    const std::string found = fmt::format("Its source is {}", match->source.string());
    switch (match->code.kind) {
        case VerdictKind::identical:
            return {Severity::note, found + ", which compiles to the same code as the program's."};
        case VerdictKind::unknown:
            return {Severity::warning,
                    fmt::format("{}. It is not known whether that compiles to the same code as the program's: {}.",
                                found, match->code.reason)};
        default:
            return {Severity::warning, fmt::format("{}, but its compiled code differs from the program's: {}.", found,
                                                   match->code.reason)};
    }
}

std::string change_of_time_text(double before_us, double after_us) {
    std::string text = fmt::format("{} before and {} after", format_time(before_us), format_time(after_us));
    if (before_us > 0) text += fmt::format(" ({:+.1f}%)", 100 * ((after_us / before_us) - 1));
    return text;
}

}  // namespace

std::string launch_shape_text(const LaunchShape& shape) {
    std::string text = fmt::format("grid {}, block {}", sides_text(shape.grid), sides_text(shape.block));
    if (shape.dynamic_shared_bytes > 0)
        text += fmt::format(", {} shared", format_figure(shape.dynamic_shared_bytes, Unit::bytes));
    return text;
}

std::string shapes_text(const SurveyedKernel& kernel) {
    if (kernel.shapes.empty()) return "";
    const std::string first = launch_shape_text(kernel.shapes.front().shape);
    return kernel.shapes.size() == 1 ? first : fmt::format("{}, and {} more", first, kernel.shapes.size() - 1);
}

std::string size_text(std::uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (bytes >= gibibyte) return fmt::format("{:.1f} GiB", size / gibibyte);
    if (bytes >= mebibyte) return fmt::format("{:.1f} MiB", size / mebibyte);
    return bytes >= 1024 ? fmt::format("{:.1f} KiB", size / 1024) : fmt::format("{} B", bytes);
}

std::string survey_headline(const ProgramRun& run) {
    const std::string ending = fmt::format("The program {} after {}", ending_text(run), format_time(run.seconds * 1e6));
    if (run.processes == 0) return fmt::format("{}. {}.", ending, no_process_was_seen);
    if (run.kernels.empty()) return ending + ", and launched no kernel.";
    std::uint64_t launches = 0;
    for (const SurveyedKernel& kernel : run.kernels) launches += kernel.times.launches;
    const std::string processes = run.processes > 1 ? fmt::format(" from {} processes", run.processes) : "";
    return fmt::format("{} of {}{} took {} on {}. {}.", launches_text(launches), count_of(run.kernels.size(), "kernel"),
                       processes, format_time(run.total_us()), run.gpu.name, ending);
}

std::string replay_difference(const Timing& timing) {
    std::string text = timing_remarks(timing).front().text;
    const auto is_untyped = [](const BufferDifference& output) {
        return output.bad > 0 && output.type == ScalarType::u8;
    };
    if (std::ranges::any_of(timing.sides().front().outputs.value().expected, is_untyped))
        text += " If the kernel adds floats in no fixed order, give that buffer its type, so that a tolerance applies.";
    return text;
}

std::string capture_headline(const CaptureOutcome& outcome) {
    const Capture& capture = outcome.capture;
    const auto changed = std::ranges::count_if(capture.buffers, &CapturedBuffer::is_changed);
    return fmt::format("Captured launch {} of {}: {}. It can reach {} in {}, and changes {} of them.",
                       capture.skipped + 1, named_function(capture.kernel).label, launch_shape_text(capture.shape),
                       size_text(capture.bytes()), count_of(capture.buffers.size(), "buffer"), changed);
}

std::vector<Remark> capture_remarks(const CaptureResult& result) {
    const CaptureOutcome& outcome = result.outcome;
    std::vector<Remark> remarks{replay_remark(outcome.capture)};
    for (const std::string& note : outcome.capture.notes) remarks.push_back({Severity::warning, note});
    if (outcome.replay) {
        std::string text = fmt::format("It takes {} by itself, with L2 cold",
                                       format_time(outcome.replay->sides().front().summary.median));
        if (const auto own = outcome.times_in_program())
            text += fmt::format(". In the program, the median for this shape was {}, over {}",
                                format_time(own->median_us), launches_text(own->launches));
        remarks.push_back({Severity::note, text + '.'});
    }
    remarks.push_back(source_remark(result.source));
    if (!outcome.capture.kept_at.empty())
        remarks.push_back({Severity::note, fmt::format("Its memory stays on {}.", outcome.capture.kept_at)});
    if (outcome.run.has_failed())
        remarks.push_back({Severity::warning, fmt::format("The program {}.", ending_text(outcome.run))});
    return remarks;
}

std::string swap_headline(const SwapOutcome& outcome) {
    return fmt::format("Swapped {} of {}. The program {}.", launches_text(outcome.swapped), outcome.kernel.label,
                       ending_text(outcome.run));
}

std::vector<Remark> swap_remarks(const SwapOutcome& outcome) {
    std::vector<Remark> remarks;
    const auto& before = outcome.before;
    const auto& after = outcome.after;
    if (before && after && before->launches == after->launches) {
        remarks.push_back({Severity::note, fmt::format("In all, the kernel took {}.",
                                                       change_of_time_text(before->total_us, after->total_us))});
    } else if (before && after) {
        remarks.push_back(
            {Severity::warning,
             fmt::format("The kernel took {} in {} before, and {} in {} after. Only the medians can be compared.",
                         format_time(before->total_us), launches_text(before->launches), format_time(after->total_us),
                         launches_text(after->launches))});
    } else if (after) {
        remarks.push_back(
            {Severity::note, fmt::format("In all, the kernel took {}. Its time before the swap was not measured.",
                                         format_time(after->total_us))});
    }
    constexpr std::size_t most_shapes = 5;
    for (const SwappedShape& each : std::span(outcome.shapes).first(std::min(most_shapes, outcome.shapes.size()))) {
        const std::string median = each.before ? change_of_time_text(each.before->median_us, each.after.median_us)
                                               : format_time(each.after.median_us);
        remarks.push_back(
            {Severity::note, fmt::format("With {}, the median was {}.", launch_shape_text(each.shape), median)});
    }
    if (outcome.left > 0)
        remarks.push_back(
            {Severity::warning, fmt::format("{} kept the program's kernel, because {}.", launches_text(outcome.left),
                                            join(outcome.reasons, "; or because "))});
    if (outcome.run_before && outcome.run_before->has_failed())
        remarks.push_back(
            {Severity::warning, fmt::format("With its own kernel, the program {}.", ending_text(*outcome.run_before))});
    for (const std::string& note : outcome.notes) remarks.push_back({Severity::warning, note});
    for (const std::string& note : outcome.run.notes) remarks.push_back({Severity::warning, note});
    return remarks;
}

}  // namespace warpbench
