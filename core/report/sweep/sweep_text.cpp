#include "report/sweep/sweep_text.hpp"

#include "model/figures.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/text_table.hpp"
#include "support/encoding.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace warpbench {
namespace {

/// Tells whether a spreadsheet reads this as text. It must start with a letter, and even then TRUE is a boolean and
/// SEP2 is a date.
bool spreadsheet_keeps_as_text(const std::string& text) {
    constexpr std::array risky{"true", "false", "jan", "feb", "mar", "apr", "may",
                               "jun",  "jul",   "aug", "sep", "oct", "nov", "dec"};
    if (text.empty()) return true;
    const std::string lower = to_lower(text);
    std::string_view rest = lower;
    const auto word = consume_while(rest, is_letter);
    if (word.empty()) return false;
    return std::ranges::count(risky, word) == 0 || std::ranges::any_of(rest, is_letter);
}

/// Quotes a cell. A leading apostrophe makes a spreadsheet read the rest as text.
std::string csv_text(const std::string& text) {
    return fmt::format("\"{}{}\"", spreadsheet_keeps_as_text(text) ? "" : "'",
                       replace_all(printable(text), "\"", "\"\""));
}

template <class T>
std::string csv_number(const std::optional<T>& value) {
    return value ? fmt::format("{}", *value) : "";
}

std::string csv_coordinate(const std::string& key, const std::string& value) {
    if (key == axis::toolkit) return csv_text(axis::label(key, value));
    const auto number = parse_number<std::int64_t>(value);
    return number && std::to_string(*number) == value ? value : csv_text(value);
}

TextRow csv_time(const SweptTime* time) {
    constexpr std::size_t time_columns = 11;
    if (time == nullptr) return TextRow(time_columns);
    const auto real = [](double value) { return csv_number(std::optional(value)); };
    return {real(time->summary.median),
            real(time->summary.q1),
            real(time->summary.q3),
            csv_number(time->gigabytes_per_second),
            csv_number(time->gigaflops),
            csv_text(std::string(to_string(time->cache))),
            csv_text(std::string(to_string(time->loaded_as))),
            csv_text(time->executed_target.name()),
            std::to_string(time->registers),
            csv_text(time->shape),
            time->date.empty() ? "" : csv_text(time->date)};
}

TextRow csv_trace(const SweptKernel* kernel) {
    const SweptTrace trace = kernel != nullptr ? kernel->trace.value_or(SweptTrace{}) : SweptTrace{};
    return {kernel != nullptr ? std::to_string(kernel->dynamic_shared_bytes) : "",
            csv_number(trace.executed),
            csv_number(trace.sectors),
            csv_number(trace.ideal_sectors),
            csv_number(trace.wavefronts),
            csv_number(trace.ideal_wavefronts)};
}

bool varies_among(std::span<const SweepRow* const> rows, SweepFigure figure) {
    std::set<double> values;
    for (const SweepRow* row : rows) {
        if (const auto value = figure_of(*row, figure)) values.insert(*value);
    }
    return values.size() > 1;
}

/// Chooses the table's columns. Shared memory and traced traffic get one only if they differ between the points.
std::vector<SweepFigure> figures_to_list(std::span<const SweepRow* const> rows, bool has_times) {
    std::vector figures{SweepFigure::registers, SweepFigure::spills, SweepFigure::occupancy, SweepFigure::instructions};
    for (const SweepFigure figure : {SweepFigure::shared, SweepFigure::sectors, SweepFigure::passes}) {
        if (varies_among(rows, figure)) figures.push_back(figure);
    }
    if (!has_times) return figures;
    figures.push_back(SweepFigure::time);
    for (const SweepFigure rate : {SweepFigure::bandwidth, SweepFigure::arithmetic}) {
        const auto has_rate = [rate](const SweepRow* row) { return figure_of(*row, rate).has_value(); };
        if (std::ranges::any_of(rows, has_rate)) figures.push_back(rate);
    }
    return figures;
}

std::string sweep_notes_text(std::span<const SweepRow* const> rows, bool has_times, const SweepResults& results) {
    auto notes = sweep_notes(rows, has_times);
    const auto assumes_block = [](const SweepRow* row) {
        return row->kernel != nullptr && row->kernel->block_is_assumed;
    };
    if (std::ranges::any_of(rows, assumes_block))
        notes.emplace_back("With no launch or --block, the occupancy is for blocks of 256 threads.");
    if (!results.is_complete && !results.search)
        notes.emplace_back("The sweep was interrupted, and has only the points that were finished.");
    std::string text = notes.empty() ? "" : "\n";
    for (const auto& note : notes) text += hanging_paragraph("note: ", on_one_line(note), usual_text_width);
    return text;
}

}  // namespace

std::string sweep_rows_text(std::span<const SweepRow* const> rows, std::span<const std::string> keys,
                            std::span<const SweepFigure> figures) {
    TextRow titles;
    std::ranges::transform(keys, std::back_inserter(titles), axis::title);
    for (const SweepFigure figure : figures) titles.emplace_back(name_of(figure).title);

    TextRows cells;
    cells.push_back(std::move(titles));
    for (const SweepRow* row : rows) {
        TextRow line;
        line.reserve(keys.size() + figures.size());
        for (const auto& key : keys)
            line.push_back(key == axis::flags ? axis::label(key, row->value(key)) : row->value(key));
        for (const SweepFigure figure : figures)
            line.push_back(figure_of(*row, figure) ? figure_text(*row, figure) : "-");
        cells.push_back(std::move(line));
    }

    const std::string laid_out = text_table(std::move(cells), keys.size());
    const auto lines = split_lines(laid_out);
    std::string text = fmt::format("{}\n", lines.front());
    for (std::size_t i = 1; i < lines.size(); ++i) {
        const std::string remark = on_one_line(remark_text(*rows[i - 1]));
        text += fmt::format("{}{}{}\n", lines[i], remark.empty() ? "" : "  ", remark);
    }
    return text;
}

std::string sweep_text(const SweepResults& results) {
    const SweepTable table(results);
    const std::vector<const SweepRow*> rows = table.all_rows();
    std::string text = on_one_line(fmt::format("{}: {}", results.source, table.common_label())) + "\n\n";
    text += sweep_rows_text(rows, table.varying_keys(), figures_to_list(rows, table.has_times));
    text += sweep_notes_text(rows, table.has_times, results);
    return text;
}

std::string sweep_csv(const SweepResults& results) {
    const SweepTable table(results);
    TextRow keys{axis::kernel, axis::toolkit, axis::target};
    for (const SweepRow& row : table.rows) {
        for (const auto& entry : row.at) {
            if (std::ranges::count(keys, entry.first) == 0) keys.push_back(entry.first);
        }
    }
    TextRow titles;
    for (const auto& key : keys)
        titles.push_back(is_shell_safe(key) && is_letter(key.front()) && !contains(key, ",") ? key : csv_text(key));
    titles.emplace_back("status");
    for (const auto& column : figure_columns) titles.emplace_back(column.key);
    std::string text = join(titles, ",") +
                       ",occupancy,median_us,q1_us,q3_us,gb_per_s,gflop_per_s,cache,loaded_as,executed_arch,executed_"
                       "registers,launch,date,build_flags,remark,dynamic_shared_bytes,traced_executed,"
                       "traced_sectors,traced_ideal_sectors,traced_wavefronts,traced_ideal_wavefronts\r\n";
    for (const SweepRow& row : table.rows) {
        TextRow cells;
        for (const auto& key : keys) cells.push_back(csv_coordinate(key, row.value(key)));
        cells.push_back(csv_text(std::string(row.point->status_name())));
        for (const auto& column : figure_columns)
            cells.push_back(row.kernel != nullptr ? csv_number(row.kernel->resources.*column.field) : "");
        cells.push_back(row.kernel != nullptr ? csv_number(row.kernel->occupancy) : "");
        std::ranges::copy(csv_time(row.time()), std::back_inserter(cells));
        cells.push_back(csv_text(std::string(trim(row.point->config_flags + ' ' + row.point->flags))));
        cells.push_back(csv_text(remark_text(row)));
        std::ranges::copy(csv_trace(row.kernel), std::back_inserter(cells));
        text += join(cells, ",") + "\r\n";
    }
    // Without a byte order mark, Excel reads the file in the system's own encoding.
    const bool is_ascii = std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    return is_ascii ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace warpbench
