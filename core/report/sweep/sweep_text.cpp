#include "report/sweep_text.hpp"

#include "model/figures.hpp"
#include "project/results_file.hpp"
#include "project/stored_profiles.hpp"
#include "report/sweep_notes.hpp"
#include "report/text_table.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace warpbench {
namespace {

using Cells = std::vector<std::string>;

/// Only what starts with a letter is safe, and not even TRUE or SEP2. An apostrophe makes the rest text.
std::string csv_text(const std::string& text) {
    const std::string lower = to_lower(text);
    constexpr std::array risky{"true", "false", "jan", "feb", "mar", "apr", "may",
                               "jun",  "jul",   "aug", "sep", "oct", "nov", "dec"};
    std::string_view rest = lower;
    const auto word = consume_while(rest, is_letter);
    const bool is_plain =
        text.empty() ||
        (!word.empty() && (std::ranges::count(risky, word) == 0 || std::ranges::any_of(rest, is_letter)));
    return fmt::format("\"{}{}\"", is_plain ? "" : "'", replace_all(printable(text), "\"", "\"\""));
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

Cells csv_time(const SweptTime* time) {
    if (time == nullptr) return Cells(11);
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

}  // namespace

std::string sweep_text(const SweepResults& results) {
    const SweepTable table(results);
    std::vector<Cells> lines(1);
    std::vector<const SweepRow*> rows;
    std::vector<SweepFigure> figures{SweepFigure::registers, SweepFigure::spills, SweepFigure::occupancy,
                                     SweepFigure::instructions};
    if (table.has_times) figures.insert(figures.end(), {SweepFigure::time, SweepFigure::bandwidth});
    Cells common;
    std::vector<std::string> keys;
    for (const SweepAxis& each : table.axes) {
        if (each.values.size() > 1) keys.push_back(each.key);
    }
    for (const auto& [key, value] : table.rows.empty() ? Coordinates() : table.rows.front().at) {
        if (std::ranges::count(keys, key) == 0 && !value.empty()) common.push_back(axis::label(key, value));
    }
    std::ranges::transform(keys, std::back_inserter(lines[0]), axis::title);
    for (const SweepFigure figure : figures) lines[0].emplace_back(name_of(figure).title);
    for (const SweepRow& row : table.rows) {
        Cells& line = lines.emplace_back();
        for (const auto& key : keys)
            line.push_back(key == axis::flags ? axis::label(key, row.value(key)) : row.value(key));
        for (const SweepFigure figure : figures)
            line.push_back(figure_of(row, figure) ? figure_text(row, figure) : "-");
        rows.push_back(&row);
    }
    std::string text = on_one_line(fmt::format("{}: {}", results.source, join(common, ", "))) + "\n\n";
    const std::string laid_out = text_table(lines, keys.size());
    for (std::size_t i = 0; const auto line : split_lines(laid_out)) {
        const std::string remark = i++ > 0 ? on_one_line(remark_text(*rows.at(i - 2))) : "";
        text += fmt::format("{}{}{}\n", line, remark.empty() ? "" : "  ", remark);
    }
    auto notes = sweep_notes(rows, table.has_times);
    if (std::ranges::any_of(
            rows, [](const SweepRow* row) { return row->kernel != nullptr && row->kernel->block_is_assumed; }))
        notes.emplace_back("With no launch or --block, the occupancy is for blocks of 256 threads.");
    if (!results.is_complete)
        notes.emplace_back("The sweep was interrupted, and has only the points that were finished.");
    for (const auto& note : notes)
        text += (&note == notes.data() ? "\n" : "") + hanging("note: ", on_one_line(note), 110);
    return text;
}

std::string sweep_csv(const SweepResults& results) {
    const SweepTable table(results);
    Cells keys{axis::kernel, axis::toolkit, axis::target};
    for (const SweepRow& row : table.rows) {
        for (const auto& entry : row.at) {
            if (std::ranges::count(keys, entry.first) == 0) keys.push_back(entry.first);
        }
    }
    Cells titles;
    for (const auto& key : keys)
        titles.push_back(is_shell_safe(key) && is_letter(key.front()) && !contains(key, ",") ? key : csv_text(key));
    titles.emplace_back("status");
    for (const auto& column : figure_columns) titles.emplace_back(column.key);
    std::string text = join(titles, ",") +
                       ",occupancy,median_us,q1_us,q3_us,gb_per_s,gflop_per_s,cache,loaded_as,executed_arch,executed_"
                       "registers,launch,date,build_flags,remark\r\n";
    for (const SweepRow& row : table.rows) {
        Cells cells;
        for (const auto& key : keys) cells.push_back(csv_coordinate(key, row.value(key)));
        cells.push_back(csv_text(row.point->status));
        for (const auto& column : figure_columns)
            cells.push_back(row.kernel != nullptr ? csv_number(row.kernel->resources.*column.field) : "");
        cells.push_back(row.kernel != nullptr ? csv_number(row.kernel->occupancy) : "");
        std::ranges::copy(csv_time(row.time()), std::back_inserter(cells));
        cells.push_back(csv_text(std::string(trim(row.point->config_flags + ' ' + row.point->flags))));
        cells.push_back(csv_text(remark_text(row)));
        text += join(cells, ",") + "\r\n";
    }
    // Without a byte order mark, Excel reads it in the system's own encoding.
    return std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; })
               ? "\xEF\xBB\xBF" + text
               : text;
}

Result<> save_results(const fs::path& path, const SweepResults& results, Durability durability) {
    if (to_lower(path.extension().string()) == ".csv") return write_file(path, sweep_csv(results), durability);
    // The sweep replaces the file's sweep, and not its profiles.
    const std::string old = read_file(path).value_or("");
    const auto profiles = contains(old, "\"profiles\"") ? parse_profiles(old, path) : std::vector<Profile>{};
    if (!profiles || profiles->empty()) return write_file(path, results_json(results), durability);
    WB_TRY(text, with_profiles(results_json(results), path, results.source, *profiles));
    return write_file(path, text, durability);
}

}  // namespace warpbench
