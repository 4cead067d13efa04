#include "check/traced_limits.hpp"

#include "check/limits.hpp"
#include "check/traced_figures.hpp"
#include "launch/launch_choice.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Puts the lines that waste most first.
std::vector<QuotedLine> lines_that_waste(const TracedKernel& traced, const WasteCounters& kind) {
    const auto excess = [&kind](const Heat::Line* line) {
        return line->counters.*kind.used - std::min(line->counters.*kind.used, line->counters.*kind.ideal);
    };
    std::vector<const Heat::Line*> wasteful;
    for (const Heat::Line& line : traced.heat.lines()) {
        if (excess(&line) > 0 && line.place.line != 0) wasteful.push_back(&line);
    }
    std::ranges::stable_sort(wasteful, std::greater{}, excess);
    std::vector<QuotedLine> lines;
    lines.reserve(wasteful.size());
    for (const Heat::Line* line : wasteful) lines.push_back({line->place});
    return lines;
}

std::vector<QuotedLine> lines_of_evidence(std::span<const Finding> findings) {
    std::vector<QuotedLine> lines;
    for (const Finding& finding : findings) {
        for (const Evidence& item : finding.evidence) {
            if (item.place.line != 0 && std::ranges::count(lines, item.place, &QuotedLine::place) == 0)
                lines.push_back({item.place});
        }
    }
    return lines;
}

void explain_traced_breach(Breach& breach, const TracedKernel& traced) {
    const auto findings = std::back_inserter(breach.findings);
    if (breach.figure == GuardedFigure::hazards) {
        std::ranges::copy_if(traced.findings, findings, &Finding::is_hazard);
        breach.lines_are = "The accesses are";
        breach.lines = lines_of_evidence(breach.findings);
        return;
    }
    const WasteCounters kind = counters_behind(breach.figure);
    std::ranges::copy_if(traced.findings, findings, [&kind](const Finding& each) { return each.id == kind.finding; });
    breach.lines_are = breach.figure == GuardedFigure::sector_waste ? "Sectors are wasted" : "Banks conflict";
    breach.lines = lines_that_waste(traced, kind);
}

}  // namespace

TracedLimits::TracedLimits(const Inspection& inspection, std::span<const Budget> budgets, const StatedLaunches& stated)
    : inspection_(inspection), budgets_(budgets), stated_(stated) {}

std::vector<TracedLimits::NamedTrace> TracedLimits::traces_of(const Function& kernel, const std::stop_token& stop) {
    KernelTracer& tracer = tracer_ ? *tracer_ : tracer_.emplace(inspection_);
    const auto trace_with = [&](const std::optional<LaunchSpec>& launch) {
        return stated_.parameters.and_then([&](const Parameters& names) {
            return tracer.trace(kernel, launch, names, stated_.blocks, TraceDepth::thorough, stop);
        });
    };
    std::vector<NamedTrace> traces;
    for (const LaunchSpec& launch : launches_of(stated_.launches, kernel)) {
        if (!launch.is_guess) traces.push_back({launch.name, trace_with(launch)});
    }
    if (traces.empty()) traces.push_back({"", trace_with(std::nullopt)});
    return traces;
}

void TracedLimits::hold(const Function& kernel, CheckedKernel& checked, std::vector<Unchecked>& unchecked,
                        const std::stop_token& stop) {
    std::vector<NamedTrace> traces;
    for (const GuardedFigure figure : traced_figures) {
        const Budget* budget = budget_for(figure, kernel, checked.target, budgets_);
        if (budget == nullptr) continue;
        if (traces.empty()) traces = traces_of(kernel, stop);
        const double limit = budget->limits.at(figure);
        std::vector<std::string> doubts;
        for (const auto& [launch, trace] : traces) {
            const FigureInTrace found = figure_in_trace(figure, trace, *inspection_.ptx);
            const std::string named = traces.size() > 1 ? launch : "";
            const bool is_broken = found.at_least > limit;
            if (!is_broken && !found.doubt.empty()) {
                checked.traced.push_back({figure, launch});
                doubts.push_back(named.empty() ? found.doubt
                                               : fmt::format("with the launch '{}', {}", named, found.doubt));
                continue;
            }
            ++checked.limits;
            checked.traced.push_back({figure, launch, found.at_least, found.is_scaled});
            if (!is_broken) continue;
            Breach breach{figure, found.at_least, limit, budget->name, named};
            breach.is_scaled = found.is_scaled;
            explain_traced_breach(breach, **trace);
            checked.breaches.push_back(std::move(breach));
        }
        if (doubts.empty()) continue;
        const auto message = fmt::format("the budget for {} cannot be checked for {}: {}", to_string(figure),
                                         checked.name, join(doubts, "; "));
        unchecked.push_back({Unchecked::Kind::figure, checked.target.name(), message, kernel.stable_name, figure});
    }
}

}  // namespace warpbench
