#include "report/comparison/comparison_json.hpp"

#include "compare/causes.hpp"
#include "compare/traffic_changes.hpp"
#include "report/comparison/answer.hpp"
#include "report/profile/profile_json.hpp"
#include "report/profile/profile_words.hpp"
#include "report/timing/timing_json.hpp"

namespace warpbench {
namespace {

Json hunk_json(const Hunk& hunk) {
    const auto side = [](const fs::path& file, const LineRange& range) {
        return Json{{"file", file.string()}, {"line", range.first}, {"count", range.count}};
    };
    return {{"a", side(hunk.file_a, hunk.a)}, {"b", side(hunk.file_b, hunk.b)}};
}

Json change_json(const Change& change) {
    Json json = finding_json(change);
    json["change"] = to_string(change.trend);
    json["side"] = change.is_placed_in_a ? "a" : "b";
    json["evidence_a"] = list(change.evidence_a, evidence_json);
    return json;
}

Json side_traffic_json(const TracedKernel* traced) {
    if (traced == nullptr) return {};
    Json json{{"scaled", traced->trace.is_scaled()}, {"size_is_guessed", !traced->has_stated_size()}};
    for (const ComparedTraffic& kind : compared_traffic) {
        const TracedTraffic traffic = traffic_of(*traced, kind);
        json[std::string(kind.key)] = {
            {"total", or_null(traffic.total)}, {"ideal", or_null(traffic.ideal)}, {"waste", or_null(traffic.waste)}};
    }
    json["findings"] = list(traced->findings, finding_json);
    return json;
}

Json pair_traces_json(const KernelPair& pair) {
    return {{"a", side_traffic_json(pair.trace_of(Side::a))}, {"b", side_traffic_json(pair.trace_of(Side::b))}};
}

Json cause_json(const Cause& cause) {
    return {{"explains", cause.explains},
            {"changes", list(cause.factors, factor_json)},
            {"hunks", list(cause.hunks, hunk_json)},
            {"stage", cause.stage ? Json(to_string(*cause.stage)) : Json()},
            {"evidence", cause.by_experiment ? "experiment" : "inferred"}};
}

Json substitutions_json(const KernelPair& pair) {
    if (!pair.sass_diff) return {};
    return list(pair.sass_diff->substitutions, [](const Substitution& each) {
        return Json{{"a", each.a}, {"b", each.b}, {"count", each.rows.size()}};
    });
}

Json profiles_json(const KernelPair& pair) {
    if (!pair.profile_a) return {};
    return {{"a", profile_json(*pair.profile_a)},
            {"b", profile_json(*pair.profile_b)},
            {"moved", moved_counters(*pair.profile_a, *pair.profile_b)}};
}

}  // namespace

Json factor_json(const Factor& factor) {
    Json json{{"kind", to_string(factor.kind)}, {"a", null_if_unset(factor.a)}, {"b", null_if_unset(factor.b)}};
    for (const auto& [name, value] : factor.arguments_a) json["template"][name]["a"] = value;
    for (const auto& [name, value] : factor.arguments_b) json["template"][name]["b"] = value;
    return json;
}

Json pair_json(const KernelPair& pair, const Comparison& comparison) {
    return Json{{"answer", answer_text(pair, comparison)},
                {"a", function_json(pair.a->kernel, *comparison.a.inspection.build, &comparison.a)},
                {"b", function_json(pair.b->kernel, *comparison.b.inspection.build, &comparison.b)},
                {"code_verdict", to_string(pair.code.kind)},
                {"reason", pair.code.reason},
                {"ptx_verdict", to_string(pair.ptx)},
                {"ptx_reason", pair.ptx_reason},
                {"changed_share", pair.sass_diff ? Json(pair.changed_share()) : Json()},
                {"findings", list(pair.changes, change_json)},
                {"traced", pair_traces_json(pair)},
                {"substitutions", substitutions_json(pair)},
                {"causes", list(pair.causes, cause_json)},
                {"harmless", list(pair.harmless, factor_json)},
                {"harmless_hunks", list(pair.harmless_hunks, hunk_json)},
                {"timing", pair.timing ? timing_json(*pair.timing) : Json()},
                {"profiles", profiles_json(pair)}};
}

void add_comparison(Json& json, const Comparison& comparison) {
    const auto in_a = [&comparison](const Function* kernel) {
        return function_json(*kernel, *comparison.a.inspection.build, &comparison.a);
    };
    const auto in_b = [&comparison](const Function* kernel) {
        return function_json(*kernel, *comparison.b.inspection.build, &comparison.b);
    };
    const auto [label_a, label_b] = side_labels(comparison.factors);
    json["a"] = Json{{"label", label_a}};
    json["b"] = Json{{"label", label_b}};
    json["a"].update(config_json(*comparison.a.inspection.build));
    json["b"].update(config_json(*comparison.b.inspection.build));
    json["changes"] = list(comparison.factors, factor_json);
    json["hunks"] = list(comparison.hunks, hunk_json);
    json["only_a"] = list(comparison.only_a, in_a);
    json["only_b"] = list(comparison.only_b, in_b);
    json["pairs"] = list(comparison.pairs, [&](const KernelPair& pair) { return pair_json(pair, comparison); });
    json["builds_for_causes"] = comparison.builds_for_causes;
    json["caveats"] = comparison.caveats;
}

}  // namespace warpbench
