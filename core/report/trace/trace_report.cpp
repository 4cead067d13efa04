#include "report/trace/trace_report.hpp"

#include "report/build/folded_report.hpp"
#include "report/text_table.hpp"
#include "report/trace/trace_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

struct CountColumn {
    std::string_view title;
    std::uint64_t Counters::* count;
};

constexpr auto traffic_columns = std::to_array<CountColumn>({
    {"Sectors", &Counters::sectors},
    {"Ideal", &Counters::ideal_sectors},
    {"Passes", &Counters::wavefronts},
    {"Ideal", &Counters::ideal_wavefronts},
    {"Local", &Counters::local_sectors},
});

/// Whether the count is above 0 or unknown.
bool has_count(const Counters& counters, const CountColumn& column) {
    return counters.known(column.count) != 0U;
}

/// A table of counts, with only the columns that the kernel has any of.
class CountTable {
public:
    CountTable(TextRow titles, const Counters& total) : left_columns_(titles.size()), rows_{std::move(titles)} {
        std::ranges::copy_if(traffic_columns, std::back_inserter(columns_),
                             [&](const CountColumn& column) { return has_count(total, column); });
        rows_.front().insert(rows_.front().end(), {"Executed", "Threads"});
        for (const CountColumn& column : columns_) rows_.front().emplace_back(column.title);
    }

    void add(TextRow row, const Counters& counters) {
        row.push_back(traced_count_text(counters, &Counters::executed));
        const bool knows_threads = counters.knows(&Counters::threads) && counters.knows(&Counters::executed);
        row.push_back(knows_threads ? fmt::format("{:.3g}", share_of(counters.threads, counters.executed)) : "?");
        for (const CountColumn& column : columns_)
            row.push_back(has_count(counters, column) ? traced_count_text(counters, column.count) : "");
        rows_.push_back(std::move(row));
    }

    std::string text() const { return rows_.size() > 1 ? '\n' + text_table(rows_, left_columns_) : ""; }

private:
    std::size_t left_columns_;
    TextRows rows_;
    std::vector<CountColumn> columns_;
};

std::string traced_lines_text(const Heat& heat) {
    CountTable table({"  Line"}, heat.total());
    for (const Heat::Line* line : lines_in_order(heat)) {
        const auto is_used = [line](const CountColumn& column) { return has_count(line->counters, column); };
        if (std::ranges::none_of(traffic_columns, is_used)) continue;
        const Place& place = line->place;
        table.add({place.line == 0 ? "  (no line)"
                                   : fmt::format("  {}:{}", fs::path(place.file).filename().string(), place.line)},
                  line->counters);
    }
    return table.text();
}

}  // namespace

std::vector<const Heat::Line*> lines_in_order(const Heat& heat) {
    std::vector<const Heat::Line*> lines;
    lines.reserve(heat.lines().size());
    for (const Heat::Line& line : heat.lines()) lines.push_back(&line);
    std::ranges::sort(lines, {}, [](const Heat::Line* line) { return std::tie(line->place.file, line->place.line); });
    return lines;
}

std::string trace_summary_text(const KernelTrace& trace) {
    std::string text;
    if (trace) {
        const TracedKernel& traced = **trace;
        const std::string extent = traced.has_stated_size() ? ", " + traced_extent_text(traced.trace) : "";
        text = wrap_text(fmt::format("Traced with {}{}: {}", traced_launch_text(traced), extent, traffic_text(traced)),
                         usual_text_width, "");
    }
    if (const std::string open = not_traced_text(trace); !open.empty()) text += wrap_text(open, usual_text_width, "");
    return text;
}

std::string traces_text(std::span<const TraceResult> traces) {
    std::vector<ReportPart> parts;
    for (const auto& [traced, findings] : traces) {
        std::string summary = trace_summary_text(traced);
        if (!traced->has_stated_size()) {
            summary += fmt::format(
                "These counts are for a guessed problem size ({}).\nOnly their ratios to the ideal apply to a real "
                "launch.\n",
                traced_extent_text(traced->trace));
        }
        summary += traced_lines_text(traced->heat);
        parts.push_back({traced->kernel, std::move(summary), findings});
    }
    // `folded_report` starts with an empty line, which is dropped because nothing precedes it here.
    return std::string(after(folded_report(parts), "\n"));
}

std::string traced_sass_text(const TracedKernel& traced) {
    std::string text;
    for (const auto& [section, counters] : traced.trace.code) {
        CountTable table({"Address", "Line", "Instruction"}, traced.heat.total());
        for (const Heat::Spot& spot : traced.heat.spots_in(traced.sass->code_named(section))) {
            if (spot.counters == Counters{}) continue;
            table.add({fmt::format("{:04x}", spot.row().address),
                       spot.place.line == 0 ? "" : std::to_string(spot.place.line), spot.row().text},
                      spot.counters);
        }
        text += fmt::format("\n{}{}", section, table.text());
    }
    return text;
}

}  // namespace warpbench
