#include "report/log/log_report.hpp"

#include "report/build/text_report.hpp"
#include "report/log/log_reading.hpp"
#include "report/text_table.hpp"

#include <algorithm>

namespace warpbench {
namespace {

enum class RowNumbers : std::uint8_t { hidden, shown };

std::string figure_cell(Figure value, Unit unit) {
    return value ? format_figure(value, unit) : "-";
}

std::string logged_functions_table(std::string_view title, std::span<const LoggedFunction> functions,
                                   RowNumbers numbers) {
    std::vector<const LoggedFunction*> all;
    for (const LoggedFunction& each : functions) all.push_back(&each);
    const auto columns = stated_columns(all);
    const bool numbered = numbers == RowNumbers::shown;
    TextRows rows{{numbered ? "Row" : "", std::string(title), "Target"}};
    for (const FigureColumn* column : columns) rows.back().emplace_back(column->title);
    for (const LoggedFunction& each : functions) {
        rows.push_back({numbered ? std::to_string(rows.size()) : "", logged_name(each), logged_target(each)});
        for (const FigureColumn* column : columns)
            rows.back().push_back(figure_cell(each.function.resources.*column->field, column->unit));
    }
    return text_table(rows, 3);
}

std::string reading_paragraphs(std::string_view first, std::span<const std::string> readings) {
    std::string text;
    for (const std::string& reading : readings) text += hanging_paragraph(first, reading, usual_text_width);
    return text;
}

/// Writes the notices about functions for which the log has no figures. No pair's answer includes those.
std::string stray_notices_text(std::string_view side, std::span<const LoggedNotice> notices) {
    std::vector<std::string> readings;
    for (const LoggedNotice& notice : notices) {
        if (!notice.has_report) readings.push_back(notice_reading(notice));
    }
    return readings.empty() ? "" : '\n' + reading_paragraphs(side, readings);
}

std::string one_or_both(const std::string& a, const std::string& b) {
    return a == b ? a : fmt::format("{} to {}", a, b);
}

}  // namespace

std::vector<const FigureColumn*> stated_columns(std::span<const LoggedFunction* const> functions) {
    std::vector<const FigureColumn*> columns;
    for (const FigureColumn& column : figure_columns) {
        const auto states_it = [&column](const LoggedFunction* logged) {
            return (logged->function.resources.*column.field).has_value();
        };
        if (std::ranges::any_of(functions, states_it)) columns.push_back(&column);
    }
    return columns;
}

std::string logged_name(const LoggedFunction& logged) {
    return logged.function.name.empty() ? "(no name)" : logged.function.label;
}

std::string logged_target(const LoggedFunction& logged) {
    return (logged.target ? logged.target->name() : "-") + (logged.reporter == Reporter::linker ? " (linked)" : "");
}

std::string logged_change(const LoggedPair& pair, const FigureColumn& column) {
    const Figure a = pair.a.function.resources.*column.field;
    const Figure b = pair.b.function.resources.*column.field;
    const std::string text = one_or_both(figure_cell(a, column.unit), figure_cell(b, column.unit));
    return a && b && a != b ? fmt::format("{} ({})", text, format_change(*b - *a, column.unit)) : text;
}

std::string log_text(const CompilerLog& log) {
    std::string text = log.kernels.empty() ? "The log has no figures for any kernel.\n"
                                           : logged_functions_table("Kernel", log.kernels, RowNumbers::shown);
    if (!log.functions.empty())
        text += '\n' + logged_functions_table("Device function", log.functions, RowNumbers::hidden);
    if (const auto readings = log_readings(log); !readings.empty()) text += '\n' + reading_paragraphs("  ! ", readings);
    if (!log.diagnostics.empty()) text += '\n' + diagnostics_text(log.diagnostics);
    return text;
}

std::string log_comparison_text(const LogComparison& comparison) {
    std::vector<const LoggedFunction*> all;
    for (const LoggedPair& pair : comparison.pairs) all.insert(all.end(), {&pair.a, &pair.b});
    const auto columns = stated_columns(all);
    TextRows rows{{"Kernel", "Target"}};
    for (const FigureColumn* column : columns) rows.back().emplace_back(column->title);
    for (const LoggedPair& pair : comparison.pairs) {
        rows.push_back({one_or_both(logged_name(pair.a), logged_name(pair.b)),
                        one_or_both(logged_target(pair.a), logged_target(pair.b))});
        for (const FigureColumn* column : columns) rows.back().push_back(logged_change(pair, *column));
    }
    std::string text = reading_paragraphs(comparison.pairs.size() > 1 ? "- " : "", log_answers(comparison));
    if (!text.empty()) text += '\n';
    text += comparison.pairs.empty() ? "No kernel is on both sides.\n" : text_table(rows, 2);
    if (!comparison.only_a.empty())
        text += '\n' + logged_functions_table("Only in A", comparison.only_a, RowNumbers::hidden);
    if (!comparison.only_b.empty())
        text += '\n' + logged_functions_table("Only in B", comparison.only_b, RowNumbers::hidden);
    text += stray_notices_text("In A: ", comparison.notices_a) + stray_notices_text("In B: ", comparison.notices_b);
    return text + "\nA log has no code, so equal figures do not make two kernels the same.\n";
}

}  // namespace warpbench
