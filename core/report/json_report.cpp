#include "report/json_report.hpp"

#include "model/figures.hpp"
#include "report/check/check_report.hpp"
#include "report/comparison/comparison_json.hpp"
#include "report/digest/digest_json.hpp"
#include "report/log/log_reading.hpp"
#include "report/profile/profile_json.hpp"
#include "report/program/program_json.hpp"
#include "report/timing/timing_json.hpp"
#include "report/trace/trace_json.hpp"
#include "results/results_file.hpp"
#include "tune/contenders.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr int schema_version = 1;

void add_build(Json& json, const Build& build, const InspectionWithBlocks* inspected) {
    json.update(config_json(build));
    const auto entry = [&](const Function& function) { return function_json(function, build, inspected); };
    json["kernels"] = list(build.kernels, entry);
    json["functions"] = list(build.functions, entry);
    json["constant_data_bytes"] = or_null(build.constant_data_bytes);
    json["global_data_bytes"] = or_null(build.global_data_bytes);
    json["diagnostics"] = list(build.diagnostics, diagnostic_json);
    json["instances"] = build.snapshot.instances;
    json["templates"] = list(build.templates, [](const KernelTemplate& each) {
        return Json{{"name", each.name}, {"parameters", each.parameters}, {"file", each.file}, {"line", each.line}};
    });
}

Json imported_config_json(const ImportedConfig& imported) {
    return Json{{"file", imported.database.string()},
                {"entry", imported.file.string()},
                {"entry_number", imported.in_use + 1},
                {"entries", list(imported.entries, [](const DatabaseEntry& each) { return each.distinction; })}};
}

/// Adds where the flags came from, and the kernels and diagnostics of any further targets.
void add_origins(Json& json, const CommandReport& report) {
    json["targets"] = list(report.targets, [](Target target) { return target.name(); });
    json["compile_commands"] = report.imported ? imported_config_json(*report.imported) : Json();
    json["dropped_flags"] = list(report.dropped, dropped_flag_json);
    for (const InspectionWithBlocks& inspected : report.more_targets) {
        Json more;
        add_build(more, *inspected.inspection.build, &inspected);
        for (const char* key : {"kernels", "functions"})
            json[key].insert(json[key].end(), more[key].begin(), more[key].end());
        Json& diagnostics = json["diagnostics"];
        for (const Json& each : more["diagnostics"]) {
            if (std::count(diagnostics.begin(), diagnostics.end(), each) == 0) diagnostics.push_back(each);
        }
        // These fields describe one target, so they are null when there are several.
        for (const char* key : {"arch", "nvcc_command", "constant_data_bytes", "global_data_bytes"}) json[key] = Json();
    }
}

Json logged_json(const LoggedFunction& logged) {
    const Function& function = logged.function;
    Json json{{"name", null_if_unset(function.name)},
              {"display_name", null_if_unset(function.display_name)},
              {"stable_name", null_if_unset(function.stable_name)},
              {"arch", logged.target ? Json(logged.target->name()) : Json()}};
    for (const auto& column : figure_columns) json[std::string(column.key)] = or_null(function.resources.*column.field);
    json.update({{"cumulative_stack_bytes", or_null(function.resources.cumulative_stack_bytes)},
                 {"local_bytes", or_null(logged.local_bytes)},
                 {"reported_by", to_string(logged.reporter)},
                 {"log_line", logged.line},
                 {"findings", list(logged_findings(logged), finding_json)}});
    return json;
}

Json logged_notice_json(const LoggedNotice& notice) {
    return {{"message", notice.text},
            {"name", null_if_unset(notice.function.name)},
            {"display_name", null_if_unset(notice.function.display_name)},
            {"log_line", notice.line}};
}

void add_log(Json& json, const CompilerLog& log) {
    json["kernels"] = list(log.kernels, logged_json);
    json["functions"] = list(log.functions, logged_json);
    json["diagnostics"] = list(log.diagnostics, diagnostic_json);
    json["notices"] = list(log.notices, logged_notice_json);
}

void add_log_comparison(Json& json, const LogComparison& comparison) {
    json["only_a"] = list(comparison.only_a, logged_json);
    json["only_b"] = list(comparison.only_b, logged_json);
    json["notices_a"] = list(comparison.notices_a, logged_notice_json);
    json["notices_b"] = list(comparison.notices_b, logged_notice_json);
    json["pairs"] = list(comparison.pairs, [](const LoggedPair& pair) {
        return Json{{"answer", logged_answer(pair)}, {"a", logged_json(pair.a)}, {"b", logged_json(pair.b)},
                    {"code_verdict", "unknown"},     {"ptx_verdict", "unknown"}, {"figures_differ", pair.differs()},
                    {"findings", Json::array()},     {"causes", Json::array()},  {"timing", Json()}};
    });
}

void add_winner(Json& json, const SweepResults& results, const std::optional<Timing>& rematch) {
    json["timing"] = rematch ? timing_json(*rematch) : Json();
    Json best;
    if (const SweepPoint* winner = winner_of(results)) {
        best = json["points"][static_cast<std::size_t>(winner - results.points.data())];
        best["timing"] = json["timing"];
    }
    json["best"] = std::move(best);
}

void add_toolkits(Json& json, const ToolkitSet& set) {
    const auto path_of = [](const std::optional<Tool>& tool) { return tool ? Json(tool->path.string()) : Json(); };
    json["toolkits"] = list(set.toolkits, [&](const Toolkit& toolkit) {
        return Json{{"version", toolkit.version},
                    {"root", toolkit.root.string()},
                    {"nvcc", toolkit.nvcc.path.string()},
                    {"nvdisasm", path_of(toolkit.nvdisasm)},
                    {"cuobjdump", path_of(toolkit.cuobjdump)},
                    {"targets", list(toolkit.targets, [](Target target) { return target.name(); })},
                    {"tools", tools_json(toolkit.tools())},
                    {"warnings", toolkit.warnings}};
    });
    json["problems"] = set.problems;
}

void add_checkup(Json& json, const Checkup& checkup) {
    json["warpbench"] = WARPBENCH_VERSION;
    json["checks"] = list(checkup.items, [](const CheckupItem& check) {
        return Json{{"id", check.id}, {"status", to_string(check.status)}, {"message", check.message}};
    });
    json["gpu"] = checkup.gpus.empty() ? Json() : gpu_json(checkup.gpus.front());
    json["gpus"] = list(checkup.gpus, gpu_json);
    add_toolkits(json, checkup.toolkits);
}

/// Only a project's check names a source with each thing that it lists.
Json with_source(Json json, const std::string& source) {
    if (!source.empty()) json["source"] = source;
    return json;
}

Json guarded_value_json(GuardedFigure figure, double value) {
    const bool is_ratio = figure == GuardedFigure::occupancy || is_a_waste(figure);
    return is_ratio ? Json(value) : Json(static_cast<std::int64_t>(value));
}

Json traced_figure_json(const CheckedKernel& kernel, const TracedFigure& traced) {
    return {{"stable_name", kernel.summary.stable_name},
            {"arch", kernel.target.name()},
            {"figure", to_string(traced.figure)},
            {"launch", null_if_unset(traced.launch)},
            {"value", traced.value ? guarded_value_json(traced.figure, *traced.value) : Json()},
            {"scaled", traced.is_scaled}};
}

Json breach_json(const CheckedKernel& kernel, const Breach& breach) {
    return {{"name", kernel.summary.name},
            {"display_name", kernel.summary.display_name},
            {"stable_name", kernel.summary.stable_name},
            {"arch", kernel.target.name()},
            {"figure", to_string(breach.figure)},
            {"value", guarded_value_json(breach.figure, breach.value)},
            {"limit", guarded_value_json(breach.figure, breach.limit)},
            {"against", breach.budget ? "budget" : "baseline"},
            {"budget", null_if_unset(breach.budget.value_or(""))},
            {"launch", null_if_unset(breach.launch)},
            {"message", breach_text(kernel, breach)},
            {"findings", list(breach.findings, finding_json)},
            {"lines", list(breach.lines, [](const QuotedLine& each) {
                 return Json{{"file", each.place.file}, {"line", each.place.line}, {"text", null_if_unset(each.text)}};
             })}};
}

Json unchecked_json(const CheckOutcome& outcome) {
    const auto item_json = [](const Unchecked& each) {
        return with_source({{"kind", to_string(each.kind)},
                            {"arch", null_if_unset(each.target)},
                            {"stable_name", null_if_unset(each.stable_name)},
                            {"figure", each.figure ? Json(to_string(*each.figure)) : Json()},
                            {"message", each.message}},
                           each.source);
    };
    return {{"kernels", outcome.count(Unchecked::Kind::kernel)},
            {"gone_kernels", outcome.count(Unchecked::Kind::gone_kernel)},
            {"targets", outcome.count(Unchecked::Kind::target)},
            {"database_entries", outcome.count(Unchecked::Kind::database_entry)},
            {"figures", outcome.count(Unchecked::Kind::figure)},
            {"modules", outcome.count(Unchecked::Kind::module)},
            {"files", outcome.count(Unchecked::Kind::file)},
            {"items", list(outcome.unchecked, item_json)}};
}

void add_check(Json& json, const CheckOutcome& outcome) {
    json["passed"] = !json.contains("error");
    json["limits_checked"] = outcome.limits();
    json["failures"] = Json::array();
    json["traced_figures"] = Json::array();
    for (const CheckedKernel& kernel : outcome.kernels) {
        for (const Breach& breach : kernel.breaches)
            json["failures"].push_back(with_source(breach_json(kernel, breach), kernel.source));
        for (const TracedFigure& each : kernel.traced)
            json["traced_figures"].push_back(with_source(traced_figure_json(kernel, each), kernel.source));
    }
    json["strict"] = outcome.is_strict;
    json["unchecked"] = unchecked_json(outcome);
    json["notes"] = outcome.notes;
    for (const Unchecked& each : outcome.unchecked) {
        // A script may treat any note as a problem. It is normal that some kernels have no budget, so that gets none.
        if (!each.lacks_a_budget) json["notes"].push_back(each.message);
    }
}

}  // namespace

std::string json_report(std::string_view command, const CommandReport& report) {
    const std::string schema = fmt::format("warpbench.{}", command);
    Json json{{"schema", schema}, {"version", schema_version}};
    if (report.error) json["error"] = {{"kind", to_string(report.error->kind)}, {"message", report.error->message}};
    if (report.build) add_build(json, *report.build, report.inspected ? &*report.inspected : nullptr);
    if (report.build) add_origins(json, report);
    if (report.log) add_log(json, *report.log);
    if (report.log_comparison) add_log_comparison(json, *report.log_comparison);
    if (report.inspected) json["caveats"] = report.inspected->caveats;
    if (report.occupancy) {
        json["arch"] = report.occupancy->first.name();
        json.update(occupancy_json(report.occupancy->second));
    }
    if (report.comparison) add_comparison(json, *report.comparison);
    if (report.digest && report.digest->is_project) add_project(json, *report.digest);
    if (report.digest && report.comparison) {
        json["pairs"] = pairs_json(*report.digest);
        json["caveats"] = report.digest->files.front().caveats;
    }
    if (report.check) add_check(json, *report.check);
    if (report.emitted) json["emitted"] = *report.emitted;
    if (report.measurements) json["measurements"] = list(*report.measurements, measurement_json);
    if (report.sweep) {
        json.update(Json::parse(results_json(*report.sweep)));
        json["schema"] = schema;
        if (report.sweep->search) add_winner(json, *report.sweep, report.rematch);
    }
    if (report.traces) json["traces"] = list(*report.traces, trace_json);
    if (report.profiles) json["profiles"] = list(*report.profiles, profile_result_json);
    if (!report.stored_profiles.empty()) json["profiles"] = list(report.stored_profiles, profile_json);
    if (report.survey) add_survey(json, *report.survey);
    if (report.capture) add_capture(json, *report.capture);
    if (report.swap) add_swap(json, *report.swap);
    if (!report.written.empty())
        json["written"] = list(report.written, [](const fs::path& path) { return path.string(); });
    if (report.connections) {
        json["connections"] = list(*report.connections, [](const Connection& connection) {
            return Json{
                {"name", connection.name}, {"prefix", connection.prefix}, {"runner", null_if_unset(connection.runner)}};
        });
    }
    if (report.gpus) json["gpus"] = list(*report.gpus, gpu_json);
    if (report.runner_glibc) json["runner_glibc"] = *report.runner_glibc;
    if (report.installed) json["installed"] = report.installed->string();
    if (report.toolkits) add_toolkits(json, *report.toolkits);
    if (report.checkup) add_checkup(json, *report.checkup);
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warpbench
