#include "report/comparison/traffic_words.hpp"

#include "compare/traffic_changes.hpp"
#include "report/trace/trace_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::string traffic_cell(const TracedKernel* traced, const ComparedTraffic& kind) {
    if (traced == nullptr) return "-";
    const TracedTraffic traffic = traffic_of(*traced, kind);
    if (!traffic.is_known) return "unknown";
    if (traffic.is_absent) return "0";
    if (!traffic.total) return traffic.waste ? fmt::format("{:.3g}x ideal", *traffic.waste) : "some";
    if (!traffic.ideal) return format_count(*traffic.total);
    return fmt::format("{} (ideal {})", format_count(*traffic.total), format_count(*traffic.ideal));
}

std::string traffic_difference(const KernelPair& pair, const ComparedTraffic& kind) {
    if (!has_comparable_totals(pair)) return "";
    const auto a = traffic_of(*pair.traced_a, kind).total;
    const auto b = traffic_of(*pair.traced_b, kind).total;
    if (!a || !b || a == b) return "";
    return *b > *a ? '+' + format_count(*b - *a) : '-' + format_count(*a - *b);
}

std::vector<std::string> remarks_on_trace(const KernelPair& pair, Side side, const Comparison& comparison) {
    const auto& traces = comparison.of(side).traces;
    const auto found = traces.find(pair.of(side).kernel.stable_name);
    if (found == traces.end()) return {};
    if (!found->second) return {not_traced_text(found->second)};

    const TracedKernel& traced = **found->second;
    std::vector remarks{fmt::format("{}; {}", traced_launch_text(traced), traced_extent_text(traced.trace))};
    if (const auto open = not_traced_text(found->second); !open.empty()) remarks.front() += ". " + open;
    for (const Finding& finding : traced.findings) {
        if (pair.traced_a && pair.traced_b && is_traced_on_one_side(finding, side, pair)) continue;
        const std::string line = finding.place.line == 0 ? "" : fmt::format(" (line {})", finding.place.line);
        remarks.push_back(fmt::format("{}{} [{}]", finding.message, line, to_string(finding.id)));
    }
    return remarks;
}

}  // namespace

std::vector<FigureRow> traffic_rows(const KernelPair& pair) {
    const std::array sides{pair.trace_of(Side::a), pair.trace_of(Side::b)};
    const bool is_scaled = std::ranges::any_of(sides, [](const TracedKernel* traced) {
        return traced != nullptr && traced->has_stated_size() && traced->trace.is_scaled();
    });
    std::vector<FigureRow> rows;
    for (const ComparedTraffic& kind : compared_traffic) {
        const auto has_none = [&kind](const TracedKernel* traced) {
            return traced == nullptr || traffic_of(*traced, kind).is_absent;
        };
        if (std::ranges::all_of(sides, has_none)) continue;
        rows.push_back({fmt::format("{} ({})", kind.title, is_scaled ? "traced, scaled" : "traced"),
                        traffic_cell(sides[0], kind), traffic_cell(sides[1], kind), traffic_difference(pair, kind)});
    }
    return rows;
}

std::vector<std::string> traced_remarks(const KernelPair& pair, const Comparison& comparison) {
    const std::vector<std::string> of_a = remarks_on_trace(pair, Side::a, comparison);
    const std::vector<std::string> of_b = remarks_on_trace(pair, Side::b, comparison);
    std::vector<std::string> remarks;
    remarks.reserve(of_a.size() + of_b.size());
    for (const auto& remark : of_a)
        remarks.push_back((std::ranges::count(of_b, remark) > 0 ? "Both: " : "A: ") + remark);
    for (const auto& remark : of_b) {
        if (std::ranges::count(of_a, remark) == 0) remarks.push_back("B: " + remark);
    }
    return remarks;
}

}  // namespace warpbench
