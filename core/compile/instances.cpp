#include "compile/instances.hpp"

#include "compile/steps/mirror.hpp"
#include "names/names.hpp"
#include "parse/source/lookalikes.hpp"
#include "parse/template_arguments.hpp"

#include <algorithm>

namespace warpbench {

bool is_instance_name(std::string_view name) {
    const auto base = trim(before(name, "<"));
    return trim(name).ends_with('>') && base.size() < trim(name).size() && is_identifier(replace_all(base, "::", ""));
}

Result<> check_instance(std::string_view name) {
    if (const auto pasted = find_lookalikes(name, TextKind::words); !pasted.empty())
        return fail(ErrorKind::bad_input, "'{}' has {}; retype it", name, lookalike_names(pasted));
    const bool is_only_a_name =
        name.find_first_of(";#\n\r\"\\") == std::string_view::npos && !contains(name, "//") && !contains(name, "/*");
    if (is_instance_name(name) && is_only_a_name) return {};
    return fail(ErrorKind::bad_input, "'{}' is not an instance of a template; write one such as tile<float, 8>", name);
}

std::string qualified_instance(std::string_view name, std::span<const KernelTemplate> templates) {
    name = trim(name);
    const auto has_this_name = [name](const KernelTemplate& each) { return is_named_by(each, name); };
    if (std::ranges::count_if(templates, has_this_name) != 1) return std::string(name);
    return std::ranges::find_if(templates, has_this_name)->name + std::string(name.substr(before(name, "<").size()));
}

std::string instance_like(const Function& kernel, std::span<const KernelTemplate> templates) {
    const std::string_view name = without_origin(kernel.short_name);
    const std::string_view base = before(name, "<");
    const auto namesake = std::ranges::find(templates, base, &KernelTemplate::name);
    const KernelTemplate& chosen = namesake != templates.end() ? *namesake : templates.front();
    return is_instance_name(name) ? chosen.name + std::string(name.substr(base.size())) : chosen.text();
}

std::string instance_lines(const Snapshot& snapshot) {
    if (!snapshot.traits().is_cuda) return {};
    std::string lines;
    for (std::size_t i = 0; i < snapshot.instances.size(); ++i)
        lines += fmt::format("#line 1 \"<instance{0}>\"\nvoid* warpbench_instance_{0} = (void*){1};\n", i,
                             snapshot.instances[i]);
    return lines;
}

const std::string* instance_in(std::string_view file, const Snapshot& snapshot) {
    if (!consume(file, "<instance")) return nullptr;
    const auto index = parse_number<std::size_t>(before(file, ">"));
    if (!index || *index >= snapshot.instances.size()) return nullptr;
    return &snapshot.instances[*index];
}

std::string instance_remark(std::string_view instance) {
    return "for the instance " + printable(instance);
}

const Diagnostic* error_of_instance(const Build& build, std::string_view instance) {
    const std::string remark = instance_remark(instance);
    const std::string subject = printable(instance) + ": ";
    const auto found = std::ranges::find_if(build.diagnostics, [&](const Diagnostic& each) {
        return each.severity == Severity::error && (each.message.starts_with(subject) || each.detail.ends_with(remark));
    });
    return found != build.diagnostics.end() ? &*found : nullptr;
}

std::string compiled_text(const Snapshot& snapshot) {
    const std::string lines = instance_lines(snapshot);
    // Two line ends come before the lines, since the text may end in a backslash.
    return compiler_bytes(snapshot.text, snapshot.encoding) + (lines.empty() ? "" : "\n\n" + lines);
}

std::string name_literal(const Snapshot& snapshot) {
    return '"' + replace_all(snapshot.path.filename().string(), "\\", "\\\\") + '"';
}

}  // namespace warpbench
