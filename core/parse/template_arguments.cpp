#include "parse/template_arguments.hpp"

#include "names/names.hpp"
#include "parse/source/plain_types.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// Returns what stands between the outer angle brackets of an instance, argument by argument.
std::vector<std::string> listed_arguments(std::string_view instance) {
    std::string_view list = trim(after(without_origin(trim(instance)), "<"));
    if (!list.ends_with('>')) return {};
    list.remove_suffix(1);
    return split_list(list);
}

/// Returns the place of the `=` before a parameter's default. One in the brackets of its type does not count.
std::size_t place_of_default(std::string_view declaration) {
    int depth = 0;
    for (std::size_t i = 0; i < declaration.size(); ++i) {
        depth += angle_bracket_at(declaration, i);
        if (declaration[i] == '(') ++depth;
        if (declaration[i] == ')') --depth;
        if (declaration[i] == '=' && depth <= 0) return i;
    }
    return declaration.size();
}

TemplateParameter read_template_parameter(std::string_view declaration, std::size_t index) {
    const std::size_t equals = place_of_default(declaration);
    const std::string_view head = trim(declaration.substr(0, equals));
    std::size_t start = head.size();
    while (start > 0 && is_word_char(head[start - 1])) --start;
    const std::string_view word = head.substr(start);
    const std::string_view kind = trim(head.substr(0, start));

    const bool is_named = is_identifier(word) && !kind.empty() && !kind.ends_with("::") && kind != "const" &&
                          !is_type_keyword(word) && !is_one_of(word, {"class", "typename"});
    return {.name = is_named ? std::string(word) : fmt::format("arg{}", index + 1),
            .kind = std::string(is_named ? kind : head),
            .default_value = std::string(trim(after(declaration.substr(equals), "="))),
            .is_pack = (is_named ? kind : head).ends_with("...")};
}

/// Returns a parameter's default with the values of earlier parameters in place of their names, because those names
/// mean nothing outside the template.
std::string default_with(const TemplateParameter& parameter, std::span<const TemplateArgument> earlier) {
    std::string text;
    for (std::string_view rest = parameter.default_value; !rest.empty();) {
        const std::string_view word = consume_while(rest, is_word_char);
        const auto named = std::ranges::find(earlier, word, &TemplateArgument::name);
        text += named != earlier.end() && !text.ends_with("::") ? std::string_view(named->value) : word;
        text += consume_while(rest, std::not_fn(is_word_char));
    }
    return text;
}

bool can_take(const std::vector<TemplateParameter>& parameters, std::size_t arguments) {
    if (std::ranges::any_of(parameters, &TemplateParameter::is_pack)) return arguments + 1 >= parameters.size();
    return arguments == parameters.size();
}

/// Whether two spellings are known to be different values.
bool is_other_argument(std::string_view a, std::string_view b) {
    if (argument_number(a) && argument_number(b)) return argument_number(a) != argument_number(b);
    const auto type_a = plain_type(a);
    const auto type_b = plain_type(b);
    return type_a && type_b && (type_a->scalar != type_b->scalar || type_a->count != type_b->count);
}

/// Whether `wanted` could be a way to write a kernel's `own` arguments. An alias or a macro could stand for anything.
bool could_be_spelt_as(std::span<const std::string> own, std::span<const std::string> wanted) {
    for (std::size_t i = 0; i < std::min(own.size(), wanted.size()); ++i) {
        if (is_other_argument(own[i], wanted[i])) return false;
        // A macro may stand for several arguments, and then the later ones are not in their places.
        const bool is_plain = argument_number(wanted[i]) || plain_type(wanted[i]);
        if (!is_plain && own.size() != wanted.size()) break;
    }
    return true;
}

bool ends_with_name(std::string_view qualified, std::string_view name) {
    return fmt::format("::{}", qualified).ends_with(fmt::format("::{}", trim(before(name, "<"))));
}

}  // namespace

bool TemplateParameter::is_type() const {
    return is_one_of(trim(before(kind, "...")), {"class", "typename"}) || kind.starts_with("template");
}

std::vector<TemplateParameter> parameters_of(const KernelTemplate& kernel) {
    std::vector<TemplateParameter> parameters;
    for (const std::string& declaration : split_list(kernel.parameters))
        parameters.push_back(read_template_parameter(declaration, parameters.size()));
    return parameters;
}

bool is_named_by(const KernelTemplate& kernel, std::string_view name) {
    return ends_with_name(kernel.name, name);
}

std::vector<TemplateArgument> arguments_of(std::string_view instance, const KernelTemplate& kernel) {
    const std::vector<std::string> values = listed_arguments(instance);
    std::vector<TemplateArgument> arguments;
    for (const TemplateParameter& parameter : parameters_of(kernel)) {
        const auto rest = std::span(values).subspan(arguments.size());
        if (rest.empty()) break;
        arguments.push_back({parameter.name, parameter.is_pack ? join(rest, ", ") : rest.front()});
        if (parameter.is_pack) break;
    }
    return arguments;
}

Result<std::string> instance_with(std::span<const TemplateArgument> arguments, const KernelTemplate& kernel) {
    std::vector<TemplateArgument> spelt;
    std::vector<std::string> values;
    // Defaults are written out only up to the last argument that was given.
    std::size_t needed = 0;
    for (const TemplateParameter& parameter : parameters_of(kernel)) {
        const auto given = std::ranges::find(arguments, parameter.name, &TemplateArgument::name);
        if (given != arguments.end()) {
            values.push_back(given->value);
            needed = values.size();
        } else if (parameter.is_pack) {
            break;
        } else if (parameter.default_value.empty()) {
            return fail(ErrorKind::bad_input, "{} needs a value for {}", kernel.name, parameter.name);
        } else {
            values.push_back(default_with(parameter, spelt));
        }
        const bool is_one_word = parameter.is_type() || std::ranges::all_of(values.back(), is_word_char);
        spelt.push_back({parameter.name, is_one_word ? values.back() : '(' + values.back() + ')'});
    }
    values.resize(needed);
    return fmt::format("{}<{}>", kernel.name, join(values, ", "));
}

void name_template_arguments(std::span<Function> kernels, std::span<const KernelTemplate> templates) {
    for (Function& kernel : kernels) {
        if (!contains(kernel.short_name, "<")) continue;
        bool is_first = true;
        for (const KernelTemplate& each : templates) {
            if (each.name != before(kernel.short_name, "<")) continue;
            if (!can_take(parameters_of(each), listed_arguments(kernel.short_name).size())) continue;
            // Overloads may name their parameters differently, and no name is better than a wrong one.
            const std::vector<TemplateArgument> arguments = arguments_of(kernel.short_name, each);
            if (is_first) kernel.template_arguments = arguments;
            if (kernel.template_arguments != arguments) kernel.template_arguments.clear();
            is_first = false;
        }
    }
}

std::optional<std::int64_t> argument_number(std::string_view value) {
    if (value == "true" || value == "false") return value == "true" ? 1 : 0;
    if (value.starts_with('(')) value = value.substr(value.rfind(')') + 1);
    while (!value.empty() && contains("uUlL", value.substr(value.size() - 1))) value.remove_suffix(1);
    const bool is_octal = value.size() > 1 && value.starts_with('0');
    return is_octal ? std::nullopt : parse_number<std::int64_t>(value);
}

bool is_same_argument(std::string_view a, std::string_view b) {
    if (argument_number(a)) return argument_number(a) == argument_number(b);
    const auto type_a = plain_type(a);
    const auto type_b = plain_type(b);
    return a == b || (type_a && type_b && type_a->spelling == type_b->spelling);
}

const Function* kernel_of_instance(std::span<const Function> kernels, std::string_view instance) {
    const std::vector<std::string> wanted = listed_arguments(instance);
    std::vector<const Function*> possible;
    std::vector<const Function*> spelt_alike;
    for (const Function& kernel : kernels) {
        if (!contains(kernel.short_name, "<") || !ends_with_name(before(kernel.short_name, "<"), instance)) continue;
        const std::vector<std::string> own = listed_arguments(kernel.short_name);
        if (could_be_spelt_as(own, wanted)) possible.push_back(&kernel);
        if (std::ranges::mismatch(wanted, own, is_same_argument).in1 == wanted.end()) spelt_alike.push_back(&kernel);
    }
    if (spelt_alike.size() == 1) return spelt_alike.front();
    return possible.size() == 1 ? possible.front() : nullptr;
}

std::string arguments_text(std::span<const TemplateArgument> arguments) {
    std::vector<std::string> parts;
    parts.reserve(arguments.size());
    for (const auto& [name, value] : arguments) parts.push_back(fmt::format("{}={}", name, value));
    return join(parts, ", ");
}

}  // namespace warpbench
