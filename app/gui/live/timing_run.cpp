#include "document/timing_plan.hpp"

namespace warpbench::gui {
namespace {

bool same(const Entrant& a, const Entrant& b) {
    return a.spec == b.spec && a.parameters == b.parameters &&
           (a.build == b.build || a.build->has_the_code_of(*b.build));
}

}  // namespace

bool Rival::operator==(const Rival& other) const {
    return isSideA == other.isSideA && kernel.name == other.kernel.name &&
           (build == other.build || build->has_the_code_of(*other.build));
}

bool TimingPlan::operator==(const TimingPlan& other) const {
    if (baseline.has_value() != other.baseline.has_value() || gpu != other.gpu || !same(live, other.live)) return false;
    return baseline ? same(*baseline, *other.baseline) && baselineIsSideA == other.baselineIsSideA
                    : cache == other.cache;
}

Result<TimingOutcome> carryOut(const TimingPlan& plan, const OutputPlace& outputs, RunnerClient& runner,
                               const std::function<void(TimingOutcome)>& onEarly, const std::stop_token& stop) {
    TimingOutcome outcome;
    TimingOptions options{.caches = {plan.cache}, .read_back = !outputs.folder.empty()};
    std::vector entrants{plan.live};
    if (plan.baseline) {
        entrants.insert(plan.baselineIsSideA ? entrants.begin() : entrants.end(), *plan.baseline);
        if (const auto fits = prepare_timing(runner, entrants, options, stop); fits) {
            outcome.liveSide = plan.baselineIsSideA ? 1 : 0;
            options.caches.push_back(plan.cache == CacheState::cold ? CacheState::warm : CacheState::cold);
        } else if (fits.error().kind == ErrorKind::bad_input) {
            outcome.whyAlone = fits.error().message;
            entrants = {plan.live};
        } else {
            return fail(fits.error());
        }
    }
    options.on_early = [&](Timing early) { onEarly({std::move(early), outcome.liveSide, outcome.whyAlone}); };
    WB_TRY(timing, run_timing(runner, entrants, options, stop));
    for (std::size_t side = 0; side < entrants.size() && options.read_back; ++side) {
        WB_TRY(paths, save_outputs(timing, side, outputs.folder, outputs.launches));
        std::ranges::copy(paths, std::back_inserter(outcome.written));
    }
    timing.saved.clear();
    outcome.timing = std::move(timing);
    return outcome;
}

}  // namespace warpbench::gui
