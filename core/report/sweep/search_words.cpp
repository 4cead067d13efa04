#include "report/sweep/search_words.hpp"

#include "model/units.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"
#include "tune/contenders.hpp"

#include <algorithm>
#include <utility>

namespace warpbench {
namespace {

double median_us_of(const SweepPoint& point) {
    return point.time.value().summary.median;
}

/// Says what became of a point, in words that can follow a count.
std::string fate_of(const SweepPoint& point, const SweepPoint* start) {
    if (point.time) {
        if (!point.time->unchecked.empty()) return "could not be checked";
        if (start != nullptr && !can_win(point, *start)) return "gave wrong results";
        if (!point.time->same_as.empty()) return "had the same code as another point";
        return point.time->stopped_early ? "stopped early as clearly slower" : "timed in full";
    }
    if (point.status == PointStatus::does_not_fit) return "did not fit";
    if (point.status == PointStatus::hazard) return "had a hazard";
    if (point.failed_with(ErrorKind::compile_error)) return "did not compile";
    if (point.failed_with(ErrorKind::wrong_output)) return "gave wrong results";
    return point.failed_with(ErrorKind::kernel_fault) ? "faulted" : "failed for another reason";
}

std::string points_count(std::uint64_t count) {
    return format_grouped(static_cast<std::int64_t>(count));
}

}  // namespace

std::string slowdown_text(double ratio) {
    return ratio < 1.5 ? fmt::format("+{:.1f}%", 100 * (ratio - 1)) : fmt::format("{:.2f}\u00D7", ratio);
}

std::string search_headline(const SweepResults& results) {
    const std::optional<Rematch>& rematch = results.search.value().rematch;
    if (rematch && rematch->is_won()) {
        return fmt::format("The winner is {} faster than the start: {} against {}",
                           replace_all(slowdown_text(1 / rematch->ratio), "+", ""), format_time(rematch->challenger_us),
                           format_time(rematch->start_us));
    }
    const SweepPoint* start = start_point(results);
    if (start == nullptr) return "The search has no starting point";
    if (results.is_complete)
        return fmt::format("Nothing faster was found: the start takes {}", format_time(median_us_of(*start)));
    const std::vector<const SweepPoint*> points = contenders(results);
    return fmt::format("Best so far, not yet confirmed: {} against the start's {}",
                       format_time(median_us_of(points.empty() ? *start : *points.front())),
                       format_time(median_us_of(*start)));
}

std::string search_proof_text(const SweepResults& results) {
    const std::optional<Rematch>& rematch = results.search.value().rematch;
    if (!rematch) return "";
    std::string ratio = fmt::format("{:.3f} of the start's time", rematch->ratio);
    if (rematch->least_ratio && rematch->most_ratio)
        ratio += fmt::format(" (99% interval: {:.3f} to {:.3f})", *rematch->least_ratio, *rematch->most_ratio);
    if (rematch->is_won())
        return fmt::format(
            "Its outputs match the start's with two random seeds. Timed again beside the start, it took {}.", ratio);
    return fmt::format("The fastest point was timed again beside the start and took {}, so the verdict is {}.", ratio,
                       rematch->verdict);
}

std::string changes_from_start(const SweepPoint& point, const SweepResults& results) {
    const Coordinates& start = results.search.value().start;
    std::vector<std::string> changes;
    for (const SweepAxis& each : results.spec.axes) {
        if (!point.at.contains(each.key)) continue;
        const std::string& value = point.at.at(each.key);
        const auto before = start.find(each.key);
        if (before != start.end() && before->second == value) continue;
        const bool is_named = before != start.end() && contains(each.key, ".");
        changes.push_back(is_named ? fmt::format("{} {} to {}", axis::title(each.key), before->second, value)
                                   : axis::label(each.key, value));
    }
    return join(changes, ", ");
}

std::string search_tally(const SweepResults& results) {
    const Search& search = results.search.value();
    const SweepPoint* start = start_point(results);
    std::map<std::string, std::size_t> counts;
    for (const SweepPoint& point : results.points) ++counts[fate_of(point, start)];
    std::vector<std::pair<std::string, std::size_t>> commonest(counts.begin(), counts.end());
    std::ranges::stable_sort(commonest, std::greater{}, [](const auto& entry) { return entry.second; });

    std::vector<std::string> parts;
    parts.reserve(commonest.size());
    for (const auto& [fate, count] : commonest) parts.push_back(fmt::format("{} {}", points_count(count), fate));
    const auto is_on_the_axis = [&search](const SweepAxis& each) {
        return search.start.contains(each.key) && std::ranges::count(each.values, search.start.at(each.key)) > 0;
    };
    const bool start_is_a_point =
        results.points.size() <= search.space_size && std::ranges::all_of(results.spec.axes, is_on_the_axis);
    const std::size_t tried_in_space = start_is_a_point ? results.points.size() : results.points.size() - 1;
    const std::string resumed = search.resumed_points > 0
                                    ? fmt::format(", {} of them in an earlier run", points_count(search.resumed_points))
                                    : "";
    return fmt::format("Tried {}{} of {} points in {:.0f} s{}: {}.", start_is_a_point ? "" : "the start and ",
                       points_count(tried_in_space), points_count(search.space_size), search.seconds, resumed,
                       join(parts, ", "));
}

std::vector<std::string> search_notes(const SweepResults& results, const SweepTable& table) {
    std::vector<std::string> notes = results.search.value().notes;
    if (std::string note = untraced_note(table.all_rows()); !note.empty()) notes.push_back(std::move(note));
    return notes;
}

std::vector<Adoption> what_to_write(const SweepPoint& point, const SweepSpec& spec) {
    std::vector<Adoption> lines;
    if (!point.instance.empty()) {
        lines.push_back({"Instance", point.instance});
    } else if (!point.kernels.empty()) {
        lines.push_back({"Kernel", point.kernels.front().short_name});
    }
    auto flags = split_shell_words(point.flags).value_or(std::vector<std::string>{});
    for (const auto& [key, value] : point.at) {
        const SweepAxis* swept = spec.find(key);
        if ((key == axis::toolkit || key == axis::target) && swept != nullptr && swept->values.size() > 1)
            lines.push_back({axis::title(key), axis::label(key, value)});
        if (!key.starts_with(axis::define)) continue;
        lines.push_back({"Macro", fmt::format("#define {} {}", axis::title(key), value)});
        std::erase(flags, "-D" + axis::label(key, value));
    }
    if (!flags.empty()) lines.push_back({"Flags", join_shell_words(flags)});
    if (point.time) lines.push_back({"Launch", point.time->shape});
    return lines;
}

std::string Influence::ratios_text() const {
    std::vector<std::string> parts;
    for (const auto& [value, ratio] : ratios) {
        const std::string label = key == axis::flags ? axis::label(key, value) : value;
        parts.push_back(parts.empty() ? label : fmt::format("{} ({})", label, slowdown_text(ratio)));
    }
    return join(parts, ", ");
}

std::vector<Influence> influences_on_time(const SweepResults& results) {
    const std::vector<const SweepPoint*> points = contenders(results);
    std::vector<Influence> influences;
    for (const SweepAxis& each : results.spec.axes) {
        Influence influence{each.key};
        for (const SweepPoint* point : points) {
            const auto value = point->at.find(each.key);
            if (value == point->at.end()) continue;
            const auto is_listed = [&value](const auto& entry) { return entry.first == value->second; };
            if (std::ranges::any_of(influence.ratios, is_listed)) continue;
            influence.ratios.emplace_back(value->second,
                                          median_us_of(*point) / std::max(median_us_of(*points.front()), 1e-3));
        }
        if (influence.ratios.size() > 1) influences.push_back(std::move(influence));
    }
    std::ranges::stable_sort(influences, std::greater{}, &Influence::spread);
    return influences;
}

}  // namespace warpbench
