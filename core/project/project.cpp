#include "project/project.hpp"

#include "capture/capture_file.hpp"
#include "launch/expression.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

template <class Named>
Result<const Named*> find_named(const std::vector<Named>& items, std::string_view name, std::string_view what,
                                const fs::path& file) {
    const auto found = std::ranges::find(items, name, &Named::name);
    if (found != items.end()) return &*found;
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names), &Named::name);
    return fail(ErrorKind::bad_input, "there is no [{}.{}] in {}{}{}", what, name, file.string(),
                names.empty() ? "" : "; it has: ", join(names, ", "));
}

}  // namespace

const DatabaseEntry& ImportedConfig::entry_in_use() const {
    static const DatabaseEntry none;
    return entries.empty() ? none : entries.at(in_use);
}

Result<ConfigSpec> Project::config(std::string_view name) const {
    return config(name, imported.entry_in_use());
}

Result<ConfigSpec> Project::config(std::string_view name, const DatabaseEntry& entry) const {
    const auto found = find_named(configs, name.empty() ? "default" : name, "config", configs_file());
    if (!found && !name.empty()) return fail(found.error());
    if (!found) return entry.config;
    ConfigSpec merged = override_config(entry.config, **found, path.parent_path());
    merged.name = (*found)->name;
    return merged;
}

Result<const LaunchSpec*> Project::launch(std::string_view name) const {
    return find_named(launches, name, "launch", path);
}

Result<const SweepSpec*> Project::sweep(std::string_view name) const {
    return find_named(sweeps, name, "sweep", path);
}

bool Project::uses(std::string_view parameter) const {
    return parameters.contains(parameter) ||
           std::ranges::any_of(launches, [&](const LaunchSpec& launch) { return launch.mentions(parameter); });
}

Result<Project> with_parameters(Project project, const ParameterExpressions& changes) {
    auto& expressions = project.parameter_expressions;
    // A new parameter must stand above the change that follows it, which may use it. So the last change is made first.
    auto place = expressions.end();
    for (const auto& change : std::views::reverse(changes)) {
        if (!is_identifier(change.first))
            return fail(ErrorKind::bad_input, "a parameter's name must be an identifier, and '{}' is not",
                        change.first);
        const auto found = std::ranges::find(expressions, change.first, &ParameterExpressions::value_type::first);
        if (found != expressions.end()) {
            found->second = change.second;
            place = found;
        } else {
            place = expressions.insert(place, change);
        }
    }
    WB_TRY(values, project.parameters_with({}));
    project.parameters = values;
    return project;
}

Result<Parameters> Project::parameters_with(std::span<const std::string> assignments, const Defines& defines) const {
    Parameters result;
    for (const auto& [name, text] : defines) {
        const auto value = evaluate(text);
        if (value) {
            result[name] = *value;
        } else if (parameters.contains(name)) {
            return fail(ErrorKind::bad_input, "the define {0} overrides the parameter {0}, so it must be a number: {1}",
                        name, value.error().message);
        }
    }
    for (const auto& assignment : assignments) {
        const std::string name(trim(before(assignment, "=")));
        if (!is_identifier(name) || !contains(assignment, "=")) {
            return fail(ErrorKind::bad_input, "'{}' does not set a parameter; write NAME=VALUE", assignment);
        }
        // Otherwise a misspelt name would time the default size in silence.
        if (!uses(name)) {
            // The error of `evaluate` suggests the nearest name. Only a constant, such as `true`, gives none.
            const auto value = evaluate(name, parameters);
            return fail(ErrorKind::bad_input, "{} sets nothing: {}", assignment,
                        value ? "that name is a constant" : after(value.error().message, ": "));
        }
        WB_TRY(value, evaluate(after(assignment, "="), parameters));
        if (defines.contains(name) && result[name] != value)
            return fail(ErrorKind::bad_input,
                        "the parameter {} contradicts the define {}={} that the code is compiled with", assignment,
                        name, defines.at(name));
        result[name] = value;
    }
    for (const auto& [name, expression] : parameter_expressions) {
        if (result.contains(name)) continue;
        WB_TRY(value, evaluate(expression, result));
        result[name] = value;
    }
    return result;
}

Result<Project> load_project(const fs::path& path) {
    WB_TRY(content, read_text_file(path, mebibyte));
    return parse_project(content.text, path);
}

bool is_project_file(const fs::path& path) {
    return to_lower(path.extension().string()) == ".toml";
}

fs::path project_path_for(const fs::path& source) {
    // A capture keeps its extension here. It is often named like its kernel's source, and must not share that source's
    // launches.
    if (source.extension() == capture_extension) return fs::path(source).concat(project_suffix);
    return source.parent_path() / source.stem().concat(project_suffix);
}

}  // namespace warpbench
