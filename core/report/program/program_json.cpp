#include "report/program/program_json.hpp"

#include "names/names.hpp"
#include "report/timing/timing_json.hpp"

namespace warpbench {
namespace {

Json launch_shape_json(const LaunchShape& shape) {
    return {{"grid", shape.grid}, {"block", shape.block}, {"dynamic_shared_bytes", shape.dynamic_shared_bytes}};
}

Json launch_times_json(const std::optional<LaunchTimes>& times) {
    if (!times) return {};
    return {{"launches", times->launches},
            {"graph_launches", times->graph_launches},
            {"total_us", times->total_us},
            {"median_us", times->median_us}};
}

Json ending_json(const ProgramRun& run) {
    return {{"exit_status", run.signal == 0 ? Json(run.exit_code) : Json()},
            {"signal", null_if_unset(run.signal)},
            {"stopped", run.was_stopped},
            {"seconds", run.seconds},
            {"processes", run.processes}};
}

Json captured_buffer_json(const CapturedBuffer& buffer) {
    return {{"name", buffer.name},
            {"bytes", buffer.bytes},
            {"type", to_string(buffer.type)},
            {"changed", buffer.is_changed()}};
}

Json source_match_json(const std::optional<SourceMatch>& match) {
    if (!match) return {};
    return {{"path", match->source.string()},
            {"found_by", match->clue == SourceMatch::Clue::line_table ? "line_table" : "project"},
            {"code", to_string(match->code.kind)},
            {"reason", null_if_unset(match->code.reason)}};
}

Json program_remarks_json(const std::vector<Remark>& remarks) {
    return list(remarks, [](const Remark& remark) {
        return Json{{"severity", to_string(remark.severity)}, {"message", remark.text}};
    });
}

}  // namespace

void add_survey(Json& json, const ProgramRun& run) {
    const double all_us = run.total_us();
    json["gpu"] = gpu_json(run.gpu);
    json["program"] = ending_json(run);
    json["total_us"] = all_us;
    json["kernels"] = list(run.kernels, [all_us](const SurveyedKernel& kernel) {
        const Function named = named_function(kernel.name);
        Json each{{"name", named.name}, {"display_name", named.display_name}, {"stable_name", named.stable_name}};
        each.update(launch_times_json(kernel.times));
        each["share"] = all_us > 0 ? kernel.times.total_us / all_us : 0;
        each["registers"] = kernel.registers;
        each["shapes"] = list(kernel.shapes, [](const SurveyedShape& surveyed) {
            Json shape = launch_shape_json(surveyed.shape);
            shape.update(launch_times_json(surveyed.times));
            return shape;
        });
        return each;
    });
    json["notes"] = run.notes;
}

void add_capture(Json& json, const CaptureResult& result) {
    const CaptureOutcome& outcome = result.outcome;
    const Capture& capture = outcome.capture;
    json["kernel"] = capture.kernel;
    json["display_name"] = named_function(capture.kernel).display_name;
    json["skipped"] = capture.skipped;
    json.update(launch_shape_json(capture.shape));
    json["bytes"] = capture.bytes();
    json["buffers"] = list(capture.buffers, captured_buffer_json);
    json["replay"] = to_string(capture.replay);
    json["measurement"] = outcome.replay ? measurement_json(outcome.replay->sides().front()) : Json();
    json["in_program"] = launch_times_json(outcome.times_in_program());
    json["source"] = source_match_json(result.source);
    json["memory_on"] = null_if_unset(capture.kept_at);
    json["gpu"] = gpu_json(outcome.run.gpu);
    json["program"] = ending_json(outcome.run);
    json["remarks"] = program_remarks_json(capture_remarks(result));
}

void add_swap(Json& json, const SwapOutcome& outcome) {
    json["kernel"] = outcome.kernel.name;
    json["display_name"] = outcome.kernel.display_name;
    json["swapped"] = outcome.swapped;
    json["left"] = outcome.left;
    json["reasons"] = outcome.reasons;
    json["before"] = launch_times_json(outcome.before);
    json["after"] = launch_times_json(outcome.after);
    json["shapes"] = list(outcome.shapes, [](const SwappedShape& swapped) {
        Json shape = launch_shape_json(swapped.shape);
        shape["before"] = launch_times_json(swapped.before);
        shape["after"] = launch_times_json(swapped.after);
        return shape;
    });
    json["gpu"] = gpu_json(outcome.run.gpu);
    json["program"] = ending_json(outcome.run);
    json["program_before"] = outcome.run_before ? ending_json(*outcome.run_before) : Json();
    json["remarks"] = program_remarks_json(swap_remarks(outcome));
}

}  // namespace warpbench
