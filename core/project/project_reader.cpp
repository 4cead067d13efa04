#include "compile/flags/flags.hpp"
#include "compile/instances.hpp"
#include "launch/expression.hpp"
#include "model/rule_name.hpp"
#include "project/budget_text.hpp"
#include "project/launch_reader.hpp"
#include "project/project.hpp"
#include "project/shared_settings.hpp"
#include "project/sweep_table.hpp"
#include "support/text.hpp"
#include "toolchain/discovery.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Tells whether an item of a list of flags should be two items, as "-O3 -G" and "-I include" should. "-DA=1 + 2" and
/// "-Imy folder" are one.
bool is_two_words(std::string_view item) {
    const auto first = before(item, " ");
    const auto second = trim(after(item, " "));
    if (!item.starts_with('-') || second.empty()) return false;
    const bool has_value = contains(first, "=") || (first.starts_with("-I") && first.size() > 2);
    const bool second_is_flag = second.size() > 1 && second[0] == '-' && (is_letter(second[1]) || second[1] == '-');
    return !has_value || second_is_flag;
}

class ProjectReader : public TomlReader {
public:
    using TomlReader::TomlReader;

    Result<Project> read(const toml::table& root) const {
        // The version comes first, so that the new keys of a newer file are not reported as misspellings.
        WB_CHECK(check_version(root));
        WB_CHECK(check_keys(root, {"version", "source", "instances", "compile_commands", "ignore", "params", "config",
                                   "launch", "sweep", "budget"}));
        Project project{.path = path()};
        auto source = std::string(before(path().filename().string(), project_suffix)) + ".cu";
        WB_CHECK(read_optional(root, "source", source, &ProjectReader::string));
        project.source = absolute_path(path().parent_path() / source);

        WB_CHECK(read_optional(root, "instances", project.instances, &ProjectReader::instances));
        WB_CHECK(read_optional(root, "compile_commands", project.compile_commands, &ProjectReader::database));
        WB_CHECK(read_optional(root, "ignore", project.ignored_rules, &ProjectReader::rules));

        WB_TRY(parameters, entries(root, "params"));
        for (const auto& [name, node] : parameters) {
            if (!is_identifier(name))
                return error(*node, "a parameter's name must be an identifier, and '{}' is not", name);
            WB_TRY(text, expression(*node, name));
            WB_TRY(value, at(*node, evaluate(text, project.parameters)));
            project.parameters[name] = value;
            project.parameter_expressions.emplace_back(name, text);
        }
        WB_CHECK(read_configs(root, project.configs));
        WB_TRY(launches, entries(root, "launch"));
        for (const auto& [name, node] : launches) {
            WB_TRY(launch, read_launch(path(), name, *node));
            project.launches.push_back(std::move(launch));
        }
        WB_TRY(sweeps, entries(root, "sweep"));
        for (const auto& [name, node] : sweeps) {
            WB_TRY(sweep, read_sweep(name, *node));
            project.sweeps.push_back(std::move(sweep));
        }
        WB_TRY(budgets, entries(root, "budget"));
        for (const auto& [name, node] : budgets) {
            WB_TRY(budget, read_budget(name, *node, {"kernel", "arch"}));
            project.budgets.push_back(std::move(budget));
        }
        return project;
    }

    Result<SharedSettings> read_shared(const toml::table& root) const {
        if (root.contains("source")) return SharedSettings{};
        WB_CHECK(check_version(root));
        WB_CHECK(check_keys(root, {"version", "compile_commands", "exclude", "ignore", "config", "budget"}));
        SharedSettings shared{.path = path()};
        WB_CHECK(read_optional(root, "compile_commands", shared.compile_commands, &ProjectReader::database));
        WB_CHECK(read_optional(root, "exclude", shared.excluded, &ProjectReader::strings));
        WB_CHECK(read_optional(root, "ignore", shared.ignored_rules, &ProjectReader::rules));
        WB_CHECK(read_configs(root, shared.configs));
        WB_TRY(budgets, entries(root, "budget"));
        for (const auto& [name, node] : budgets) {
            WB_TRY(budget, read_budget(name, *node, {"kernel", "arch", "files"}));
            budget.is_shared = true;
            SharedBudget& added = shared.budgets.emplace_back(SharedBudget{std::move(budget)});
            WB_CHECK(read_optional(*node->as_table(), "files", added.files, &ProjectReader::strings));
        }
        return shared;
    }

private:
    Result<std::vector<std::string>> strings(const toml::node& node, std::string_view key) const {
        return items(node, key, &TomlReader::string);
    }

    Result<> read_configs(const toml::table& root, std::vector<ConfigSpec>& configs) const {
        WB_TRY(tables, entries(root, "config"));
        for (const auto& [name, node] : tables) {
            WB_TRY(config, read_config(name, *node));
            configs.push_back(std::move(config));
        }
        return {};
    }

    Result<> check_version(const toml::table& root) const {
        const toml::node* node = root.get("version");
        if (node == nullptr) return {};
        const auto version = node->value_exact<std::int64_t>().value_or(0);
        if (version < 1) return error(*node, "'version' must be a whole number, 1 or more");
        if (version > project_format_version) {
            return error(
                *node,
                "this is a version {} project file, and Warpbench {} reads up to version {}; use a newer Warpbench",
                version, WARPBENCH_VERSION, project_format_version);
        }
        return {};
    }

    Result<Target> target(const toml::node& node, std::string_view key) const {
        if (node.is_array())
            return error(node, "'{}' takes one target here. For several targets, use a sweep or `check --arch`", key);
        WB_TRY(text, expression(node, key));
        return at(node, Target::parse(text));
    }

    Result<std::string> toolkit(const toml::node& node, std::string_view key) const {
        // A version must be in quotes. As a number, 12.10 would read as 12.1.
        WB_TRY(text, string(node, key));
        return text.empty() || is_version(text) ? text : absolute_path(path().parent_path() / text).string();
    }

    Result<std::vector<std::string>> instances(const toml::node& node, std::string_view key) const {
        WB_TRY(names, items(node, key, &TomlReader::string));
        for (const auto& name : names) WB_CHECK(at(node, check_instance(name)));
        return names;
    }

    /// Reads a list of rules' names, or one string. A string may hold several names with commas between them, as a
    /// comment that silences findings does.
    Result<std::vector<FindingId>> rules(const toml::node& node, std::string_view key) const {
        WB_TRY(texts, items(node, key, &TomlReader::string));
        std::vector<FindingId> ids;
        for (const std::string& text : texts) {
            for (const auto name : split(text, ',')) {
                if (trim(name).empty()) continue;
                WB_TRY(id, at(node, rule_named(name)));
                ids.push_back(id);
            }
        }
        return ids;
    }

    Result<fs::path> database(const toml::node& node, std::string_view key) const {
        if (node.value_exact<bool>() == false) return fs::path();
        if (!node.is_string()) return error(node, "'{}' must be a path in quotes, or false", key);
        return absolute_path(path().parent_path() / node.as_string()->get());
    }

    Result<std::vector<std::string>> flag_words(const toml::array& list, std::string_view key) const {
        std::vector<std::string> words;
        for (const auto& item : list) {
            WB_TRY(word, string(item, key));
            const bool is_value = !words.empty() && (words.back().starts_with("-X") || words.back() == "-D");
            if (!is_value && is_two_words(word)) {
                return error(
                    item, "\"{}\" is more than one word; give each its own item, or write all the flags as one string",
                    word);
            }
            words.push_back(word);
        }
        return words;
    }

    /// Reads a list of words, or one string that holds flags or a whole command.
    Result<ConfigSpec> flags(const toml::node& node, std::string_view key) const {
        ConfigSpec config;
        if (const auto* list = node.as_array()) {
            WB_TRY(words, flag_words(*list, key));
            config.flags = words;
        } else {
            WB_TRY(text, string(node, key));
            WB_TRY(typed, at(node, typed_config(text, path().parent_path())));
            config = typed;
        }
        WB_TRY(parsed, at(node, read_flags(config.flags, path().parent_path())));
        config.flags = to_words(parsed);
        return config;
    }

    Result<ConfigSpec> read_config(const std::string& name, const toml::node& node) const {
        WB_TRY(table, table_with(node, fmt::format("[config.{}]", name), {"toolkit", "arch", "flags", "defines"}));
        ConfigSpec config;
        WB_CHECK(read_optional(*table, "flags", config, &ProjectReader::flags));
        config.name = name;
        WB_CHECK(read_optional(*table, "toolkit", config.toolkit, &ProjectReader::toolkit));
        WB_CHECK(read_optional(*table, "arch", config.target, &ProjectReader::target));
        WB_TRY(defines, entries(*table, "defines"));
        for (const auto& [macro, value] : defines) {
            if (!is_identifier(macro))
                return error(*value, "a macro's name must be an identifier, and '{}' is not", macro);
            WB_TRY(text, expression(*value, macro));
            config.defines[macro] = text;
        }
        return config;
    }

    Result<std::string> axis_value(const toml::node& node, std::string_view key) const {
        if (const auto truth = node.value_exact<bool>()) return *truth ? "true" : "false";
        return expression(node, key);
    }

    Result<> add_axis(SweepSpec& sweep, const std::string& key, const toml::node& node) const {
        const auto value = key == axis::toolkit ? &ProjectReader::string : &ProjectReader::axis_value;
        WB_TRY(values, items(node, key, value));
        WB_TRY(made, at(node, make_axis(key, values)));
        sweep.axes.push_back(std::move(made));
        return {};
    }

    Result<SweepSpec> read_sweep(const std::string& name, const toml::node& node) const {
        WB_TRY(table, table_with(node, fmt::format("[sweep.{}]", name),
                                 {"arch", "toolkit", "maxrregcount", "flags", "define", "kernel", "block", "param",
                                  "gpu", "launch", "l2", "template", "where", "trace"}));
        SweepSpec sweep{.name = name};
        std::string l2 = "cold";
        WB_CHECK(read_optional(*table, "launch", sweep.launch, &ProjectReader::string));
        WB_CHECK(read_optional(*table, "l2", l2, &ProjectReader::string));
        if (l2 != "cold" && l2 != "warm") return error(*table->get("l2"), R"('l2' is "cold" or "warm")");
        if (l2 == "warm") sweep.cache = CacheState::warm;
        WB_CHECK(read_optional(*table, "where", sweep.conditions, &ProjectReader::strings));
        WB_CHECK(read_optional(*table, "trace", sweep.trace, &ProjectReader::boolean));
        for (const auto& [key, value] : in_file_order(*table)) {
            if (is_one_of(key, {"launch", "l2", "where", "trace"})) continue;
            if (!has_named_axes(key)) {
                WB_CHECK(add_axis(sweep, key, *value));
                continue;
            }
            WB_TRY(named, entries(*table, key));
            for (const auto& [each, values] : named)
                WB_CHECK(add_axis(sweep, fmt::format("{}.{}", key, each), *values));
        }
        return sweep;
    }

    /// `keys` are those that the table may have besides the figures.
    Result<Budget> read_budget(const std::string& name, const toml::node& node, Keys keys) const {
        if (!node.is_table())
            return error(node, "a budget needs a name: put '{}' under a heading such as [budget.all]", name);
        for (const GuardedFigure figure : all_guarded) keys.push_back(to_string(figure));
        WB_TRY(table, table_with(node, "a budget", keys));
        Budget budget{.name = name};
        WB_CHECK(read_optional(*table, "kernel", budget.kernel, &ProjectReader::string));
        WB_CHECK(read_optional(*table, "arch", budget.target, &ProjectReader::target));
        for (const GuardedFigure figure : all_guarded) {
            const toml::node* value = table->get(to_string(figure));
            if (value == nullptr) continue;
            WB_TRY(text, expression(*value, to_string(figure)));
            WB_TRY(limit, at(*value, parse_limit(figure, text)));
            budget.limits[figure] = limit;
        }
        if (budget.limits.empty()) return error(node, "[budget.{}] sets no limit", name);
        return budget;
    }
};

}  // namespace

Result<Project> parse_project(std::string_view text, const fs::path& path) {
    const ProjectReader reader(path);
    WB_TRY(root, reader.parse(text));
    return reader.read(root);
}

Result<SharedSettings> parse_shared_settings(std::string_view text, const fs::path& path) {
    const ProjectReader reader(path);
    WB_TRY(root, reader.parse(text));
    return reader.read_shared(root);
}

}  // namespace warpbench
