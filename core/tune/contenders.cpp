#include "tune/contenders.hpp"

#include <algorithm>
#include <utility>

namespace warpbench {

bool can_win(const SweepPoint& point, const SweepPoint& start) {
    if (!point.is_ok() || !point.time || !start.time) return false;
    // A kernel may leave part of an output unwritten on purpose. It is a fault only to leave more than the start does.
    const SweptTime& time = *point.time;
    return time.differs_from.empty() && time.unchecked.empty() && time.unwritten <= start.time->unwritten;
}

bool is_ruled_out(const SweepPoint& point) {
    return point.failed_with(ErrorKind::compile_error) || point.status == PointStatus::does_not_fit;
}

const SweepPoint* start_point(const SweepResults& results) {
    const SweepPoint* start = results.search ? results.find(results.search->start) : nullptr;
    return start != nullptr && start->time ? start : nullptr;
}

std::vector<const SweepPoint*> contenders(const SweepResults& results) {
    const SweepPoint* start = start_point(results);
    std::vector<const SweepPoint*> points;
    for (const SweepPoint& point : results.points) {
        if (start != nullptr && can_win(point, *start)) points.push_back(&point);
    }
    std::ranges::stable_sort(points, {}, [start](const SweepPoint* point) {
        return std::pair(point->time.value().summary.median, point != start);
    });
    return points;
}

const SweepPoint* winner_of(const SweepResults& results) {
    if (!results.search || !results.search->rematch || !results.search->rematch->is_won()) return nullptr;
    return results.find(results.search->rematch->challenger);
}

}  // namespace warpbench
