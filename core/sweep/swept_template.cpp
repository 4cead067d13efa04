#include "sweep/swept_template.hpp"

#include "compile/instances.hpp"
#include "launch/expression.hpp"
#include "launch/launch_choice.hpp"
#include "launch/template_launch.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/template_arguments.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the name of the first template axis that is not a parameter of the template, or an empty text.
std::string first_foreign_parameter(const KernelTemplate& kernel, const SweepSpec& spec) {
    const std::vector<TemplateParameter> parameters = parameters_of(kernel);
    for (const SweepAxis& each : spec.axes) {
        std::string name = axis::title(each.key);
        const bool is_own = std::ranges::count(parameters, name, &TemplateParameter::name) > 0;
        if (each.key.starts_with(axis::template_parameter) && !is_own) return name;
    }
    return "";
}

/// Returns the kernel that the sweep names, itself or through its launch. It is empty if there is none.
Result<std::string> kernel_named_by(const SweepSpec& spec, const Project& project) {
    const SweepAxis* kernels = spec.find(axis::kernel);
    if (kernels == nullptr) return spec.launch.empty() ? "" : project.launch(spec.launch).value()->kernel;
    if (kernels->values.size() == 1) return kernels->values.front();
    return fail(ErrorKind::bad_input,
                "template parameters are swept for one kernel at a time, but this sweep names {} kernels",
                kernels->values.size());
}

std::string templates_text(std::span<const KernelTemplate> templates) {
    std::vector<std::string> names;
    std::ranges::transform(templates, std::back_inserter(names), &KernelTemplate::name);
    return first_few_text(std::move(names));
}

Result<KernelTemplate> choose_template(const Build& build, const std::string& name, const SweepSpec& spec) {
    if (build.templates.empty() && !build.ok()) return fail(build.first_error());
    if (build.templates.empty())
        return fail(ErrorKind::bad_input, "{} has no kernel template", build.snapshot.path.filename().string());

    std::vector<KernelTemplate> named = build.templates;
    std::erase_if(named, [&name](const KernelTemplate& each) { return !name.empty() && !is_named_by(each, name); });
    if (named.empty())
        return fail(ErrorKind::bad_input, "{} is not a kernel template; the file has {}", name,
                    templates_text(build.templates));

    std::vector<KernelTemplate> fitting = named;
    std::erase_if(fitting, [&spec](const KernelTemplate& each) { return !has_swept_parameters(each, spec); });
    if (fitting.empty()) {
        return fail(ErrorKind::bad_input, "{} has no parameter {}", named.front().text(),
                    first_foreign_parameter(named.front(), spec));
    }
    if (std::ranges::count(fitting, fitting.front().name, &KernelTemplate::name) == std::ssize(fitting))
        return fitting.front();
    return fail(ErrorKind::bad_input, "{} all have those parameters, so name the kernel", templates_text(fitting));
}

const LaunchSpec* first_launch_of_template(const KernelTemplate& kernel, const Project& project) {
    const auto found = std::ranges::find_if(project.launches, [&kernel](const LaunchSpec& launch) {
        return !launch.is_guess && is_named_by(kernel, launch.kernel);
    });
    return found != project.launches.end() ? &*found : nullptr;
}

/// The instance in use is the one that is named, or else the first that the source makes. It is empty if there is none.
std::string instance_in_use(const Build& build, const KernelTemplate& kernel, const std::string& name) {
    if (is_instance_name(name)) return name;
    const auto is_of_it = [&kernel](const Function& each) { return before(each.short_name, "<") == kernel.name; };
    const auto first = std::ranges::find_if(build.kernels, is_of_it);
    return first != build.kernels.end() ? first->short_name : "";
}

/// Whether a parameter's default, such as `TN = TM`, gives the argument `own`. A kernel's name does not say if an
/// argument was written or defaulted. The result is unset where only the compiler could work the default out.
std::optional<bool> default_gives(const TemplateParameter& parameter, const TemplateArgument& own,
                                  const std::vector<TemplateArgument>& arguments) {
    const auto same = std::ranges::find(arguments, parameter.default_value, &TemplateArgument::name);
    if (same != arguments.end()) return same->value == own.value;
    if (contains(parameter.default_value, "enable_if")) return true;
    const auto value = evaluate(parameter.default_value, with_template_numbers({}, arguments)).and_then(to_integer);
    if (!value) return std::nullopt;
    return *value == argument_number(own.value);
}

std::string as_spelt_on_axis(const std::string& value, const SweepAxis& swept) {
    const auto same =
        std::ranges::find_if(swept.values, [&value](const auto& each) { return is_same_argument(each, value); });
    return same != swept.values.end() ? *same : value;
}

Result<> check_parameter_can_be_swept(const TemplateParameter& parameter, const SweepSpec& spec,
                                      const Project& project) {
    if (parameter.is_pack)
        return fail(ErrorKind::bad_input, "{} is a parameter pack, which cannot be swept", parameter.name);
    const bool is_hidden = !spec.launch.empty() && project.parameters.contains(parameter.name) &&
                           project.launch(spec.launch).value()->mentions(parameter.name);
    if (!is_hidden) return {};
    return fail(ErrorKind::bad_input,
                "launch '{0}' would ignore the template's {1}, because [params] also has a {1}; remove or rename the "
                "one in [params]",
                spec.launch, parameter.name);
}

std::string launch_for_template(const KernelTemplate& kernel, const std::string& instance, const SweepJob& job) {
    const Project& project = job.base.project();
    if (const auto built = find_kernel(job.base_build->kernels, instance)) {
        const auto own = choose_launch(project.launches, **built, LaunchWish::named_or_confirmed(""));
        if (own) return own->name;
    }
    const LaunchSpec* first = first_launch_of_template(kernel, project);
    return first != nullptr ? first->name : "";
}

}  // namespace

Result<std::string> SweptTemplate::instance_at(const Coordinates& at) const {
    std::vector<TemplateArgument> arguments;
    for (const auto& [key, value] : at) {
        if (key.starts_with(axis::template_parameter)) arguments.push_back({axis::title(key), value});
    }
    return instance_with(arguments, kernel);
}

bool has_swept_parameters(const KernelTemplate& kernel, const SweepSpec& spec) {
    return first_foreign_parameter(kernel, spec).empty();
}

Result<SweptTemplate> spell_out_template(SweepSpec& spec, const SweepJob& job) {
    if (!job.base_build) return fail(ErrorKind::bad_input, "the source's templates are not known until it is built");
    const Project& project = job.base.project();
    WB_TRY(name, kernel_named_by(spec, project));
    WB_TRY(kernel, choose_template(*job.base_build, name, spec));
    const LaunchSpec* launch = first_launch_of_template(kernel, project);
    if (!is_instance_name(name) && launch != nullptr) name = launch->kernel;
    const std::string instance = instance_in_use(*job.base_build, kernel, name);
    if (spec.launch.empty()) spec.launch = launch_for_template(kernel, instance, job);

    SweptTemplate swept{kernel};
    const std::vector<TemplateArgument> arguments = arguments_of(instance, kernel);
    std::vector<std::string> missing;
    std::vector<std::string> changing;  // the parameters that are swept or left to their defaults
    for (const TemplateParameter& parameter : parameters_of(kernel)) {
        const std::string key = axis::template_parameter + parameter.name;
        const auto in_use = std::ranges::find(arguments, parameter.name, &TemplateArgument::name);
        if (const SweepAxis* given = spec.find(key)) {
            if (given->values.size() > 1) WB_CHECK(check_parameter_can_be_swept(parameter, spec, project));
            if (in_use != arguments.end()) swept.start[key] = as_spelt_on_axis(in_use->value, *given);
            changing.push_back(parameter.name);
            continue;
        }
        if (in_use != arguments.end()) {
            // The parameter keeps its value, unless that comes from a default that depends on a changing parameter.
            const auto is_in_default = [&](const std::string& each) { return has_name(parameter.default_value, each); };
            std::optional<bool> follows_default = false;
            if (std::ranges::any_of(changing, is_in_default))
                follows_default = default_gives(parameter, *in_use, arguments);
            if (!follows_default.has_value()) {
                // The default may give another value, and the start must still be the instance in use.
                swept.start[key] = in_use->value;
            } else if (!*follows_default) {
                spec.axes.push_back({key, {in_use->value}});
                continue;
            }
        }
        changing.push_back(parameter.name);
        if (!parameter.default_value.empty()) {
            swept.defaults.emplace_back(parameter.name, parameter.default_value);
        } else if (!parameter.is_pack) {
            missing.push_back(parameter.name);
        }
    }
    if (!missing.empty() && !job.base_build->ok()) return fail(job.base_build->first_error());
    if (!missing.empty()) {
        return fail(ErrorKind::bad_input, "{} has no instance to take {} from; give values, or name an instance",
                    kernel.name, join_with_and(missing));
    }
    std::erase_if(spec.axes, [](const SweepAxis& each) { return each.key == axis::kernel; });
    spec.axes.push_back({axis::kernel, {kernel.name}});
    return swept;
}

}  // namespace warpbench
