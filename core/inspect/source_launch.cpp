#include "inspect/source_launch.hpp"

#include "launch/expression.hpp"
#include "names/names.hpp"
#include "parse/source/plain_types.hpp"
#include "parse/source/terms.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Placeholders = std::map<std::string, std::string, std::less<>>;

/// Splits the list that ends a demangled name, such as "k<float, 8>" or "k(int*, int)", at its own commas.
std::vector<std::string_view> closing_list_of(std::string_view name) {
    std::vector<std::string_view> items;
    int depth = 0;
    std::size_t end = name.size() - 1;
    for (std::size_t i = name.size(); i-- > 0;) {
        if (name[i] == ')' || name[i] == '>') ++depth;
        if (name[i] == '(' || name[i] == '<') --depth;
        if (depth > 1 || (depth == 1 && name[i] != ',')) continue;
        if (end > i + 1) items.push_back(trim(name.substr(i + 1, end - i - 1)));
        end = i;
        if (depth <= 0) break;
    }
    std::ranges::reverse(items);
    return items;
}

/// Turns a demangled template argument such as "32u", "true" or "(Mode)1" into a number.
std::optional<std::int64_t> number_in_instance(std::string_view argument) {
    if (argument == "true" || argument == "false") return argument == "true" ? 1 : 0;
    if (argument.starts_with('(')) argument.remove_prefix(argument.rfind(')') + 1);
    return parse_number<std::int64_t>(argument.substr(0, argument.find_first_of("ul")));
}

std::optional<Number> constant_in(std::string_view formula) {
    if (formula.empty() || contains(formula, "$")) return std::nullopt;
    if (const auto whole = parse_number<std::int64_t>(formula)) return *whole;
    const auto value = evaluate(formula);
    return value ? std::optional(*value) : std::nullopt;
}

std::optional<std::int64_t> whole_between(std::int64_t low, std::int64_t high, std::string_view formula) {
    const auto value = constant_in(formula);
    const auto* whole = value ? std::get_if<std::int64_t>(&*value) : nullptr;
    return whole != nullptr && *whole >= low && *whole <= high ? std::optional(*whole) : std::nullopt;
}

std::optional<Dimensions> fixed_sides(std::span<const std::string> formulas, std::int64_t longest) {
    Dimensions sides{};
    if (formulas.size() != sides.size()) return std::nullopt;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const auto side = whole_between(1, longest, formulas[i]);
        if (!side) return std::nullopt;
        sides.at(i) = static_cast<std::uint32_t>(*side);
    }
    return sides;
}

/// Replaces the placeholders of a host template's parameters with their values, and evaluates the formula if no
/// placeholder is left. The result is empty if one of those parameters has no value.
std::string for_instance(const std::string& formula, const Placeholders& values) {
    const std::string text = cxx::substituted(formula, [&values](std::string_view placeholder) {
        const auto found = values.find(placeholder);
        if (found != values.end()) return found->second;
        return std::string(placeholder.starts_with("$a") ? placeholder : "");
    });
    const auto value = constant_in(text);
    return value ? to_text(*value) : text;
}

/// Returns what a host template's parameters must be for a site to launch an instance, or nothing if it cannot.
std::optional<Placeholders> match_instance(const LaunchSite& site, std::span<const std::string_view> instance) {
    if (site.template_arguments.size() > instance.size()) return std::nullopt;
    Placeholders values;
    for (std::size_t i = 0; i < site.template_arguments.size(); ++i) {
        const std::string& written = site.template_arguments[i];
        const auto number = number_in_instance(instance[i]);
        if (written.starts_with('$') && is_identifier(written.substr(1))) {
            // The placeholder of a type parameter stands for the type's size.
            if (number) {
                values.emplace(written, std::to_string(*number));
            } else if (const std::uint64_t bytes = demangled_type(instance[i]).bytes; bytes > 0) {
                values.emplace(written, std::to_string(bytes));
            }
        } else if (!number && !written.empty() && !contains(written, "$") && !constant_in(written)) {
            if (instance[i] != written && !instance[i].ends_with("::" + written)) return std::nullopt;
        }
    }
    for (std::size_t i = 0; i < site.template_arguments.size(); ++i) {
        const auto number = number_in_instance(instance[i]);
        if (!number) continue;
        const auto written = constant_in(for_instance(site.template_arguments[i], values));
        if (written && *written != Number(*number)) return std::nullopt;
    }
    return values;
}

SourceLaunch launch_at_site(const LaunchSite& site, const Placeholders& values, std::size_t parameters) {
    // No GPU takes a block with a side this long, and the product of longer sides could overflow.
    constexpr std::int64_t longest_side = 1 << 16;
    const auto sides_of = [&values](const std::array<std::string, 3>& sides) {
        return std::vector{for_instance(sides[0], values), for_instance(sides[1], values),
                           for_instance(sides[2], values)};
    };
    SourceLaunch launch{.file = site.file,
                        .line = site.line,
                        .block = fixed_sides(sides_of(site.block), longest_side),
                        .grid = sides_of(site.grid),
                        .dynamic_shared = for_instance(site.dynamic_shared, values)};
    if (launch.block && std::cmp_greater(volume(*launch.block), longest_side)) launch.block.reset();
    if (std::ranges::count(launch.grid, "") > 0) launch.grid.clear();
    launch.arguments.resize(parameters);
    if (site.arguments.size() != parameters) {
        // The missing arguments may be defaults, but `a < b, c > d` may also have been taken for one argument. So no
        // argument can be matched to its parameter, and formulas that use arguments are dropped.
        if (contains(join(launch.grid, ""), "$")) launch.grid.clear();
        if (contains(launch.dynamic_shared, "$")) launch.dynamic_shared.clear();
        return launch;
    }
    for (std::size_t i = 0; i < parameters; ++i)
        launch.arguments[i] = constant_in(for_instance(site.arguments[i], values));
    return launch;
}

void keep_what_agrees(SourceLaunch& launch, const SourceLaunch& other) {
    if (launch.block != other.block) launch.block.reset();
    if (launch.grid != other.grid) launch.grid.clear();
    if (launch.dynamic_shared != other.dynamic_shared) launch.dynamic_shared.clear();
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        if (launch.arguments[i] != other.arguments[i]) launch.arguments[i].reset();
    }
}

const SourceKernel* source_of(const Build& build, const Function& kernel) {
    const auto found = build.source_kernels.find(before(without_origin(kernel.short_name), "<"));
    return found == build.source_kernels.end() ? nullptr : &found->second;
}

Declaration declaration_by_size(std::uint64_t bytes) {
    if (bytes == 8) return pointer_to({}, false);
    if (bytes == 4) return {.scalar = ScalarType::i32, .bytes = bytes};
    return {.count = bytes, .bytes = bytes};
}

/// Returns the parameters of the one definition that fits what is known of a kernel, or null if there is no such one.
const std::vector<Declaration>* definition_for(const SourceKernel& source, const Function& kernel,
                                               std::span<const Declaration> mangled) {
    const std::vector<Declaration>* found = nullptr;
    for (const auto& parameters : source.definitions) {
        bool fits = parameters.size() == mangled.size();
        // The types are compared only when there are overloads to tell apart.
        for (std::size_t i = 0; fits && source.definitions.size() > 1 && i < parameters.size(); ++i) {
            const Declaration& written = parameters[i];
            if (written.bytes == 0) continue;
            const bool has_its_type = written.kind == mangled[i].kind && written.scalar == mangled[i].scalar;
            fits = written.bytes == kernel.parameter_bytes[i] && (mangled[i].bytes == 0 || has_its_type);
        }
        if (!fits) continue;
        if (found != nullptr) return nullptr;
        found = &parameters;
    }
    return found;
}

}  // namespace

std::optional<Dimensions> SourceLaunch::fixed_grid() const {
    return fixed_sides(grid, std::numeric_limits<std::int32_t>::max());
}

std::optional<std::int64_t> SourceLaunch::fixed_dynamic_shared() const {
    return whole_between(0, std::numeric_limits<std::int32_t>::max(), dynamic_shared);
}

SourceLaunch launch_in_source(const Build& build, const Function& kernel) {
    const std::size_t parameters = kernel.parameter_bytes.size();
    SourceLaunch nothing{.arguments = std::vector<std::optional<Number>>(parameters)};
    const SourceKernel* source = source_of(build, kernel);
    if (source == nullptr) return nothing;
    const std::string_view name = without_origin(kernel.short_name);
    const auto instance = name.ends_with('>') ? closing_list_of(name) : std::vector<std::string_view>{};
    const auto overloads_with = [source](std::size_t count) {
        return std::ranges::count(source->definitions, count, &std::vector<Declaration>::size);
    };
    // The types of a site's arguments are not known, so only their number tells overloads apart.
    if (overloads_with(parameters) > 1) return nothing;

    std::optional<SourceLaunch> agreed;
    for (const LaunchSite& site : source->sites) {
        const std::size_t passed = site.arguments.size();
        const bool may_be_another = source->definitions.size() > 1 && passed != parameters;
        const bool is_of_another_overload = passed > parameters || (may_be_another && overloads_with(passed) > 0);
        if (site.lists_arguments && is_of_another_overload) continue;
        const auto values = match_instance(site, instance);
        if (!values) continue;
        if (may_be_another) return nothing;
        SourceLaunch launch = launch_at_site(site, *values, parameters);
        if (agreed) {
            keep_what_agrees(*agreed, launch);
        } else {
            agreed = std::move(launch);
        }
    }
    if (agreed && !agreed->block) agreed->grid.clear();
    return agreed.value_or(nothing);
}

std::vector<Declaration> parameters_in_source(const Build& build, const Function& kernel) {
    std::vector<Declaration> parameters(kernel.parameter_bytes.size());
    const std::string_view name = without_origin(kernel.display_name);
    if (const auto types = closing_list_of(name); name.ends_with(')') && types.size() == parameters.size())
        std::ranges::transform(types, parameters.begin(), demangled_type);
    const SourceKernel* source = source_of(build, kernel);
    const auto* written = source != nullptr ? definition_for(*source, kernel, parameters) : nullptr;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const std::uint64_t bytes = kernel.parameter_bytes[i];
        Declaration& parameter = parameters[i];
        // A pointer to an unknown type is described as a pointer to floats, so the source may know the real type.
        const bool may_be_a_stand_in =
            parameter.scalar == ScalarType::f32 && parameter.count == 1 && parameter.kind == Declaration::Kind::pointer;
        if (written != nullptr && (*written)[i].bytes == bytes && (parameter.bytes != bytes || may_be_a_stand_in))
            parameter = (*written)[i];
        if (parameter.bytes != bytes) parameter = declaration_by_size(bytes);
        if (written != nullptr) parameter.name = (*written)[i].name;
    }
    return parameters;
}

}  // namespace warpbench
