#include "report/log_report.hpp"

#include "report/text_report.hpp"
#include "report/text_table.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string figure_cell(Figure value, Unit unit) {
    return value ? format_figure(value, unit) : "-";
}

std::string functions_table(std::string_view title, std::span<const LoggedFunction> functions, bool numbered) {
    std::vector<const LoggedFunction*> all;
    for (const LoggedFunction& each : functions) all.push_back(&each);
    const auto columns = stated_columns(all);
    Rows rows{{numbered ? "Row" : "", std::string(title), "Target"}};
    for (const FigureColumn* column : columns) rows.back().emplace_back(column->title);
    for (const LoggedFunction& each : functions) {
        rows.push_back({numbered ? std::to_string(rows.size()) : "", logged_name(each), logged_target(each)});
        for (const FigureColumn* column : columns)
            rows.back().push_back(figure_cell(each.function.resources.*column->field, column->unit));
    }
    return text_table(rows, 3);
}

std::string either(const std::string& a, const std::string& b) {
    return a == b ? a : fmt::format("{} to {}", a, b);
}

}  // namespace

std::vector<const FigureColumn*> stated_columns(std::span<const LoggedFunction* const> functions) {
    std::vector<const FigureColumn*> columns;
    for (const FigureColumn& column : figure_columns) {
        if (std::ranges::any_of(functions,
                                [&](const auto* each) { return (each->function.resources.*column.field).has_value(); }))
            columns.push_back(&column);
    }
    return columns;
}

std::string logged_name(const LoggedFunction& logged) {
    return logged.function.name.empty() ? "(no name)" : shortened(compact_name(logged.function.display_name));
}

std::string logged_target(const LoggedFunction& logged) {
    return (logged.target ? logged.target->name() : "-") + (logged.reporter == Reporter::linker ? " (linked)" : "");
}

std::string logged_change(const LoggedPair& pair, const FigureColumn& column) {
    const Figure a = pair.a.function.resources.*column.field;
    const Figure b = pair.b.function.resources.*column.field;
    const std::string text = either(figure_cell(a, column.unit), figure_cell(b, column.unit));
    return a && b && a != b ? fmt::format("{} ({})", text, format_change(*b - *a, column.unit)) : text;
}

std::string log_text(const CompilerLog& log) {
    std::string text =
        log.kernels.empty() ? "The log has no kernel's figures.\n" : functions_table("Kernel", log.kernels, true);
    if (!log.functions.empty()) text += '\n' + functions_table("Device function", log.functions, false);
    return log.diagnostics.empty() ? text : text + '\n' + diagnostics_text(log.diagnostics);
}

std::string log_comparison_text(const LogComparison& comparison) {
    std::vector<const LoggedFunction*> all;
    for (const LoggedPair& pair : comparison.pairs) all.insert(all.end(), {&pair.a, &pair.b});
    const auto columns = stated_columns(all);
    Rows rows{{"Kernel", "Target"}};
    for (const FigureColumn* column : columns) rows.back().emplace_back(column->title);
    for (const LoggedPair& pair : comparison.pairs) {
        rows.push_back(
            {either(logged_name(pair.a), logged_name(pair.b)), either(logged_target(pair.a), logged_target(pair.b))});
        for (const FigureColumn* column : columns) rows.back().push_back(logged_change(pair, *column));
    }
    std::string text = comparison.pairs.empty() ? "No kernel is on both sides.\n" : text_table(rows, 2);
    for (const auto& [side, kernels] : {std::pair{'A', &comparison.only_a}, std::pair{'B', &comparison.only_b}}) {
        if (!kernels->empty()) text += '\n' + functions_table(fmt::format("Only in {}", side), *kernels, false);
    }
    return text + "\nA log has no code, so equal figures do not make two kernels the same.\n";
}

}  // namespace warpbench
