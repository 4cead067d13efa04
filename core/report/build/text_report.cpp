#include "report/build/text_report.hpp"

#include "model/figures.hpp"
#include "report/build/findings_report.hpp"
#include "report/first_few.hpp"
#include "report/text_table.hpp"
#include "support/shell_words.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

std::string functions_table(std::string_view title, std::span<const Function> functions, const Build& build) {
    TextRows rows{{std::string(title)}};
    for (const auto& column : figure_columns) rows.back().emplace_back(column.title);
    for (const auto& function : functions) {
        auto name = table_name(function, functions);
        const auto caller = std::ranges::find(build.kernels, function.inside, &Function::name);
        if (caller != build.kernels.end()) name += fmt::format(" (in {})", table_name(*caller, build.kernels));
        rows.push_back({name});
        for (const auto& column : figure_columns) {
            rows.back().push_back(format_figure(function.resources.*column.field, column.unit));
        }
    }
    return text_table(rows, 1);
}

}  // namespace

std::string build_title(const Build& build) {
    std::string title;
    if (!build.toolkit_version.empty()) title = fmt::format("CUDA {}, ", build.toolkit_version);
    title += build.config.target.name();
    if (build.is_before_link) title += ", before the link";
    return title;
}

std::string build_text(const Build& build, const InspectionWithBlocks& inspected) {
    const auto options = options_text(build.config.flags, build.config.defines);
    auto text = fmt::format("{}: {}{}{}\n\n", build.snapshot.path.filename().string(), build_title(build),
                            options.empty() ? "" : ", ", options);
    text += build.kernels.empty() ? no_kernels_text(build) + '\n' : functions_table("Kernel", build.kernels, build);
    if (!build.functions.empty()) text += '\n' + functions_table("Device function", build.functions, build);
    for (const auto& kernel : build.kernels) {
        if (const Figure total = kernel.resources.cumulative_stack_bytes; total > kernel.resources.stack_bytes) {
            text += fmt::format("\nStack of {} with its calls: {}\n", table_name(kernel, build.kernels),
                                format_figure(total, Unit::bytes));
        }
    }
    if (build.constant_data_bytes > 0) {
        text += fmt::format("\n__constant__ data of the whole file: {}\n",
                            format_figure(build.constant_data_bytes, Unit::bytes));
    }
    return text + findings_text(build, inspected);
}

std::string tools_text(std::span<const Tool> tools) {
    TextRows rows;
    for (const auto& tool : tools) {
        rows.push_back({tool.name, tool.version.empty() ? "unknown" : tool.version, tool.path.string()});
    }
    return text_table(rows, 3);
}

std::string no_kernels_text(const Build& build) {
    if (!build.snapshot.traits().is_source) return fmt::format("No kernels for {}.", build.config.target.name());
    if (build.templates.empty()) return "No kernels: the file has no __global__ function.";
    constexpr std::size_t most = 20;
    std::string text = "No kernels, only templates, which make code when they are instantiated:\n";
    for (const KernelTemplate& each : first_few(build.templates, most))
        text += fmt::format("  {}  ({}:{})\n", each.text(), fs::path(each.file).filename().string(), each.line);
    if (build.templates.size() > most) text += fmt::format("  and {} more\n", build.templates.size() - most);
    return text + fmt::format("Name an instance with --kernel '{}<...>'.", build.templates.front().name);
}

std::string diagnostics_text(std::span<const Diagnostic> diagnostics) {
    std::string text;
    for (const auto& diagnostic : diagnostics) {
        if (!diagnostic.file.empty()) {
            text += fmt::format("{}:{}:", diagnostic.file, diagnostic.line);
            if (diagnostic.column > 0) text += fmt::format("{}:", diagnostic.column);
            text += ' ';
        }
        text += fmt::format("{}: {}\n", to_string(diagnostic.severity), diagnostic.message);
        for (const auto line : split_lines(diagnostic.detail)) text += fmt::format("    {}\n", line);
    }
    return text;
}

std::string toolkits_text(const ToolkitSet& set) {
    if (set.toolkits.empty()) return choose_toolkit(set, "").error().message + '\n';
    std::vector<std::string> blocks;
    for (const auto& toolkit : set.toolkits) {
        auto text = fmt::format("CUDA {} at {}{}\n", toolkit.version, toolkit.root.string(),
                                blocks.empty() ? " (default)" : "");
        const auto tools = tools_text(toolkit.tools());
        for (const auto line : split_lines(tools)) text += fmt::format("  {}\n", line);
        text += "  targets:";
        for (const auto& target : toolkit.targets) text += ' ' + target.name();
        text += '\n';
        if (!toolkit.nvdisasm) text += fmt::format("  warning: {}\n", no_disassembler(toolkit).message);
        for (const auto& warning : toolkit.warnings) text += fmt::format("  warning: {}\n", warning);
        blocks.push_back(text);
    }
    for (const auto& problem : set.problems) blocks.push_back(fmt::format("Passed over: {}\n", problem));
    return join(blocks, "\n");
}

std::string checkup_text(const Checkup& checkup) {
    TextRows rows;
    for (const auto& check : checkup.items)
        rows.push_back({std::string(to_string(check.status)), check.id, check.message});
    return fmt::format("Warpbench {}\n\n{}", WARPBENCH_VERSION, text_table(rows, 3));
}

std::string options_text(std::vector<std::string> flags, const Defines& defines) {
    for (const auto& [name, value] : defines) flags.push_back(fmt::format("-D{}={}", name, value));
    return join_shell_words(flags);
}

std::string compact_name(std::string_view name) {
    constexpr std::size_t long_name = 60;
    consume(name, "void ");
    std::string named = replace_all(name, "(anonymous namespace)::", "");
    if (named.size() <= long_name) return named;
    std::string compact;
    for (std::string_view rest = named; !rest.empty();) {
        const auto word = consume_while(rest, is_word_char);
        const bool is_namespace = !word.empty() && consume(rest, "::");
        if (is_namespace) continue;
        compact += word;
        compact += consume_while(rest, std::not_fn(is_word_char));
    }
    return compact;
}

std::string shortened(std::string name) {
    constexpr std::size_t longest = 72;
    constexpr std::string_view ellipsis = "...";
    if (character_count(name) <= longest) return name;
    // The end is kept too, because instances of one template often differ only there.
    constexpr std::size_t head = longest * 2 / 3;
    constexpr std::size_t tail = longest - head - ellipsis.size();
    return fmt::format("{}{}{}", first_characters(name, head), ellipsis, last_characters(name, tail));
}

std::string table_name(const Function& function, std::span<const Function> all) {
    const bool overloaded = std::ranges::any_of(all, [&](const Function& other) {
        return other.short_name == function.short_name && other.display_name != function.display_name;
    });
    return shortened(compact_name(overloaded ? function.display_name : function.short_name));
}

}  // namespace warpbench
