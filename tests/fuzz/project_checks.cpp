#include "compile/flags/flags.hpp"
#include "fuzz/checks.hpp"
#include "launch/expression.hpp"
#include "launch/resolve_launch.hpp"
#include "project/launch_text.hpp"
#include "project/launch_writer.hpp"
#include "project/shared_settings.hpp"
#include "project/sweep_table.hpp"
#include "report/sweep/search_text.hpp"
#include "report/sweep/sweep_plot.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/results_file.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench::fuzz {
namespace {

/// In a folder that does not exist, so that no result depends on the machine.
const fs::path project_path = "/nonexistent/k.warpbench.toml";

/// An options file would be read from wherever the input says.
bool names_options_file(std::string_view bytes) {
    return contains(bytes, "optf") || contains(bytes, "options-file") || contains(bytes, "@");
}

void check_axes(std::string_view bytes) {
    for (const auto& key : {axis::target, axis::flags, axis::register_cap, axis::block, axis::kernel}) {
        const auto made = make_axis(key, split_list(bytes));
        if (accepted(made)) WB_REQUIRE(required(make_axis(key, made->values)) == *made);
    }
    if (const auto made = make_named_axis(axis::define, bytes); accepted(made))
        WB_REQUIRE(is_identifier(axis::title(made->key)) && !made->values.empty());
}

/// Each argument alone, against a kernel that takes what it asks for, if that is a usual size.
void check_arguments(LaunchSpec spec, Parameters names) {
    if (!spec.data_files().empty()) return;
    names.emplace(sm_count_name, std::int64_t{132});
    const std::vector<Variable> variables{
        {"coefficients", "coefficients", 16, true}, {"offset", "offset", 4, true}, {"target", "target", 8}};
    const auto resolve = [&](const std::vector<std::uint32_t>& sizes) {
        const auto launch = resolve_launch(spec, names, {"k", "k", "k", "", {}, sizes}, variables);
        if (!accepted(launch)) return;
        for (const Buffer& buffer : launch->buffers)
            WB_REQUIRE(buffer.count > 0 && buffer.bytes() / size_of(buffer.type) == buffer.count);
        for (const Value& value : launch->arguments) {
            WB_REQUIRE(value.bytes.size() == sizes.at(0));
            for (const auto& [offset, buffer, addend] : value.pointers)
                WB_REQUIRE(offset + 8 <= value.bytes.size() && buffer < launch->buffers.size());
        }
    };
    const auto arguments = std::exchange(spec.arguments, {});
    resolve({});
    spec = {.name = "one", .grid = {"1"}, .block = {"1"}};
    for (const ArgumentSpec& argument : arguments) {
        spec.arguments = {argument};
        for (const std::uint32_t size : {4, 8, 48}) resolve({size});
    }
}

/// An edit may be refused. One that is made changes nothing else.
void check_edit(const Result<std::string>& edited, const Project& wanted) {
    if (!accepted(edited)) return;
    const Project read = required(parse_project(*edited, project_path));
    WB_REQUIRE(read.source == wanted.source && read.configs == wanted.configs && read.parameters == wanted.parameters);
    WB_REQUIRE(std::ranges::is_permutation(read.launches, wanted.launches, {}, launch_table, launch_table));
    WB_REQUIRE(std::ranges::is_permutation(read.sweeps, wanted.sweeps, [](const SweepSpec& a, const SweepSpec& b) {
        return a.name == b.name && a.launch == b.launch && a.cache == b.cache &&
               std::ranges::is_permutation(a.axes, b.axes);
    }));
}

void check_launch_edits(const std::string& text, const Project& project) {
    Project wanted = project;
    if (wanted.launches.empty()) wanted.launches.push_back({.name = "new one"});
    LaunchSpec& launch = wanted.launches.front();
    launch.kernel += "#\"";
    launch.grid = {"N + 1", "2"};
    launch.block = {"32"};
    launch.bytes = launch.bytes ? std::nullopt : std::optional("8");
    if (!launch.arguments.empty()) launch.arguments.erase(launch.arguments.begin());
    check_edit(with_launch(text, project_path, {launch}), wanted);

    launch.arguments.insert(launch.arguments.begin(), 2, {.values = {"0.5"}});
    const ParameterExpressions parameters{{"added", "3"}, {"N", "added * 2"}};
    if (const auto changed = with_parameters(wanted, parameters); accepted(changed))
        check_edit(with_launch(text, project_path, {launch, parameters}), *changed);
}

void check_flags(std::string_view bytes) {
    const auto words = split_shell_words(bytes);
    if (!words || names_options_file(join(*words, " "))) return;
    const auto flags = read_flags(*words, project_path.parent_path());
    if (!accepted(flags)) return;
    WB_REQUIRE(required(read_flags(to_words(*flags), project_path.parent_path())) == *flags);
    for (const Target target : targets_in(*flags)) WB_REQUIRE(required(Target::parse(target.name())) == target);
}

void check_expression(std::string_view bytes) {
    if (const auto value = evaluate(bytes, {{"N", std::int64_t{1000}}, {"half", 0.5}}); accepted(value))
        WB_REQUIRE(required(evaluate(to_text(*value))) == *value);
}

}  // namespace

void check_options(std::string_view bytes) {
    check_flags(bytes);
    check_expression(bytes);
    check_axes(bytes);
}

void check_project(std::string_view bytes) {
    if (names_options_file(bytes)) return;
    const auto project = parse_project(bytes, project_path);
    if (!project) {
        WB_REQUIRE(project.error().message.starts_with(project_path.string() + ':'));
        return;
    }
    WB_REQUIRE(required(project->parameters_with({})) == project->parameters);
    for (const LaunchSpec& launch : project->launches) {
        const std::string table = launch_table(launch);
        WB_REQUIRE(launch_table(required(parse_project(table, project_path)).launches.at(0)) == table);
        check_arguments(launch, project->parameters);
    }
}

void check_shared_settings(std::string_view bytes) {
    if (names_options_file(bytes)) return;
    const auto settings = parse_shared_settings(bytes, project_path);
    WB_REQUIRE(settings || settings.error().message.starts_with(project_path.string() + ':'));
}

void check_toml_editor(std::string_view bytes) {
    if (names_options_file(bytes)) return;
    const std::string text(bytes);
    const auto project = parse_project(text, project_path);
    if (!project) return;
    check_launch_edits(text, *project);

    Project wanted = *project;
    if (wanted.sweeps.empty()) wanted.sweeps.push_back({"new one"});
    SweepSpec& sweep = wanted.sweeps.front();
    if (!sweep.axes.empty()) sweep.axes.erase(sweep.axes.begin());
    if (sweep.find("define.ADDED") == nullptr) sweep.axes.push_back({"define.ADDED", {"1", "a b"}});
    sweep.cache = CacheState::warm;
    check_edit(with_sweep(text, project_path, sweep), wanted);
}

void check_results(std::string_view bytes) {
    const auto results = parse_results(bytes, "r.json");
    if (!results) {
        WB_REQUIRE(results.error().message.starts_with("r.json"));
        return;
    }
    WB_REQUIRE(required(parse_results(results_json(*results), "r.json")) == *results);

    // A heading, a gap, the titles and the rows; then a gap, if there are notes.
    const SweepTable table(*results);
    const std::string text = sweep_text(*results);
    const auto lines = split_lines(text);
    WB_REQUIRE(printable(text) == text && lines.at(1).empty());
    WB_REQUIRE(std::cmp_equal(std::find(lines.begin() + 2, lines.end(), "") - lines.begin(), 3 + table.rows.size()));

    if (results->search) {
        const std::string summary = search_text(*results);
        WB_REQUIRE(printable(summary) == summary);
    }

    std::vector<int> commas(1);
    bool quoted = false;
    for (const char c : sweep_csv(*results)) {
        quoted = quoted != (c == '"');
        if (!quoted && c == ',') ++commas.back();
        if (!quoted && c == '\n') commas.push_back(0);
    }
    WB_REQUIRE(std::cmp_equal(std::ranges::count(commas, commas.front()), 1 + table.rows.size()));

    const SweepPlot plot = make_plot(table, {});
    for (const auto& series : plot.series) WB_REQUIRE(series.rows.size() == plot.groups.size());
}

}  // namespace warpbench::fuzz
