#include "report/sweep/sweep_plot.hpp"

#include "report/sweep/sweep_notes.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// Returns the values along the x axis. An axis that was not swept has the one value that all rows share.
std::vector<std::string> values_along(const SweepTable& table, const std::string& key) {
    if (const SweepAxis* swept = table.find(key)) return swept->values;
    return {table.rows.empty() ? std::string() : table.rows.front().value(key)};
}

bool has_fixed_values(const SweepRow& row, std::span<const SweepAxis* const> fixed, const PlotChoice& choice) {
    return std::ranges::all_of(fixed, [&](const SweepAxis* each) {
        const auto given = choice.fixed.find(each->key);
        if (given == choice.fixed.end()) return row.value(each->key) == each->values.front();
        return given->second == fastest_value || row.value(each->key) == given->second;
    });
}

}  // namespace

std::vector<const SweepRow*> SweepPlot::rows() const {
    std::vector<const SweepRow*> all;
    for (const Series& each : series)
        std::ranges::copy_if(each.rows, std::back_inserter(all), [](const SweepRow* row) { return row != nullptr; });
    return all;
}

std::vector<const SweepAxis*> axes_to_fix(const SweepTable& table, const PlotChoice& choice) {
    std::vector<const SweepAxis*> axes;
    for (const SweepAxis& each : table.axes) {
        const bool is_shown = choice.series.empty() || each.key == choice.x || each.key == choice.series;
        if (!is_shown && each.key != axis::gpu && each.key != version_key) axes.push_back(&each);
    }
    return axes;
}

SweepPlot make_plot(const SweepTable& table, const PlotChoice& choice) {
    const std::string x = choice.x.empty() ? axis::target : choice.x;
    SweepPlot plot{choice.figure, axis::title(x)};
    const auto values = values_along(table, x);
    for (const auto& value : values)
        plot.groups.push_back(x == axis::toolkit || x == axis::flags ? axis::label(x, value) : value);
    const auto fixed = axes_to_fix(table, choice);
    // If there is only one GPU, the caption names it, so the names of the series need not.
    const bool has_one_gpu = table.find(axis::gpu) != nullptr && table.find(axis::gpu)->values.size() == 1;
    const bool takes_the_fastest =
        std::ranges::any_of(choice.fixed, [](const auto& entry) { return entry.second == fastest_value; });
    for (const SweepRow& row : table.rows) {
        const auto group = static_cast<std::size_t>(std::ranges::find(values, row.value(x)) - values.begin());
        if (group == values.size() || !has_fixed_values(row, fixed, choice)) continue;
        std::vector<std::string> parts;
        for (const SweepAxis& each : table.axes) {
            const bool splits = each.key != x && std::ranges::count(fixed, &each) == 0 &&
                                (each.key != axis::gpu || name_of(choice.figure).is_measured);
            if (splits && row.at.contains(each.key)) parts.push_back(axis::label(each.key, row.value(each.key)));
        }
        if (parts.size() > 1 && has_one_gpu) std::erase(parts, row.value(axis::gpu));
        const std::string name = join(parts, ", ");
        auto series = std::ranges::find(plot.series, name, &SweepPlot::Series::name);
        if (series == plot.series.end())
            series = plot.series.insert(series, {name, std::vector<const SweepRow*>(values.size())});
        // Of several rows for one bar, the fastest is shown, or else the first that has the figure.
        const SweepRow* shown = series->rows[group];
        const bool is_faster = takes_the_fastest && fastest(std::array{shown, &row}) == &row;
        if (shown == nullptr || !figure_of(*shown, choice.figure) || is_faster) series->rows[group] = &row;
    }
    return plot;
}

const SweepRow* fastest(std::span<const SweepRow* const> rows) {
    const SweepRow* best = nullptr;
    for (const SweepRow* row : rows) {
        if (row == nullptr || row->time() == nullptr || row->time()->is_in_doubt()) continue;
        if (row->kernel != nullptr && row->kernel->has_a_hazard()) continue;
        if (best != nullptr && differ_only_by_chance(*row, *best)) continue;
        if (best == nullptr || row->time()->summary.median < best->time()->summary.median) best = row;
    }
    return best;
}

}  // namespace warpbench
