#include "report/sweep/search_text.hpp"

#include "report/first_few.hpp"
#include "report/sweep/search_words.hpp"
#include "report/sweep/sweep_text.hpp"
#include "report/text_table.hpp"
#include "support/text.hpp"
#include "tune/contenders.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::size_t most_listed_points = 5;

std::string search_paragraph(const std::string& text) {
    return text.empty() ? "" : hanging_paragraph("", on_one_line(text), usual_text_width);
}

std::string winner_text(const SweepPoint& winner, const SweepResults& results) {
    std::string text = search_paragraph(fmt::format("It changes {}.", changes_from_start(winner, results)));
    text += "\nTo use it, write:\n";
    for (const auto& [what, line] : what_to_write(winner, results.spec))
        text += fmt::format("  {:<9} {}\n", what, on_one_line(line));
    return text;
}

std::string fastest_points_text(const SweepTable& table, const SweepResults& results) {
    const std::vector<const SweepPoint*> points = contenders(results);
    std::vector<const SweepRow*> rows;
    for (const SweepPoint* point : first_few(points, most_listed_points)) {
        const auto row = std::ranges::find(table.rows, point, &SweepRow::point);
        if (row != table.rows.end()) rows.push_back(&*row);
    }
    if (rows.size() < 2) return "";
    std::vector figures{SweepFigure::registers, SweepFigure::spills, SweepFigure::shared, SweepFigure::occupancy,
                        SweepFigure::time};
    for (const SweepFigure rate : {SweepFigure::bandwidth, SweepFigure::arithmetic}) {
        if (figure_of(*rows.front(), rate)) figures.push_back(rate);
    }
    return "\nThe fastest in the search:\n" + sweep_rows_text(rows, table.varying_keys(), figures);
}

std::string influences_text(const SweepResults& results) {
    TextRows rows;
    for (const Influence& each : influences_on_time(results))
        rows.push_back({"  " + axis::title(each.key), each.ratios_text()});
    if (rows.empty()) return "";
    return "\nWhat mattered (each value's best time, compared with the fastest point):\n" +
           text_table(std::move(rows), 2);
}

/// Points that failed in one way, which are listed once.
struct LikeFailures {
    const SweepRow* first;
    std::size_t count = 0;
};

std::string like_failures_text(std::string_view heading, const std::vector<LikeFailures>& groups,
                               const SweepTable& table) {
    if (groups.empty()) return "";
    std::string text = fmt::format("\n{}:\n", heading);
    for (const auto& [first, count] : first_few(groups, most_listed_points)) {
        std::vector<std::string> labels;
        for (const std::string& key : table.varying_keys()) labels.push_back(axis::label(key, first->value(key)));
        const std::string others = count > 1 ? fmt::format(" (and {} more)", count - 1) : "";
        const std::string line = fmt::format("{}{}: {}", join(labels, ", "), others, remark_text(*first));
        text += hanging_paragraph("  - ", on_one_line(line), usual_text_width);
    }
    if (groups.size() > most_listed_points) text += "  and others, which `tune --all` and `results` list\n";
    return text;
}

std::string failures_text(const SweepTable& table, const SweepResults& results) {
    const SweepPoint* start = start_point(results);
    std::vector<LikeFailures> faulty;
    std::vector<LikeFailures> ruled_out;
    for (const SweepRow& row : table.rows) {
        const SweepPoint& point = *row.point;
        if (start == nullptr || can_win(point, *start)) continue;
        // The reasons for one fault differ from point to point in their numbers. So only their first words are
        // compared, which give the file and line of a compile error or a hazard.
        const auto is_like_it = [&point](const LikeFailures& group) {
            const SweepPoint& other = *group.first->point;
            return other.status_name() == point.status_name() &&
                   before(other.reason, " ") == before(point.reason, " ") &&
                   doubt_mark(*group.first) == doubt_mark({&point});
        };
        std::vector<LikeFailures>& groups = is_ruled_out(point) ? ruled_out : faulty;
        auto group = std::ranges::find_if(groups, is_like_it);
        if (group == groups.end()) group = groups.insert(group, {&row});
        ++group->count;
    }
    return like_failures_text("Gave wrong results or failed, and so cannot win", faulty, table) +
           like_failures_text("Ruled out", ruled_out, table);
}

}  // namespace

std::string search_text(const SweepResults& results) {
    const SweepTable table(results);
    std::string text = on_one_line(fmt::format("{}: {}", results.source, table.common_label())) + "\n\n";
    text += search_paragraph(search_headline(results) + '.');
    text += search_paragraph(search_proof_text(results));
    if (const SweepPoint* winner = winner_of(results)) text += winner_text(*winner, results);
    text += fastest_points_text(table, results);
    text += influences_text(results);
    text += failures_text(table, results);
    text += '\n' + search_paragraph(search_tally(results));
    for (const std::string& note : search_notes(results, table))
        text += hanging_paragraph("note: ", on_one_line(note), usual_text_width);
    return text;
}

}  // namespace warpbench
