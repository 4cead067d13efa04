#include "project/sweep_table.hpp"

#include "compile/instances.hpp"
#include "project/launch_text.hpp"
#include "project/project.hpp"
#include "project/toml_editor.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace warpbench {
namespace {

Result<std::string> spell_axis_value(const std::string& key, std::string_view value) {
    std::string lower = to_lower(value);
    if ((key == axis::target || key == axis::toolkit) && lower == axis::all) return lower;
    if (key == axis::target) return Target::parse(value).map(&Target::name);
    if (key == axis::flags) return split_shell_words(value).map(join_shell_words);
    if (key == axis::register_cap) {
        const auto cap = parse_number<std::uint8_t>(value);
        if (lower == axis::no_cap || cap == 0) return axis::no_cap;
        if (cap) return std::to_string(*cap);
        return fail(ErrorKind::bad_input, "'{}' is not a register cap; write a number up to 255, or none", value);
    }
    if (key == axis::block) {
        const auto extents = split(lower, 'x');
        if (extents.size() <= 3 &&
            std::ranges::all_of(extents, [](auto extent) { return parse_number<std::uint16_t>(extent) > 0; }))
            return lower;
        return fail(ErrorKind::bad_input, "'{}' is not a block size; write one such as 256 or 16x16", value);
    }
    // A kernel's name may be a template's instance, which is added to the source as it is written.
    if (key == axis::kernel && value.find_first_of(";#{}\n\"") != std::string_view::npos)
        return fail(ErrorKind::bad_input, "'{}' is not the name of a kernel", value);
    if (key.starts_with(axis::template_parameter) && !check_instance(fmt::format("k<{}>", value)))
        return fail(ErrorKind::bad_input, "'{}' is not a template argument; write one such as 16 or float", value);
    if (value.empty()) return fail(ErrorKind::bad_input, "a value is missing between two commas");
    return std::string(value);
}

std::string axis_values_text(const SweepAxis& axis) {
    std::vector<std::string> texts;
    texts.reserve(axis.values.size());
    // As a number, the toolkit 12.10 would read as 12.1.
    for (const auto& value : axis.values)
        texts.push_back(axis.key == axis::toolkit ? in_quotes(value) : expression_text(value));
    return '[' + join(texts, ", ") + ']';
}

/// Returns every key that a sweep's table can have, with its axes in their own order. An unused key has an empty value.
std::vector<std::pair<std::string, std::string>> sweep_entries(const SweepSpec& sweep) {
    std::map<std::string, std::vector<std::string>> values;
    std::vector<std::pair<std::string, std::string>> entries;
    for (const SweepAxis& each : sweep.axes) {
        const std::string key(before(each.key, "."));
        if (!values.contains(key)) entries.emplace_back(key, "");
        values[key].push_back(key == each.key ? axis_values_text(each)
                                              : fmt::format("{} = {}", after(each.key, "."), axis_values_text(each)));
    }
    for (auto& [key, text] : entries)
        text = has_named_axes(key) ? "{ " + join(values[key], ", ") + " }" : values[key].front();
    for (const char* key :
         {"gpu", "toolkit", "flags", "arch", "maxrregcount", "kernel", "block", "template", "define", "param"}) {
        if (!values.contains(key)) entries.emplace_back(key, "");
    }
    std::vector<std::string> conditions;
    std::ranges::transform(sweep.conditions, std::back_inserter(conditions), in_quotes);
    entries.emplace_back("where", conditions.empty() ? "" : '[' + join(conditions, ", ") + ']');
    entries.emplace_back("trace", sweep.trace ? fmt::format("{}", *sweep.trace) : "");
    entries.emplace_back("launch", sweep.launch.empty() ? "" : in_quotes(sweep.launch));
    entries.emplace_back("l2", sweep.cache == CacheState::warm ? "\"warm\"" : "");
    return entries;
}

/// Edits a table such as [sweep.NAME.template] line by line, which keeps its comments.
Result<> set_named_axes(TomlEditor& editor, const TomlEditor::Path& table, const SweepSpec& old, const SweepSpec& now) {
    const std::string kind = fmt::format("{}.", table.back());
    for (const SweepAxis& each : now.axes) {
        if (each.key.starts_with(kind) && std::ranges::count(old.axes, each) == 0)
            WB_CHECK(editor.set(table, axis::title(each.key), axis_values_text(each)));
    }
    for (const SweepAxis& each : old.axes) {
        if (each.key.starts_with(kind) && now.find(each.key) == nullptr)
            WB_CHECK(editor.set(table, axis::title(each.key), ""));
    }
    return {};
}

SweepSpec in_order_of_keys(SweepSpec sweep) {
    std::ranges::sort(sweep.axes, {}, &SweepAxis::key);
    return sweep;
}

}  // namespace

bool has_named_axes(std::string_view table_key) {
    return is_one_of(table_key, {"template", "define", "param"});
}

Result<SweepAxis> make_axis(const std::string& key, std::span<const std::string> values) {
    SweepAxis made{key};
    if (contains(key, ".") && !is_identifier(after(key, ".")))
        return fail(ErrorKind::bad_input, "'{}' is not a name that can be swept; write NAME=VALUE,VALUE",
                    after(key, "."));
    if (values.empty()) return fail(ErrorKind::bad_input, "{} has no values", axis::title(key));
    std::set<std::string> seen;
    for (const auto& value : values) {
        WB_TRY(spelt, about(axis::title(key), spell_axis_value(key, trim(value))));
        if (seen.insert(spelt).second) made.values.push_back(spelt);
    }
    return made;
}

Result<SweepAxis> make_named_axis(const std::string& kind, std::string_view assignment) {
    return make_axis(kind + std::string(trim(before(assignment, "="))), split_list(after(assignment, "=")));
}

Result<std::string> with_sweep(std::string text, const fs::path& path, const SweepSpec& sweep) {
    if (trim(sweep.name).empty()) return fail(ErrorKind::bad_input, "the sweep needs a name");
    WB_TRY(project, parse_project(text, path));
    WB_TRY(editor, TomlEditor::open(std::move(text), path));
    const auto old = project.sweep(sweep.name);
    const auto earlier = sweep_entries(old ? **old : SweepSpec{});
    if (!old && !editor.append(fmt::format("[sweep.{}]\n", key_text(sweep.name)))) return fail(cannot_edit(path));
    const auto wanted = sweep_entries(sweep);
    for (const auto& entry : wanted) {
        if (std::ranges::count(earlier, entry) > 0) continue;
        const TomlEditor::Path inner{"sweep", sweep.name, entry.first};
        const bool has_a_heading = old && editor.has_open_table(inner);
        const auto edited = has_a_heading ? set_named_axes(editor, inner, **old, sweep)
                                          : editor.set({"sweep", sweep.name}, entry.first, entry.second);
        if (!edited) return fail(cannot_edit(path));
    }
    const auto written = parse_project(editor.text(), path);
    if (!written) return fail(cannot_edit(path));
    const auto read_back = written->sweep(sweep.name);
    if (!read_back || sweep_entries(in_order_of_keys(**read_back)) != sweep_entries(in_order_of_keys(sweep)))
        return fail(cannot_edit(path));
    return editor.text();
}

}  // namespace warpbench
