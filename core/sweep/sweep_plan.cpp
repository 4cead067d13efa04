#include "sweep/sweep_plan.hpp"

#include "compile/flags/flags.hpp"
#include "launch/launch_choice.hpp"
#include "request/make_build.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"
#include "sweep/sweep_conditions.hpp"
#include "user/trust.hpp"

#include <algorithm>
#include <set>

namespace warpbench {
namespace {

using AxisValues = std::vector<std::string>;

/// Returns a toolkit's version, or its folder if that version would find another toolkit.
std::string axis_value_of(const Toolkit& toolkit, const ToolkitSet& set) {
    const Toolkit* by_version = find_toolkit(set, toolkit.version);
    const bool is_found_by_version = by_version != nullptr && by_version->root == toolkit.root;
    return is_found_by_version ? toolkit.version : toolkit.root.string();
}

AxisValues spell_out_toolkits(const AxisValues& given, const ToolkitSet& set) {
    std::vector<Toolkit> oldest_first = set.toolkits;
    std::ranges::stable_sort(oldest_first, {}, [](const Toolkit& toolkit) { return release_numbers(toolkit.version); });

    AxisValues names;
    for (const auto& value : given) {
        if (value == axis::all) {
            for (const Toolkit& toolkit : oldest_first) add_once(names, axis_value_of(toolkit, set));
        } else if (const Toolkit* found = find_toolkit(set, value)) {
            add_once(names, axis_value_of(*found, set));
        } else {
            add_once(names, value);
        }
    }
    return names;
}

/// Targets with a suffix, such as sm_90a, mostly repeat the plain one, so `all` leaves them out.
AxisValues spell_out_targets(const AxisValues& given, const AxisValues& toolkits, const ToolkitSet& set) {
    if (std::ranges::count(given, axis::all) == 0) return given;

    std::set<Target> targets;
    for (const auto& value : given) {
        if (const auto target = Target::parse(value)) targets.insert(*target);
    }
    for (const auto& name : toolkits) {
        const auto toolkit = choose_toolkit(set, name);
        if (!toolkit) continue;
        for (const Target target : toolkit->targets) {
            if (target.suffix == 0) targets.insert(target);
        }
    }
    AxisValues names;
    for (const Target target : targets) names.push_back(target.name());
    return names;
}

bool is_in_a_saved_sweep(const Project& project, const std::string& key, const std::string& value) {
    return std::ranges::any_of(project.sweeps, [&](const SweepSpec& saved) {
        const SweepAxis* saved_axis = saved.find(key);
        return saved_axis != nullptr && std::ranges::count(saved_axis->values, value) > 0;
    });
}

/// A value from a saved sweep needs the project to be trusted, as a config does. A value that the user typed does not.
Result<> check_trust_of_value(const Request& base, const std::string& key, const std::string& value) {
    if (!is_in_a_saved_sweep(base.project(), key, value)) return {};

    ConfigSpec config;
    if (key == axis::toolkit && value != axis::all) config.toolkit = value;
    if (key == axis::flags) config.flags = split_shell_words(value).value();
    return check_trust(base.project(), config, base.machine()->toolkits, base.machine()->settings);
}

Result<> check_axis(const Request& base, const SweepAxis& swept) {
    for (const auto& value : swept.values) {
        WB_CHECK(check_trust_of_value(base, swept.key, value));
        if (swept.key == axis::gpu) WB_CHECK(choose_gpu(base.machine()->settings.gpu_connections, value));
        if (swept.key.starts_with(axis::parameter))
            WB_CHECK(base.project().parameters_with(AxisValues{axis::label(swept.key, value)}));
    }
    return {};
}

Result<AxisValues> kernels_to_run(const SweepJob& job) {
    const Project& project = job.base.project();
    const auto wish = LaunchWish::named_or_confirmed(job.spec.launch);
    AxisValues kernels;
    for (const LaunchSpec& launch : project.launches) {
        if (wish.allows(launch)) add_once(kernels, launch.kernel);
    }
    if (!kernels.empty()) return kernels;
    return fail(ErrorKind::bad_input, "there is nothing to time: {} has no confirmed launch",
                project.path.filename().string());
}

/// Returns the values of an axis, which is first added with `usual` as its one value if the spec lacks it.
AxisValues& values_of_axis(SweepSpec& spec, const std::string& key, const std::string& usual) {
    if (spec.find(key) == nullptr) spec.axes.push_back({key, {usual}});
    return std::ranges::find(spec.axes, key, &SweepAxis::key)->values;
}

Result<> spell_out_toolkits_and_targets(SweepSpec& spec, const Request& base) {
    const ToolkitSet& set = base.machine()->toolkits;
    AxisValues& toolkit_values = values_of_axis(spec, axis::toolkit, base.toolkit().root.string());
    const AxisValues toolkits = spell_out_toolkits(toolkit_values, set);
    toolkit_values = toolkits;

    AxisValues& targets = values_of_axis(spec, axis::target, base.config().target.name());
    targets = spell_out_targets(targets, toolkits, set);
    // `all` gives no targets when none of the toolkits is installed. `choose_toolkit` then has the right error.
    if (targets.empty()) WB_CHECK(choose_toolkit(set, toolkits.empty() ? "" : toolkits.front()));
    return {};
}

bool is_register_cap(const Flag& flag) {
    return flag.name == "-maxrregcount";
}

bool project_caps_registers(const Request& base, const Project& project) {
    const auto config = project.config(base.choices().config);
    if (!config) return false;
    const auto flags = read_flags(config->flags, base.snapshot().path.parent_path());
    return flags && std::ranges::any_of(*flags, is_register_cap);
}

/// Checks the job, and returns its spec with `all` spelt out.
Result<SweepSpec> checked_spec(const SweepJob& job) {
    const Snapshot& snapshot = job.base.snapshot();
    if (!snapshot.traits().is_source) {
        return fail(ErrorKind::bad_input, "{} is already compiled, and a sweep needs its source",
                    snapshot.path.filename().string());
    }
    for (const SweepAxis& each : job.spec.axes) WB_CHECK(check_axis(job.base, each));
    if (!job.spec.launch.empty()) WB_CHECK(job.base.project().launch(job.spec.launch));

    SweepSpec spec = job.spec;
    WB_CHECK(spell_out_toolkits_and_targets(spec, job.base));
    if (!job.runs) std::erase_if(spec.axes, [](const SweepAxis& each) { return each.key == axis::gpu; });

    return spec;
}

std::optional<std::string> value_at_start(const SweepAxis& swept, const SweepJob& job) {
    const auto& [key, values] = swept;
    if (values.size() == 1 || key == axis::kernel) return values.front();
    if (key == axis::flags) return "";
    if (key == axis::toolkit || key == axis::target) {
        const std::string own = key == axis::target ? job.base.config().target.name()
                                                    : axis_value_of(job.base.toolkit(), job.base.machine()->toolkits);
        return std::ranges::count(values, own) > 0 ? own : values.front();
    }
    if (!job.base_build) return std::nullopt;

    const CodeOptions& options = job.base_build->options;
    if (key == axis::register_cap) return options.register_cap ? std::to_string(*options.register_cap) : axis::no_cap;
    if (key.starts_with(axis::define) && options.macros.contains(axis::title(key)))
        return options.macros.at(axis::title(key));
    return std::nullopt;
}

Result<std::shared_ptr<const Build>> build_source_at(const Coordinates& at, const SweepJob& job,
                                                     const CompileOptions& options, const std::stop_token& stop) {
    WB_TRY(request, request_at(job, at, stop));
    WB_TRY(made, make_build(request, options, "", stop));
    return std::make_shared<const Build>(std::move(made.build));
}

}  // namespace

Result<SweepPlan> plan_points(const SweepJob& job, const std::stop_token& stop) {
    WB_TRY(spec, checked_spec(job));
    std::optional<SweptTemplate> swept_template;
    if (spec.has_template_axes()) {
        WB_TRY(found, spell_out_template(spec, job));
        if (job.runs && spec.launch.empty())
            return fail(ErrorKind::bad_input, "there is nothing to time: {} has no confirmed launch",
                        found.kernel.name);
        swept_template = std::move(found);
    }
    const bool kernels_are_listed = spec.find(axis::kernel) != nullptr;
    if (!kernels_are_listed && (job.runs || !spec.launch.empty())) {
        WB_TRY(kernels, kernels_to_run(job));
        spec.axes.push_back({axis::kernel, kernels});
    }
    WB_TRY(space,
           points_that_qualify(spec, job, swept_template ? swept_template->defaults : ParameterExpressions(), stop));
    return SweepPlan{std::move(spec), std::move(space), kernels_are_listed, std::move(swept_template)};
}

Result<SweepPlan> plan_sweep(const SweepJob& job, const std::stop_token& stop) {
    WB_TRY(plan, plan_points(job, stop));
    if (plan.space.size() <= max_sweep_size) return std::move(plan);
    return fail(ErrorKind::bad_input,
                "the sweep has {} points, and the limit is {}. Use `tune` to search a larger space", plan.space.size(),
                max_sweep_size);
}

Coordinates start_of(const SweepJob& job, const SweepPlan& plan) {
    Coordinates start = plan.swept_template ? plan.swept_template->start : Coordinates();
    for (const SweepAxis& each : plan.spec.axes) {
        if (const auto value = value_at_start(each, job)) start[each.key] = *value;
    }
    return start;
}

Result<std::shared_ptr<const Build>> make_base_build(const SweepJob& job, const CompileOptions& options,
                                                     const std::stop_token& stop) {
    WB_TRY(spec, checked_spec(job));
    Coordinates at = start_of(job, {spec, {}});
    WB_TRY(build, build_source_at(at, job, options, stop));
    if (build->ok()) return build;

    // The source may need a macro that only an axis gives.
    for (const SweepAxis& each : spec.axes) {
        if (each.key.starts_with(axis::define)) at.emplace(each.key, each.values.front());
    }
    return build_source_at(at, job, options, stop);
}

Project project_for(const SweepJob& job, const Coordinates& at) {
    if (job.base.project().imported.entries.size() < 2) return job.base.project();
    return job.base.with_target(Target::parse(at.at(axis::target)).value()).project();
}

Result<Choices> choices_at(const SweepJob& job, const Coordinates& at) {
    const fs::path folder = job.base.snapshot().path.parent_path();
    ConfigSpec added{.toolkit = at.at(axis::toolkit), .target = Target::parse(at.at(axis::target)).value()};
    for (const auto& [key, value] : at) {
        if (key.starts_with(axis::define)) added.defines[axis::title(key)] = value;
        if (key == axis::flags) added.flags = split_shell_words(value).value();
    }

    Choices choices = job.base.choices();
    choices.overrides.target = job.base.config().target;
    if (const auto cap = at.find(axis::register_cap); cap != at.end()) {
        WB_TRY(typed, read_flags(choices.overrides.flags, folder));
        std::erase_if(typed, is_register_cap);
        choices.overrides.flags = to_words(typed);
        if (cap->second != axis::no_cap) {
            added.flags.push_back("-maxrregcount=" + cap->second);
        } else if (project_caps_registers(job.base, project_for(job, at))) {
            // nvcc takes the last cap that it is given, and 0 means none.
            added.flags.emplace_back("-maxrregcount=0");
        }
    }
    choices.overrides = override_config(choices.overrides, added, folder);
    return choices;
}

Result<Request> request_at(const SweepJob& job, const Coordinates& at, const std::stop_token& stop) {
    WB_TRY(choices, choices_at(job, at));
    return resolve(job.base.input(), choices, job.base.machine(), stop);
}

Result<> check_trust_of_point(const SweepPoint& point, const Project& project, const MachineSetup& machine) {
    WB_TRY(flags, split_shell_words(point.flags));
    return check_trust(project, {.flags = flags}, machine.toolkits, machine.settings);
}

}  // namespace warpbench
