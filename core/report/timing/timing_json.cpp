#include "report/timing/timing_json.hpp"

#include "launch/expression.hpp"
#include "report/timing/timing_words.hpp"

#include <cmath>

namespace warpbench {
namespace {

/// JSON has no NaN or infinity, so those are written as text.
Json number_json(Number number) {
    if (!std::isfinite(to_double(number))) return to_text(number);
    return std::visit([](auto value) { return Json(value); }, number);
}

Json first_bad_json(const BufferDifference& difference) {
    const auto& first = difference.first_bad;
    if (!first) return {};
    return {{"index", first->index}, {"got", number_json(first->got)}, {"wanted", number_json(first->wanted)}};
}

Json clocks_json(const Clocks& clocks) {
    if (!clocks.lowest_mhz) return {};
    return {{"lowest", *clocks.lowest_mhz}, {"highest", or_null(clocks.highest_mhz)}};
}

const char* outputs_status(const Timing& timing) {
    if (timing.is_wrong()) return "wrong";
    return timing.is_unchecked() ? "unchecked" : "match";
}

Json difference_json(const BufferDifference& difference) {
    return {{"buffer", difference.buffer},
            {"type", to_string(difference.type)},
            {"elements", difference.elements},
            {"bad", difference.bad},
            {"first_bad", first_bad_json(difference)},
            {"worst_absolute", difference.worst_absolute},
            {"worst_relative", difference.worst_relative},
            {"worst_ulps", difference.worst_ulps},
            {"shared_non_finite", difference.shared_non_finite},
            {"tolerance",
             {{"absolute", difference.tolerance.absolute},
              {"relative", difference.tolerance.relative},
              {"ulps", difference.tolerance.ulps}}}};
}

Json output_check_json(const OutputCheck& check) {
    const auto places = [](const auto& found) {
        return Json{{"buffer", found.buffer},
                    {"elements", found.elements},
                    {"count", found.count},
                    {"first_index", found.first}};
    };
    return {{"wrong", check.is_wrong()},
            {"expected", list(check.expected, difference_json)},
            {"unwritten", list(check.unwritten, places)},
            {"overruns", list(check.overruns, places)},
            {"restored", check.restored}};
}

Json speed_json(const Timing& timing, const Timing::Round& round) {
    const SpeedRatio& speed = *round.speed;
    return {{"verdict", to_string(timing.verdict(round))},
            {"ratio", speed.median},
            {"ratio_low", speed.interval ? Json(speed.interval->low) : Json()},
            {"ratio_high", speed.interval ? Json(speed.interval->high) : Json()},
            {"margin", speed.margin},
            {"blocks", speed.blocks},
            {"cache", to_string(round.sides[0].cache)}};
}

}  // namespace

Json gpu_json(const Gpu& gpu) {
    return {{"name", gpu.name},          {"driver", gpu.driver},         {"driver_cuda", gpu.driver_cuda},
            {"arch", gpu.target.name()}, {"sm_count", gpu.sm_count},     {"memory_bytes", gpu.memory_bytes},
            {"l2_bytes", gpu.l2_bytes},  {"connection", gpu.connection}, {"index", gpu.index}};
}

Json measurement_json(const Measurement& measurement) {
    Json parameters = Json::object();
    for (const auto& [name, value] : measurement.parameters) parameters[name] = number_json(value);
    return {{"launch", measurement.launch_name},
            {"kernel", measurement.launch.kernel},
            {"gpu", gpu_json(measurement.gpu)},
            {"arch", measurement.target.name()},
            {"executed_arch", measurement.executed_target.name()},
            {"loaded_as", to_string(measurement.loaded_as)},
            {"registers", measurement.registers},
            {"cache", to_string(measurement.cache)},
            {"median_us", measurement.summary.median},
            {"q1_us", measurement.summary.q1},
            {"q3_us", measurement.summary.q3},
            {"min_us", measurement.summary.min},
            {"max_us", measurement.summary.max},
            {"gb_per_s", or_null(measurement.gigabytes_per_second())},
            {"gflop_per_s", or_null(measurement.gigaflops())},
            {"samples", measurement.samples_us.size()},
            {"date", measurement.date},
            {"params", parameters},
            {"grid", measurement.launch.grid},
            {"block", measurement.launch.block},
            {"dynamic_shared_bytes", measurement.launch.dynamic_shared_bytes},
            {"seed", measurement.launch.seed},
            {"cluster", or_null(measurement.launch.cluster)},
            {"cooperative", measurement.launch.cooperative},
            {"guess", measurement.is_guess},
            {"capture", measurement.launch.capture ? Json(measurement.launch.capture->path) : Json()},
            {"linked", measurement.is_linked},
            {"copy_gb_per_s", or_null(measurement.copy_gigabytes_per_second)},
            {"resolution_us", measurement.resolution_us},
            {"clock_mhz", clocks_json(measurement.clocks)},
            {"throttled_by", measurement.clocks.throttled_by},
            {"drift", or_null(measurement.drift)},
            {"outputs", measurement.outputs ? output_check_json(*measurement.outputs) : Json()},
            {"kernel_output", measurement.kernel_output},
            {"samples_us", measurement.samples_us}};
}

Json timing_json(const Timing& timing) {
    Json json = speed_json(timing, timing.rounds.front());
    json["outputs"] = {{"status", outputs_status(timing)}, {"buffers", list(timing.b_against_a, difference_json)}};
    json["remarks"] = list(timing_remarks(timing), [](const Remark& remark) {
        return Json{{"severity", to_string(remark.severity)}, {"message", remark.text}};
    });
    json["caches"] = list(timing.rounds, [&](const Timing::Round& round) {
        Json entry = speed_json(timing, round);
        entry["a"] = measurement_json(round.sides[0]);
        entry["b"] = measurement_json(round.sides[1]);
        return entry;
    });
    return json;
}

}  // namespace warpbench
