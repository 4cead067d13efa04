#include "report/trace/access_figures.hpp"

#include "report/trace/space_counts.hpp"
#include "report/trace/trace_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

const SpaceCounts& counts_in(MemorySpace space) {
    return counts_by_space.at(static_cast<std::size_t>(space));
}

/// A sampled request is shown if the access's total cost is known. If the trace could not count how often the access
/// runs, a wasteful sample is shown too, because it did occur. An efficient sample says nothing of the other requests.
bool sample_can_be_shown(const AccessSample& sample, const Counters& counters) {
    if (counters.knows(counts_in(sample.space).used)) return true;
    return !counters.knows(&Counters::executed) && sample.used > sample.ideal;
}

std::string totals_help(const TracedKernel& traced, const Counters& totals) {
    if (!traced.has_stated_size()) return "There are no totals, because no launch gives the problem size.";
    std::vector<std::string> parts;
    for (const SpaceCounts& counts : counts_by_space) {
        if (counts.has_traffic(totals)) parts.push_back(stated_traffic_text(totals, counts));
    }
    return fmt::format("In all: {}.", join(parts, ", "));
}

/// The result is empty where there is no traffic, or it is unknown.
std::string multiple_of_ideal(const Counters& total, const SpaceCounts& counts) {
    if (!total.knows(counts.used) || total.*counts.used == 0) return {};
    return fmt::format("{:g}\u00D7", std::round(10 * share_of(total.*counts.used, total.*counts.ideal)) / 10);
}

std::string traffic_change(const TracedKernel& traced, const TracedKernel& before, const SpaceCounts& counts) {
    const auto now = traced.heat.total().known(counts.used);
    const auto old = before.heat.total().known(counts.used);
    if (!now || !old || traced.has_stated_size() != before.has_stated_size()) return {};
    if (*old == 0) return *now == 0 ? "" : "was 0";
    if (traced.has_stated_size()) {
        const double percent = 100 * (share_of(*now, *old) - 1);
        if (std::abs(percent) < 0.05) return {};
        return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 10 ? 1 : 0);
    }
    const std::string multiple = multiple_of_ideal(before.heat.total(), counts);
    return multiple == multiple_of_ideal(traced.heat.total(), counts) ? "" : "was " + multiple;
}

}  // namespace

double TracedAccess::waste() const {
    return used && *used > ideal ? share_of(*used - ideal, *used) : 0;
}

std::optional<TracedAccess> traced_access(const TracedKernel& traced, const Heat::Spot& spot) {
    const Counters& counters = spot.counters;
    const auto counts =
        std::ranges::find_if(counts_by_space, [&](const SpaceCounts& each) { return each.has_traffic(counters); });
    if (counts == counts_by_space.end()) return std::nullopt;

    TracedAccess access{.spot = &spot, .space = counts->space};
    if (const auto found = traced.trace.samples.find(access.place()); found != traced.trace.samples.end()) {
        const AccessSample& sample = found->second;
        access.space = sample.space;
        if (!sample_can_be_shown(sample, counters)) return access;
        access.sample = &sample;
        access.used = sample.used;
        access.ideal = sample.ideal;
    } else if (counters.knows(counts->used) && counters.known(&Counters::executed).value_or(0) > 0) {
        const auto per_request = [&counters](std::uint64_t count) {
            return (count + counters.executed - 1) / counters.executed;
        };
        access.used = per_request(counters.*counts->used);
        access.ideal = per_request(counters.*counts->ideal);
    }
    return access;
}

bool is_worse_access(const TracedAccess& a, const TracedAccess& b) {
    if (a.waste() != b.waste()) return a.waste() > b.waste();
    if (a.used.has_value() != b.used.has_value()) return !a.used;
    return a.used > b.used;
}

std::map<int, TracedAccess> worst_access_by_line(const TracedKernel& traced, std::string_view file) {
    std::map<int, TracedAccess> worst;
    const Listing& listing = traced.sass->listing;
    const auto index = listing.file_index(file);
    if (!index) return worst;
    for (const Heat::Line& counted : traced.heat.lines()) {
        for (const Heat::Spot* spot : counted.spots) {
            const auto access = traced_access(traced, *spot);
            if (!access) continue;
            const int line = listing.line_in(spot->row(), *index);
            if (line == 0) continue;
            TracedAccess& kept = worst.try_emplace(line, *access).first->second;
            if (is_worse_access(*access, kept)) kept = *access;
        }
    }
    return worst;
}

std::string request_text(const TracedAccess& access) {
    const SpaceCounts& counts = counts_in(access.space);
    if (!access.used) return fmt::format("? {}", counts.many);
    const std::string used = fmt::format("{} {}", *access.used, *access.used == 1 ? counts.one : counts.many);
    return *access.used > access.ideal ? fmt::format("{} / {}", used, access.ideal) : used;
}

std::string traced_access_help(const TracedKernel& traced, const TracedAccess& access, const Counters& totals) {
    const std::string_view name = counts_in(access.space).name;
    std::vector<std::string> lines;
    if (access.sample != nullptr) {
        lines.push_back(fmt::format("In the costliest request, {}.", traced.pattern_at(access.place())));
    } else if (access.used) {
        lines.push_back(fmt::format("A request takes {} {} on average.", *access.used, name));
    } else {
        lines.push_back(fmt::format("The trace could not count the {} here.", name));
        if (!traced.untraced.empty()) lines.push_back(fmt::format("Not traced: {}.", join(traced.untraced, "; ")));
    }
    lines.push_back(totals_help(traced, totals));
    lines.push_back(traced_with_text(traced));
    return join(lines, "\n");
}

std::string traced_with_text(const TracedKernel& traced) {
    return fmt::format("Traced with {}; {}.", traced_launch_text(traced), traced_extent_text(traced.trace));
}

TrafficFigure traffic_figure(const TracedKernel& traced, const TracedKernel* before, MemorySpace space) {
    const SpaceCounts& counts = counts_in(space);
    const Counters& total = traced.heat.total();
    TrafficFigure figure{.value = traced_count_text(total, counts.used)};
    if (before != nullptr) figure.change = traffic_change(traced, *before, counts);
    const std::string multiple = multiple_of_ideal(total, counts);
    if (multiple.empty()) return figure;

    figure.is_wasteful = multiple != "1\u00D7";
    if (!traced.has_stated_size()) {
        figure.value = multiple + " ideal";
    } else if (figure.is_wasteful) {
        figure.waste = multiple + " ideal";
    }
    return figure;
}

}  // namespace warpbench
