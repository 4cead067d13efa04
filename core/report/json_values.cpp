#include "report/json_values.hpp"

#include "analysis/mix.hpp"
#include "analysis/occupancy_steps.hpp"
#include "inspect/kernel_summary.hpp"
#include "model/figures.hpp"
#include "report/trace/trace_json.hpp"

namespace warpbench {
namespace {

Json mix_json(const Mix& mix) {
    Json json = Json::object();
    for (const auto kind : mix.classes()) json[std::string(to_string(kind))] = mix.of(kind);
    return json;
}

Json next_step_json(const Occupancy& occupancy) {
    const auto step = next_step(occupancy);
    if (!step) return {};
    return {{"fewer_registers", step->fewer_registers},
            {"less_shared_bytes", step->less_shared_bytes},
            {"more_blocks", step->more_blocks}};
}

void add_code(Json& json, const Function& function, const Inspection& inspection) {
    const SassCode* code = inspection.sass ? inspection.sass->code_named(function.name) : nullptr;
    json["loops"] = Json();
    json["mix"] = Json();
    if (code == nullptr) return;
    const Listing& listing = inspection.sass->listing;
    const auto file = listing.file_index(inspection.build->snapshot.path.string());
    json["mix"] = mix_json(mix_of(*code));
    json["loops"] = list(loop_mixes(*code), [&](const LoopMix& loop) {
        const int line = file ? listing.line_in(*code->instructions[loop.closing].row, *file) : 0;
        return Json{{"address", code->instructions[loop.header].row->address},
                    {"line", null_if_unset(line)},
                    {"depth", loop.depth},
                    {"instructions", loop.mix.total},
                    {"mix", mix_json(loop.mix)}};
    });
}

}  // namespace

Json function_json(const Function& function, const Build& build, const InspectionWithBlocks* inspected) {
    Json json{{"name", function.name},
              {"display_name", function.display_name},
              {"stable_name", function.stable_name},
              {"arch", build.config.target.name()}};
    for (const auto& column : figure_columns) json[std::string(column.key)] = or_null(function.resources.*column.field);
    if (!function.module.empty()) json["module"] = function.module;
    const bool is_kernel = build.is_kernel(function);
    if (is_kernel) {
        json["cumulative_stack_bytes"] = or_null(function.resources.cumulative_stack_bytes);
        json["parameter_bytes"] = function.parameter_bytes;
        for (const auto& [name, value] : function.template_arguments) json["template"][name] = value;
    } else {
        json["kernel"] = null_if_unset(function.inside);
    }
    add_findings_json(json, {});
    if (inspected == nullptr) return json;
    if (function.inside.empty()) add_findings_json(json, inspected->sift(inspected->findings(function), function));
    if (is_kernel) {
        const CalleeUse callees = callee_use(build, function, *inspected->inspection.ptx);
        json.update({{"callee_spill_bytes", callees.spill_bytes},
                     {"callee_stack_bytes", callees.stack_bytes},
                     {"callee_shared_bytes", callees.shared_bytes},
                     {"callee_registers", callees.registers}});
        const auto occupancy = inspected->occupancy(function);
        json["occupancy"] = occupancy ? occupancy_json(*occupancy) : Json();
        if (occupancy) json["occupancy"]["block_from"] = to_string(inspected->shape_of(function)->origin);
        if (const auto trace = inspected->traces.find(function.stable_name); trace != inspected->traces.end()) {
            json["trace"] = trace->second ? trace_summary_json(**trace->second) : Json();
            if (!trace->second) json["why_not_traced"] = trace->second.error().message;
        }
    }
    add_code(json, function, inspected->inspection);
    return json;
}

Json tools_json(std::span<const Tool> tools) {
    Json json = Json::object();
    for (const auto& tool : tools)
        json[tool.name] = {{"path", tool.path.string()}, {"version", null_if_unset(tool.version)}};
    return json;
}

Json config_json(const Build& build) {
    return {{"source", build.snapshot.path.string()},
            {"toolkit", null_if_unset(build.toolkit_version)},
            {"arch", build.config.target.name()},
            {"flags", build.config.flags},
            {"defines", build.config.defines},
            {"tools", tools_json(build.tools)},
            {"nvcc_command", null_if_unset(build.nvcc_command)},
            {"cached", build.from_cache},
            {"before_link", build.is_before_link}};
}

Json diagnostic_json(const Diagnostic& d) {
    return {
        {"severity", to_string(d.severity)},      {"file", null_if_unset(d.file)}, {"line", null_if_unset(d.line)},
        {"column", null_if_unset(d.column)},      {"message", d.message},          {"detail", null_if_unset(d.detail)},
        {"package", null_if_unset(d.fix.package)}};
}

Json dropped_flag_json(const DroppedFlag& dropped) {
    return {{"flag", dropped.words}, {"reason", dropped.reason}};
}

Json evidence_json(const Evidence& evidence) {
    return {{"address", evidence.address},
            {"instruction", evidence.text},
            {"file", null_if_unset(evidence.place.file)},
            {"line", null_if_unset(evidence.place.line)},
            {"loop_depth", evidence.loop_depth}};
}

Json finding_json(const Finding& finding) {
    return {{"id", to_string(finding.id)},
            {"severity", to_string(finding.severity)},
            {"file", null_if_unset(finding.place.file)},
            {"line", null_if_unset(finding.place.line)},
            {"message", finding.message},
            {"advice", null_if_unset(finding.advice)},
            {"loop_depth", finding.loop_depth},
            {"measured", finding.is_measured()},
            {"traced", finding.is_traced},
            {"sample_share", or_null(finding.sample_share)},
            {"evidence", list(finding.evidence, evidence_json)}};
}

void add_findings_json(Json& json, const SiftedFindings& findings) {
    json["findings"] = list(findings.reported, finding_json);
    json["silenced_findings"] = list(findings.silenced, [](const SilencedFinding& each) {
        Json silenced = finding_json(each.finding);
        silenced["silenced_by"] = to_string(each.by);
        return silenced;
    });
}

Json occupancy_json(const Occupancy& occupancy) {
    const BlockUsage& usage = occupancy.usage;
    Json allowed = Json::object();
    for (const auto limiter : all_limiters)
        allowed[std::string(to_string(limiter))] = or_null(occupancy.blocks_by(limiter));
    return {{"block", usage.threads},
            {"registers", usage.registers},
            {"static_shared_bytes", usage.static_shared_bytes},
            {"dynamic_shared_bytes", usage.dynamic_shared_bytes},
            {"barriers", usage.barriers},
            {"blocks_per_sm", occupancy.blocks},
            {"warps_per_sm", occupancy.warps},
            {"max_warps_per_sm", occupancy.limits.warps},
            {"occupancy", occupancy.fraction()},
            {"limiters", list(occupancy.limiters(), [](Limiter limiter) { return to_string(limiter); })},
            {"blocks_allowed_by", allowed},
            {"next_step", next_step_json(occupancy)},
            {"remarks", occupancy_remarks(occupancy)}};
}

}  // namespace warpbench
