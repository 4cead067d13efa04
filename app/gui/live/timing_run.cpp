#include "live/timing_run.hpp"

namespace warpbench::gui {

bool TimingRun::operator==(const TimingRun& other) const {
    if (plan != other.plan || gpu != other.gpu) return false;
    // Two kernels are timed with both states of the cache, so the choice of one does not matter to them.
    return plan.second ? baselineSide == other.baselineSide : cache == other.cache;
}

Result<TimingOutcome> carryOut(const TimingRun& run, const OutputPlace& outputs, RunnerClient& runner,
                               const std::function<void(TimingOutcome)>& onEarly, const std::stop_token& stop) {
    TimingOutcome outcome;
    TimingOptions options{.caches = {run.cache}, .read_back = !outputs.folder.empty()};
    std::vector sides{run.plan.first};
    if (run.plan.second) {
        const bool baselineIsA = run.baselineSide == Side::a;
        std::vector both = sides;
        both.insert(baselineIsA ? both.begin() : both.end(), *run.plan.second);
        const auto fits = prepare_timing(runner, both, options, stop);
        if (fits) {
            sides = both;
            outcome.liveSide = baselineIsA ? 1 : 0;
            options.caches.push_back(run.cache == CacheState::cold ? CacheState::warm : CacheState::cold);
        } else if (fits.error().kind == ErrorKind::bad_input) {
            outcome.whyAlone = fits.error().message;
        } else {
            return fail(fits.error());
        }
    }

    options.on_early = [&](Timing early) { onEarly({std::move(early), outcome.liveSide, outcome.whyAlone}); };
    WB_TRY(timing, run_timing(runner, sides, options, stop));
    if (options.read_back) {
        for (std::size_t side = 0; side < sides.size(); ++side) {
            WB_TRY(paths, save_outputs(timing, side, outputs.folder, outputs.launches));
            outcome.written.insert(outcome.written.end(), paths.begin(), paths.end());
        }
    }
    timing.saved.clear();
    outcome.timing = std::move(timing);
    return outcome;
}

}  // namespace warpbench::gui
