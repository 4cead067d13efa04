#include "results/results_file.hpp"

#include "model/figures.hpp"
#include "parse/json_check.hpp"
#include "parse/names.hpp"
#include "project/sweep_table.hpp"
#include "results/result_fields.hpp"
#include "support/piped_input.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

constexpr int results_version = 1;

void resource_fields(auto& kernel, auto&& field) {
    for (const auto& column : figure_columns) field(column.key, kernel.resources.*column.field);
    field.unless_empty("cumulative_stack_bytes", kernel.resources.cumulative_stack_bytes);
    field.unless_empty("callee_spill_bytes", kernel.callees.spill_bytes);
    field.unless_empty("callee_stack_bytes", kernel.callees.stack_bytes);
    field.unless_empty("callee_shared_bytes", kernel.callees.shared_bytes);
    field.unless_empty("callee_registers", kernel.callees.registers);
}

void kernel_fields(auto& kernel, auto&& field) {
    field("name", kernel.name);
    field("display_name", kernel.display_name);
    field("short_name", kernel.short_name);
    field.unless_empty("stable_name", kernel.stable_name);
    resource_fields(kernel, field);
    field("occupancy_share", kernel.occupancy);
    field.unless_empty("launch_occupancies", kernel.launch_occupancies);
    field("block", kernel.block);
    field("block_is_assumed", kernel.block_is_assumed);
    field.unless_empty("block_is_from_source", kernel.block_is_from_source);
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
    field.unless_empty("unchecked", time.unchecked);
}

void point_fields(auto& point, std::string& status, auto&& field) {
    field("at", point.at);
    field("status", status);
    field("reason", point.reason);
    field("config", point.config);
    field("flags", point.flags);
    field("source_hash", point.source_hash);
    field("gpu_name", point.gpu_name);
    field.unless_empty("config_flags", point.config_flags);
    field.unless_empty("launches", point.launches);
    field.unless_empty("source", point.source);
    field.unless_empty("database_entry", point.database_entry);
}

void spec_fields(auto& spec, auto&& field) {
    field.unless_empty("launch", spec.launch);
    field.unless_empty("l2", spec.cache);
}

Json number_or_text(const std::string& text) {
    const Json number = Json::parse(text, nullptr, false);
    return number.is_number() ? number : Json(text);
}

/// Throws unless these are coordinates that a sweep could have made. A file may hold anything.
void require_valid_coordinates(const Coordinates& at) {
    for (const auto& [key, value] : at) {
        if (!make_axis(key, {&value, 1})) throw std::invalid_argument(key);
    }
    if (!at.contains(axis::toolkit)) throw std::invalid_argument(axis::toolkit);
    if (!Target::parse(at.at(axis::target))) throw std::invalid_argument(axis::target);
}

const Json& list_at(const Json& json, const char* key) {
    if (!json.at(key).is_array()) throw DamagedField(fmt::format("'{}' must be a list", key));
    return json.at(key);
}

SweepPoint point_from(const Json& json) {
    SweepPoint point;
    std::string status;
    point_fields(point, status, FieldReader{json});
    point.set_status_by_name(status);
    require_valid_coordinates(point.at);
    for (const Json& stored : list_at(json, "kernels")) {
        SweptKernel kernel;
        kernel_fields(kernel, FieldReader{stored});
        point.kernels.push_back(std::move(kernel));
    }
    for (const Json& stored : json.at("measurements")) {
        SweptTime time;
        time_fields(time, FieldReader{stored});
        gpu_fields(time.gpu, FieldReader{stored.at("gpu")});
        point.time = std::move(time);
    }
    return point;
}

/// Reads the kernels of a command's report, as a point for each target.
SweepResults results_of_report(const Json& json) {
    SweepResults results;
    for (const Json& each : json.at("kernels")) {
        const FieldReader field{each};
        SweptKernel kernel{field.text("name"), field.text("display_name"), short_name(field.text("display_name"))};
        field.unless_empty("stable_name", kernel.stable_name);
        resource_fields(kernel, field);
        if (const Json occupancy = each.value("occupancy", Json()); !occupancy.is_null())
            FieldReader{occupancy}("occupancy", kernel.occupancy);
        const std::string toolkit = json.at("toolkit").is_null() ? "" : json.at("toolkit");
        const std::string target = Target::parse(field.text("arch")).value().name();
        if (results.points.empty() || results.points.back().at.at(axis::target) != target)
            results.points.push_back({.at = {{axis::toolkit, toolkit}, {axis::target, target}}});
        results.points.back().kernels.push_back(std::move(kernel));
    }
    return results;
}

}  // namespace

Json point_json(const SweepPoint& point) {
    // These fields repeat `at` in a form that suits scripts. Only `at` is read back.
    FieldWriter out{{{"toolkit", point.at.at(axis::toolkit)},
                     {"arch", point.at.at(axis::target)},
                     {"maxrregcount", nullptr},
                     {"defines", Json::object()},
                     {"params", Json::object()}}};
    for (const auto& [key, value] : point.at) {
        if (key == axis::register_cap && value != axis::no_cap) out.json[key] = number_or_text(value);
        if (key.starts_with(axis::define)) out.json["defines"][axis::title(key)] = value;
        if (key.starts_with(axis::parameter)) out.json["params"][axis::title(key)] = number_or_text(value);
    }
    std::string status(point.status_name());
    point_fields(point, status, out);
    out.json["measurements"] = Json::array();
    out.json["kernels"] = Json::array();
    for (const SweptKernel& kernel : point.kernels) {
        FieldWriter each{{{"arch", out.json["arch"]}, {"findings", nullptr}}};
        kernel_fields(kernel, each);
        out.json["kernels"].push_back(each.json);
    }
    if (point.time) {
        FieldWriter gpu;
        gpu_fields(point.time->gpu, gpu);
        FieldWriter time{{{"gpu", gpu.json}, {"arch", out.json["arch"]}}};
        time_fields(*point.time, time);
        out.json["measurements"].push_back(time.json);
    }
    return out.json;
}

Json results_object(const SweepResults& results) {
    Json json{{"schema", results_schema},   {"version", results_version}, {"source", results.source},
              {"sweep", results.spec.name}, {"axes", Json::object()},     {"complete", results.is_complete},
              {"points", Json::array()}};
    FieldWriter more;
    spec_fields(results.spec, more);
    json.update(more.json);
    for (const SweepAxis& each : results.spec.axes) json["axes"][each.key] = each.values;
    for (const SweepPoint& point : results.points) json["points"].push_back(point_json(point));
    return json;
}

std::string results_json(const SweepResults& results) {
    return results_object_text(results_object(results));
}

std::string results_object_text(const Json& object) {
    return object.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Result<Json> parse_results_object(std::string_view text, const fs::path& path) {
    WB_CHECK(check_json(text, path));
    Json json = Json::parse(text, nullptr, false);
    if (!json.is_object() || json.value("schema", Json()) != results_schema)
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

Result<SweepResults> sweep_in(const Json& object, const fs::path& path) {
    SweepResults results;
    const auto damaged = [&](std::string_view why) {
        return fail(ErrorKind::bad_input, "{} is damaged at point {}: {}", path.string(), results.points.size() + 1,
                    why);
    };
    try {
        results = {.source = object.at("source"), .spec = {object.at("sweep")}, .is_complete = object.at("complete")};
        spec_fields(results.spec, FieldReader{object});
        for (const auto& [key, values] : object.at("axes").items()) results.spec.axes.push_back({key, values});
        for (const Json& point : list_at(object, "points")) results.points.push_back(point_from(point));
    } catch (const Json::exception& error) {
        return damaged(printable(after(error.what(), "] ")));
    } catch (const DamagedField& error) {
        return damaged(error.what());
    } catch (const std::exception&) {
        return damaged("its place in the sweep is not one");
    }
    return results;
}

Result<SweepResults> parse_results(std::string_view text, const fs::path& path) {
    WB_TRY(object, parse_results_object(text, path));
    return sweep_in(object, path);
}

Result<SweepResults> load_results(const fs::path& path) {
    WB_TRY(content, read_text_file(path, max_results_bytes));
    return parse_results(content.text, path);
}

Result<SweepResults> load_baseline(const fs::path& path) {
    WB_TRY(content, read_file_or_pipe(path, max_results_bytes));
    WB_CHECK(check_json(content.text, path));
    Json json = Json::parse(content.text, nullptr, false);
    if (!json.is_object()) return parse_results(content.text, path);
    // What a command printed has a schema of its own. Under that of a results file, its version is checked as usual.
    const Json given_schema = json.value("schema", Json());
    json["schema"] = results_schema;
    if (given_schema == "warpbench.results") return parse_results(results_object_text(json), path);
    if (given_schema != "warpbench.build" && given_schema != "warpbench.check")
        return parse_results(content.text, path);
    WB_CHECK(parse_results_object(results_object_text(json), path));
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
