#include "report/timing_json.hpp"

#include "launch/expression.hpp"
#include "report/timing_words.hpp"

#include <cmath>

namespace warpbench {
namespace {

/// JSON has no NaN or infinity, so those are text.
Json number_json(Number number) {
    if (!std::isfinite(to_double(number))) return to_text(number);
    return std::visit([](auto value) { return Json(value); }, number);
}

Json difference_json(const Difference& d) {
    const auto& first = d.first_bad;
    return {
        {"buffer", d.buffer},
        {"type", to_string(d.type)},
        {"elements", d.elements},
        {"bad", d.bad},
        {"first_bad",
         first ? Json{{"index", first->index}, {"got", number_json(first->got)}, {"wanted", number_json(first->wanted)}}
               : Json()},
        {"worst_absolute", d.worst_absolute},
        {"worst_relative", d.worst_relative},
        {"worst_ulps", d.worst_ulps},
        {"shared_non_finite", d.shared_non_finite},
        {"tolerance",
         {{"absolute", d.tolerance.absolute}, {"relative", d.tolerance.relative}, {"ulps", d.tolerance.ulps}}}};
}

Json check_json(const OutputCheck& check) {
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

Json measurement_json(const Measurement& m) {
    Json parameters = Json::object();
    for (const auto& [name, value] : m.parameters) parameters[name] = number_json(value);
    return {{"launch", m.launch_name},
            {"kernel", m.launch.kernel},
            {"gpu", gpu_json(m.gpu)},
            {"arch", m.target.name()},
            {"executed_arch", m.executed_target.name()},
            {"loaded_as", to_string(m.loaded_as)},
            {"registers", m.registers},
            {"cache", to_string(m.cache)},
            {"median_us", m.summary.median},
            {"q1_us", m.summary.q1},
            {"q3_us", m.summary.q3},
            {"min_us", m.summary.min},
            {"max_us", m.summary.max},
            {"gb_per_s", or_null(m.gigabytes_per_second())},
            {"gflop_per_s", or_null(m.gigaflops())},
            {"samples", m.samples_us.size()},
            {"date", m.date},
            {"params", parameters},
            {"grid", m.launch.grid},
            {"block", m.launch.block},
            {"dynamic_shared_bytes", m.launch.dynamic_shared_bytes},
            {"seed", m.launch.seed},
            {"cluster", or_null(m.launch.cluster)},
            {"cooperative", m.launch.cooperative},
            {"guess", m.is_guess},
            {"linked", m.is_linked},
            {"copy_gb_per_s", or_null(m.copy_gigabytes_per_second)},
            {"resolution_us", m.resolution_us},
            {"clock_mhz", m.clocks.lowest_mhz
                              ? Json{{"lowest", *m.clocks.lowest_mhz}, {"highest", or_null(m.clocks.highest_mhz)}}
                              : Json()},
            {"throttled_by", m.clocks.throttled_by},
            {"drift", or_null(m.drift)},
            {"outputs", m.outputs ? check_json(*m.outputs) : Json()},
            {"kernel_output", m.kernel_output},
            {"samples_us", m.samples_us}};
}

Json timing_json(const Timing& timing) {
    Json json = speed_json(timing, timing.rounds.front());
    json["outputs"] = {{"status", timing.is_wrong() ? "wrong" : (timing.is_unchecked() ? "unchecked" : "match")},
                       {"buffers", list(timing.b_against_a, difference_json)}};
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
