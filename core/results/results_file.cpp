#include "results/results_file.hpp"

#include "model/figures.hpp"
#include "names/names.hpp"
#include "parse/json_check.hpp"
#include "project/sweep_table.hpp"
#include "results/result_fields.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/piped_input.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

constexpr int results_version = 1;

constexpr std::array brief_figures{&Resources::registers, &Resources::spill_store_bytes, &Resources::spill_load_bytes,
                                   &Resources::stack_bytes, &Resources::static_shared_bytes};

void callee_fields(auto& kernel, auto&& field) {
    field.unless_empty("cumulative_stack_bytes", kernel.resources.cumulative_stack_bytes);
    field.unless_empty("callee_spill_bytes", kernel.callees.spill_bytes);
    field.unless_empty("callee_stack_bytes", kernel.callees.stack_bytes);
    field.unless_empty("callee_shared_bytes", kernel.callees.shared_bytes);
    field.unless_empty("callee_registers", kernel.callees.registers);
}

void resource_fields(auto& kernel, auto&& field) {
    for (const auto& column : figure_columns) field(column.key, kernel.resources.*column.field);
    callee_fields(kernel, field);
}

void trace_fields(auto& trace, auto&& field) {
    field("executed", trace.executed);
    field("sectors", trace.sectors);
    field("ideal_sectors", trace.ideal_sectors);
    field("wavefronts", trace.wavefronts);
    field("ideal_wavefronts", trace.ideal_wavefronts);
    field("hazards", trace.hazards);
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
    field.unless_empty("dynamic_shared_bytes", kernel.dynamic_shared_bytes);
    field.part("trace", kernel.trace, [](auto& trace, auto&& inner) { trace_fields(trace, inner); });
}

/// A brief kernel keeps only the fields that a check reads, through `value_of`.
void brief_kernel_fields(auto& kernel, auto&& field) {
    field("stable_name", kernel.stable_name);
    for (const auto figure : brief_figures) field(column_of(figure).key, kernel.resources.*figure);
    callee_fields(kernel, field);
    field.unless_empty("block", kernel.block);
    field.unless_empty("occupancy_share", kernel.occupancy);
    field.unless_empty("launch_occupancies", kernel.launch_occupancies);
    field.unless_empty("block_is_from_source", kernel.block_is_from_source);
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
    field.unless_empty("stopped_early", time.stopped_early);
    field.unless_empty("same_as", time.same_as);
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
    field.unless_empty("instance", point.instance);
}

void rematch_fields(auto& rematch, auto&& field) {
    field("challenger", rematch.challenger);
    field("verdict", rematch.verdict);
    field("start_us", rematch.start_us);
    field("challenger_us", rematch.challenger_us);
    field("ratio", rematch.ratio);
    field("least_ratio", rematch.least_ratio);
    field("most_ratio", rematch.most_ratio);
}

void search_fields(auto& search, auto&& field) {
    field("fingerprint", search.fingerprint);
    field("space_size", search.space_size);
    field("start", search.start);
    field("seconds", search.seconds);
    field("resumed_points", search.resumed_points);
    field("notes", search.notes);
    field.part("rematch", search.rematch, [](auto& rematch, auto&& inner) { rematch_fields(rematch, inner); });
}

/// Each of these keys must also be in `optional_sweep_keys`, or an update would not remove its old value.
void optional_sweep_fields(auto& results, auto&& field) {
    field.unless_empty("launch", results.spec.launch);
    field.unless_empty("l2", results.spec.cache);
    field.unless_empty("where", results.spec.conditions);
    field.unless_empty("trace", results.spec.trace);
    field.part("search", results.search, [](auto& search, auto&& inner) { search_fields(search, inner); });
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

SweptKernel kernel_from(const Json& json) {
    SweptKernel kernel;
    if (json.contains("name") || !json.contains("stable_name")) {
        kernel_fields(kernel, FieldReader{json});
        return kernel;
    }
    brief_kernel_fields(kernel, FieldReader{json});
    kernel.display_name = kernel.stable_name;
    kernel.short_name = short_name(kernel.stable_name);
    kernel.block_is_assumed = kernel.block == 0;
    return kernel;
}

Json kernel_json(const SweptKernel& kernel, const std::string& target) {
    FieldWriter out;
    // `is_brief` only tests for an empty name. A full record with an empty name must not lose its other fields.
    if (kernel.is_brief() && kernel == brief_kernel(kernel)) {
        brief_kernel_fields(kernel, out);
    } else {
        out.json = {{"arch", target}, {"findings", nullptr}};
        kernel_fields(kernel, out);
    }
    return out.json;
}

std::string one_line_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool has_brief_kernels(const Json& point) {
    const auto kernels = point.find("kernels");
    return kernels != point.end() && kernels->is_array() && !kernels->empty() && !kernels->front().contains("name");
}

/// Gives each point and each kernel one line, so that a change to a kernel is one line in a review.
std::string brief_points_text(const Json& points) {
    std::vector<std::string> texts;
    for (Json point : points) {
        std::vector<std::string> kernels;
        for (const Json& kernel : point["kernels"]) kernels.push_back("\n   " + one_line_of(kernel));
        point.erase("kernels");
        std::string head = one_line_of(point);
        head.pop_back();  // The closing brace goes after the kernels.
        texts.push_back(fmt::format("\n  {},\"kernels\":[{}\n  ]}}", head, join(kernels, ",")));
    }
    return fmt::format("[{}\n ]", join(texts, ","));
}

SweepPoint point_from(const Json& json) {
    SweepPoint point;
    std::string status;
    point_fields(point, status, FieldReader{json});
    point.set_status_by_name(status);
    require_valid_coordinates(point.at);
    for (const Json& stored : list_at(json, "kernels")) point.kernels.push_back(kernel_from(stored));
    for (const Json& stored : json.at("measurements")) {
        SweptTime time;
        time_fields(time, FieldReader{stored});
        gpu_fields(time.gpu, FieldReader{stored.at("gpu")});
        point.time = std::move(time);
    }
    return point;
}

/// Reads the kernels of a command's report, as a point for each source and target.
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
        const SweepPoint place{.at = {{axis::toolkit, toolkit}, {axis::target, target}},
                               .source = each.value("source", ""),
                               .states_its_flags = false};
        if (results.points.empty() || results.points.back().at != place.at ||
            results.points.back().source != place.source)
            results.points.push_back(place);
        results.points.back().kernels.push_back(std::move(kernel));
    }
    return results;
}

}  // namespace

SweptKernel brief_kernel(const SweptKernel& kernel) {
    FieldWriter out;
    brief_kernel_fields(kernel, out);
    // No check reads an occupancy for an assumed block.
    if (kernel.block_is_assumed) {
        out.json.erase("block");
        out.json.erase("occupancy_share");
    }
    return kernel_from(Json::parse(one_line_of(out.json)));
}

Json point_json(const SweepPoint& point) {
    // These fields repeat `at` in a form that suits scripts. Only `at` is read back.
    FieldWriter out{{{"toolkit", point.at.at(axis::toolkit)},
                     {"arch", point.at.at(axis::target)},
                     {"maxrregcount", nullptr},
                     {"defines", Json::object()},
                     {"params", Json::object()}}};
    for (const auto& [key, value] : point.at) {
        if (key == axis::register_cap && value != axis::no_cap) out.json[key] = number_or_text(value);
        if (key.starts_with(axis::template_parameter)) out.json["template"][axis::title(key)] = number_or_text(value);
        if (key.starts_with(axis::define)) out.json["defines"][axis::title(key)] = value;
        if (key.starts_with(axis::parameter)) out.json["params"][axis::title(key)] = number_or_text(value);
    }
    std::string status(point.status_name());
    point_fields(point, status, out);
    out.json["measurements"] = Json::array();
    out.json["kernels"] = Json::array();
    for (const SweptKernel& kernel : point.kernels)
        out.json["kernels"].push_back(kernel_json(kernel, point.at.at(axis::target)));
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
    optional_sweep_fields(results, more);
    json.update(more.json);
    for (const SweepAxis& each : results.spec.axes) json["axes"][each.key] = each.values;
    for (const SweepPoint& point : results.points) json["points"].push_back(point_json(point));
    return json;
}

std::string results_json(const SweepResults& results) {
    return results_object_text(results_object(results));
}

std::string results_object_text(const Json& object) {
    const auto points = object.find("points");
    const bool has_points = points != object.end() && points->is_array();
    // A search has hundreds of points, which at a line for each field would be too long to read.
    if (!has_points || (!object.contains("search") && std::ranges::none_of(*points, has_brief_kernels)))
        return object.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
    std::vector<std::string> fields;
    for (const auto& [key, value] : object.items()) {
        fields.push_back(
            fmt::format(" {}: {}", one_line_of(key), key == "points" ? brief_points_text(value) : one_line_of(value)));
    }
    return fmt::format("{{\n{}\n}}\n", join(fields, ",\n"));
}

Result<Json> parse_results_object(std::string_view text, const fs::path& path) {
    WB_CHECK(check_json(text, path));
    Json json = Json::parse(text, nullptr, false);
    if (!json.is_object() || json.value("schema", Json()) != results_schema)
        return fail(ErrorKind::bad_input, "{} is not a Warpbench results file", path.string());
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
        optional_sweep_fields(results, FieldReader{object});
        for (const auto& [key, values] : object.at("axes").items()) results.spec.axes.push_back({key, values});
        for (const Json& point : list_at(object, "points")) results.points.push_back(point_from(point));
    } catch (const Json::exception& error) {
        return damaged(printable(after(error.what(), "] ")));
    } catch (const DamagedField& error) {
        return damaged(error.what());
    } catch (const std::exception&) {
        return damaged("its coordinates in the sweep are not valid");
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
    // A command's JSON has a schema of its own. It gets that of a results file here, so that the usual code can check
    // its version and read it.
    const Json given_schema = json.value("schema", Json());
    json["schema"] = results_schema;
    if (given_schema == "warpbench.results" || given_schema == "warpbench.tune")
        return parse_results(results_object_text(json), path);
    if (given_schema != "warpbench.build" && given_schema != "warpbench.check")
        return parse_results(content.text, path);
    WB_CHECK(parse_results_object(results_object_text(json), path));
    try {
        return results_of_report(json);
    } catch (const std::exception&) {
        return fail(ErrorKind::bad_input, "{} is damaged, or is the report of a build that failed", path.string());
    }
}

fs::path last_run_path(const fs::path& source, std::string_view kind) {
    return data_folder() / "sweeps" / fmt::format("{}{}{}", hash_of(source.string()), kind, results_suffix);
}

fs::path results_path_for(const fs::path& source, std::string_view sweep) {
    return source.parent_path() /
           fmt::format("{}.{}{}", source.stem().string(), replace_all(sweep, "/", "_"), results_suffix);
}

}  // namespace warpbench
