#include "project/results_file.hpp"

#include "model/figures.hpp"
#include "parse/names.hpp"
#include "project/json_check.hpp"
#include "project/result_fields.hpp"
#include "project/sweep_table.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

using namespace results;

constexpr int results_version = 1;
constexpr const char* schema = "warpbench.sweep";

void resource_fields(auto& kernel, auto&& field) {
    for (const auto& column : figure_columns) field(column.key, kernel.resources.*column.field);
    field.unless_empty("cumulative_stack_bytes", kernel.resources.cumulative_stack_bytes);
    field.unless_empty("callee_spill_bytes", kernel.callees.spill_bytes);
    field.unless_empty("callee_stack_bytes", kernel.callees.stack_bytes);
    field.unless_empty("callee_registers", kernel.callees.registers);
}

void kernel_fields(auto& kernel, auto&& field) {
    field("name", kernel.name);
    field("display_name", kernel.display_name);
    field("short_name", kernel.short_name);
    resource_fields(kernel, field);
    field("occupancy_share", kernel.occupancy);
    field("block", kernel.block);
    field("block_is_assumed", kernel.block_is_assumed);
    field("code_hash", kernel.code_hash);
    field("ptx_hash", kernel.ptx_hash);
}

void time_fields(auto& time, auto&& field) {
    field("launch", time.launch);
    field("shape", time.shape);
    field("launch_hash", time.launch_hash);
    field("executed_arch", time.executed_target);
    field("loaded_as", time.loaded_as);
    field("registers", time.registers);
    field("cache", time.cache);
    field("median_us", time.summary.median);
    field("q1_us", time.summary.q1);
    field("q3_us", time.summary.q3);
    field("min_us", time.summary.min);
    field("max_us", time.summary.max);
    field("samples", time.samples);
    field("gb_per_s", time.gigabytes_per_second);
    field("gflop_per_s", time.gigaflops);
    field("date", time.date);
    field("differs_from", time.differs_from);
    field("warnings", time.warnings);
    field.unless_empty("unwritten", time.unwritten);
}

void point_fields(auto& point, auto&& field) {
    field("at", point.at);
    field("status", point.status);
    field("reason", point.reason);
    field("config", point.config);
    field("flags", point.flags);
    field("source_hash", point.source_hash);
    field("gpu_name", point.gpu_name);
    field.unless_empty("config_flags", point.config_flags);
    field.unless_empty("launches", point.launches);
}

void spec_fields(auto& spec, auto&& field) {
    field.unless_empty("launch", spec.launch);
    field.unless_empty("l2", spec.cache);
}

Json number_or_text(const std::string& text) {
    const Json number = Json::parse(text, nullptr, false);
    return number.is_number() ? number : Json(text);
}

Json point_json(const SweepPoint& point) {
    // For scripts: the same as `at`, which alone is read back.
    Writer out{{{"toolkit", point.at.at(axis::toolkit)},
                {"arch", point.at.at(axis::target)},
                {"maxrregcount", nullptr},
                {"defines", Json::object()},
                {"params", Json::object()}}};
    for (const auto& [key, value] : point.at) {
        if (key == axis::register_cap && value != axis::no_cap) out.json[key] = number_or_text(value);
        if (key.starts_with(axis::define)) out.json["defines"][axis::title(key)] = value;
        if (key.starts_with(axis::parameter)) out.json["params"][axis::title(key)] = number_or_text(value);
    }
    point_fields(point, out);
    out.json["kernels"] = out.json["measurements"] = Json::array();
    for (const SweptKernel& kernel : point.kernels) {
        Writer each{{{"arch", out.json["arch"]}, {"findings", nullptr}}};
        kernel_fields(kernel, each);
        out.json["kernels"].push_back(each.json);
    }
    if (point.time) {
        Writer gpu;
        gpu_fields(point.time->gpu, gpu);
        Writer time{{{"gpu", gpu.json}, {"arch", out.json["arch"]}}};
        time_fields(*point.time, time);
        out.json["measurements"].push_back(time.json);
    }
    return out.json;
}

SweepPoint point_from(const Json& json) {
    SweepPoint point;
    point_fields(point, Reader{json});
    // A file is not to be trusted to hold only what a sweep could.
    for (const auto& [key, value] : point.at) make_axis(key, {&value, 1}).value();
    std::ignore = point.at.at(axis::toolkit);
    Target::parse(point.at.at(axis::target)).value();
    for (const Json& kernel : json.at("kernels")) kernel_fields(point.kernels.emplace_back(), Reader{kernel});
    for (const Json& time : json.at("measurements")) {
        time_fields(point.time.emplace(), Reader{time});
        gpu_fields(point.time->gpu, Reader{time.at("gpu")});
    }
    return point;
}

/// The kernels of a command's report, as a point for each target.
SweepResults results_of_report(const Json& json) {
    SweepResults results;
    for (const Json& each : json.at("kernels")) {
        const Reader field{each};
        SweptKernel kernel{field.text("name"), field.text("display_name"), short_name(field.text("display_name"))};
        resource_fields(kernel, field);
        if (const Json occupancy = each.value("occupancy", Json()); !occupancy.is_null())
            Reader{occupancy}("occupancy", kernel.occupancy);
        const std::string toolkit = json.at("toolkit").is_null() ? "" : json.at("toolkit");
        const std::string target = Target::parse(field.text("arch")).value().name();
        if (results.points.empty() || results.points.back().at.at(axis::target) != target)
            results.points.push_back({.at = {{axis::toolkit, toolkit}, {axis::target, target}}});
        results.points.back().kernels.push_back(std::move(kernel));
    }
    return results;
}

}  // namespace

std::string results_json(const SweepResults& results) {
    Json json{{"schema", schema},           {"version", results_version}, {"source", results.source},
              {"sweep", results.spec.name}, {"axes", Json::object()},     {"complete", results.is_complete},
              {"points", Json::array()}};
    Writer more;
    spec_fields(results.spec, more);
    json.update(more.json);
    for (const SweepAxis& each : results.spec.axes) json["axes"][each.key] = each.values;
    for (const SweepPoint& point : results.points) json["points"].push_back(point_json(point));
    return results::to_text(json);
}

std::string results::to_text(const Json& object) {
    return object.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Result<Json> results::parse_object(std::string_view text, const fs::path& path) {
    WB_CHECK(check_json(text, path));
    Json json = Json::parse(text, nullptr, false);
    if (!json.is_object() || json.value("schema", Json()) != schema)
        return fail(ErrorKind::bad_input, "{} is not a results file of Warpbench's", path.string());
    if (!json.value("version", Json()).is_number_integer())
        return fail(ErrorKind::bad_input, "{} is damaged: 'version' must be a whole number", path.string());
    if (json["version"] > results_version) {
        return fail(ErrorKind::bad_input,
                    "{} has version {}, and Warpbench {} reads up to version {}; use a newer Warpbench", path.string(),
                    json["version"].dump(), WARPBENCH_VERSION, results_version);
    }
    return json;
}

Result<SweepResults> parse_results(std::string_view text, const fs::path& path) {
    WB_TRY(json, parse_object(text, path));
    SweepResults results;
    try {
        results = {.source = json.at("source"), .spec = {json.at("sweep")}, .is_complete = json.at("complete")};
        spec_fields(results.spec, Reader{json});
        for (const auto& [key, values] : json.at("axes").items()) results.spec.axes.push_back({key, values});
        for (const Json& point : json.at("points")) results.points.push_back(point_from(point));
    } catch (const Json::exception& error) {
        return fail(ErrorKind::bad_input, "{} is damaged at point {}: {}", path.string(), results.points.size() + 1,
                    printable(after(error.what(), "] ")));
    } catch (const Damage& error) {
        return fail(ErrorKind::bad_input, "{} is damaged at point {}: {}", path.string(), results.points.size() + 1,
                    error.what());
    } catch (const std::exception&) {
        return fail(ErrorKind::bad_input, "{} is damaged at point {}: its place in the sweep is not one", path.string(),
                    results.points.size() + 1);
    }
    return results;
}

Result<SweepResults> load_results(const fs::path& path) {
    WB_TRY(content, read_text_file(path, max_bytes));
    return parse_results(content.text, path);
}

Result<SweepResults> load_baseline(const fs::path& path) {
    WB_TRY(content, read_text_file(path, max_bytes));
    WB_CHECK(check_json(content.text, path));
    Json json = Json::parse(content.text, nullptr, false);
    if (!json.is_object()) return parse_results(content.text, path);
    const Json kind = std::exchange(json["schema"], schema);
    if (kind != "warpbench.build" && kind != "warpbench.check")
        return parse_results(kind == "warpbench.results" ? results::to_text(json) : content.text, path);
    WB_CHECK(parse_object(results::to_text(json), path));
    try {
        return results_of_report(json);
    } catch (const std::exception&) {
        return fail(ErrorKind::bad_input, "{} is damaged, or is the report of a build that failed", path.string());
    }
}

fs::path results_path_for(const fs::path& source, std::string_view sweep) {
    return source.parent_path() /
           fmt::format("{}.{}{}", source.stem().string(), replace_all(sweep, "/", "_"), results_suffix);
}

}  // namespace warpbench
