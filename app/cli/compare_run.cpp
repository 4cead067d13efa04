#include "compare_run.hpp"

#include "launches_to_run.hpp"
#include "measure/timing_plan.hpp"

#include <array>

namespace warpbench::cli {
namespace {

class PairRunner {
public:
    PairRunner(const CompareCommand& command, const BuiltFile& a, const BuiltFile& b, RunnerClient& runner,
               const Console& console)
        : command_(command),
          a_(a),
          b_(b),
          runner_(runner),
          console_(console),
          options_(command.timing.timing_options(command.source.timeout_s, a.options)) {}

    Result<> run(Comparison& comparison) {
        WB_TRY(planned, plan_all(comparison));
        Result<> outputs_are_right;
        if (command_.runs) {
            for (const PlannedPair& each : planned) {
                WB_CHECK(time(each));
                // The first wrong result decides the exit status, and the other pairs still run.
                if (outputs_are_right) outputs_are_right = require_right_result(*each.pair->timing);
            }
        }
        if (command_.profiles) {
            for (const PlannedPair& each : planned) WB_CHECK(profile(each));
        }
        return outputs_are_right;
    }

    const std::vector<fs::path>& written() const { return written_; }

private:
    struct PlannedPair {
        KernelPair* pair = nullptr;
        std::array<KernelToTime, 2> sides;
    };

    /// Returns a pair's launch. If neither file has one for the kernel, --launch with --kernel borrows the named
    /// launch, and --guess makes one up.
    Result<std::optional<LaunchDraft>> launch_for(const KernelInProject& a, const KernelInProject& b) const {
        const std::string& name = command_.timing.launch;
        if (const auto written = leading_launch(a, b, launch_wish(name, command_.source))) return LaunchDraft{*written};

        if (!name.empty() && !command_.source.kernel.empty()) {
            WB_TRY(named, a.project.launch(name));
            return LaunchDraft{*named};
        }
        if (!name.empty() || !command_.source.guess) return std::nullopt;
        return guess_launch(a_, a.build, a.kernel, a.project, console_);
    }

    /// Every launch is checked before the first one runs.
    Result<std::vector<PlannedPair>> plan_all(Comparison& comparison) const {
        std::vector<PlannedPair> planned;
        std::vector<std::string> left_out;
        for (KernelPair& pair : comparison.pairs) {
            const KernelInProject a{a_.toolkit, comparison.a.inspection.build, pair.a->kernel, a_.project()};
            const KernelInProject b{b_.toolkit, comparison.b.inspection.build, pair.b->kernel, b_.project()};
            WB_TRY(launch, launch_for(a, b));
            if (!launch) {
                left_out.push_back(a.kernel.short_name);
                continue;
            }
            WB_TRY(plan, plan_timing(a, b, *launch, command_.source.parameters));
            std::array sides{plan.first, *plan.second};
            for (KernelToTime& side : sides) command_.timing.apply_to(side);
            WB_CHECK(prepare_timing(runner_, sides, options_, console_.stop()));
            planned.push_back({&pair, std::move(sides)});
        }

        const std::string& name = command_.timing.launch;
        if (planned.empty()) {
            if (!name.empty()) WB_CHECK(a_.project().launch(name));
            const auto* advice = comparison.pairs.empty()
                                     ? "Pair two with --kernel and --b-kernel"
                                     : "`warpbench-cli launch` guesses one, and --guess runs the guess";
            return fail(ErrorKind::bad_input,
                        "there is nothing to time: no kernel that is on both sides has a launch. {}", advice);
        }
        if (!left_out.empty() && name.empty())
            comparison.caveats.push_back(
                fmt::format("these kernels have no launch, so they are not timed: {}", join(left_out, ", ")));
        return planned;
    }

    Result<> time(const PlannedPair& planned) {
        Console::progress("Timing " + planned.pair->a->kernel.short_name);
        WB_TRY(timing, run_timing(runner_, planned.sides, options_, console_.stop()));
        planned.pair->timing = std::move(timing);

        std::vector<LaunchSpec> launches = a_.project().launches;
        launches.insert(launches.end(), b_.project().launches.begin(), b_.project().launches.end());
        for (std::size_t side = 0; side < planned.sides.size(); ++side) {
            WB_TRY(paths, command_.timing.deliver(*planned.pair->timing, side, launches, console_));
            written_.insert(written_.end(), paths.begin(), paths.end());
        }
        return {};
    }

    Result<> profile(const PlannedPair& planned) {
        const auto limit = profile_limit(options_, command_.source.timeout_s);
        Console::progress(fmt::format("Profiling launch '{}'", planned.sides[0].spec.name));
        WB_TRY(of_a, about("side A", run_profile(runner_, planned.sides[0], options_, limit, console_.stop())));
        WB_TRY(of_b, about("side B", run_profile(runner_, planned.sides[1], options_, limit, console_.stop())));
        planned.pair->profile_a = std::make_shared<const Profile>(std::move(of_a.profile));
        planned.pair->profile_b = std::make_shared<const Profile>(std::move(of_b.profile));
        return {};
    }

    const CompareCommand& command_;
    const BuiltFile& a_;
    const BuiltFile& b_;
    RunnerClient& runner_;
    const Console& console_;
    const TimingOptions options_;
    std::vector<fs::path> written_;
};

}  // namespace

PairRuns run_pairs(const CompareCommand& command, const BuiltFile& a, const BuiltFile& b, Comparison& comparison,
                   RunnerClient& runner, const Console& console) {
    PairRunner pairs(command, a, b, runner, console);
    const Result<> outcome = pairs.run(comparison);
    PairRuns runs{pairs.written()};
    if (!outcome) runs.error = outcome.error();
    return runs;
}

}  // namespace warpbench::cli
