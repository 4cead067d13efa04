// Usage: warpbench-timing-bench timing_kernels.cu
// How often the A/B verdict is right, and how soon a new cubin has a median. Needs a GPU. See timing.sh.

#include "measure/timing.hpp"
#include "project/source.hpp"
#include "request/targets.hpp"
#include "stats/summary.hpp"
#include "user/settings.hpp"

#include <cmath>
#include <cstdio>

namespace warpbench {
namespace {

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class Bench {
public:
    Result<> run(const fs::path& path) {
        WB_TRY(source, open_source(path));
        WB_TRY(toolkit, choose_toolkit(find_toolkits(Settings{}), ""));
        WB_TRY(gpu, runner_.probe());
        source_ = source;
        toolkit_ = toolkit;
        target_ = best_target(toolkit.targets, gpu);

        WB_TRY(first_try, settle(50000));
        WB_TRY(trial, run_timing(runner_, {&first_try, 1}, {}));
        // Whole turns of the unrolled loop, also at 3% more.
        const int rounds = 5000 * std::max(1, static_cast<int>(std::lround(1000 / trial.sides()[0].summary.median)));
        WB_TRY(a, settle(rounds));
        WB_TRY(slower, settle(rounds * 103 / 100));
        WB_TRY(in_place, enter("saxpy", {}));
        WB_CHECK(count_verdicts("A against A, arithmetic", {a, a}, 200));
        WB_CHECK(count_verdicts("A against A, memory, in place", {in_place, in_place}, 200));
        WB_CHECK(count_verdicts("3% more rounds in B", {a, slower}, 20));
        return time_first_medians(rounds);
    }

private:
    Result<KernelToTime> enter(std::string_view launch, Defines defines) const {
        WB_TRY(build, compile(toolkit_, source_.snapshot, {toolkit_.root, target_, {}, std::move(defines)}));
        if (!build.ok()) return fail(ErrorKind::compile_error, "{}", build.diagnostics.front().message);
        WB_TRY(spec, source_.project.launch(launch));
        return KernelToTime{toolkit_, std::make_shared<const Build>(build), *spec, source_.project.parameters};
    }

    Result<KernelToTime> settle(int rounds, int salt = 0) const {
        return enter("settle", {{"ROUNDS", std::to_string(rounds)}, {"SALT", std::to_string(salt)}});
    }

    Result<> count_verdicts(std::string_view title, const std::array<KernelToTime, 2>& sides, int times) {
        std::map<std::string_view, int> verdicts;
        std::vector<double> walls;
        std::vector<double> ratios;
        std::vector<double> medians;
        for (int i = 0; i < times; ++i) {
            const auto start = Clock::now();
            WB_TRY(timing, run_timing(runner_, sides, {}));
            walls.push_back(milliseconds_since(start));
            ++verdicts[timing.is_wrong() ? "wrong" : to_string(timing.verdict(timing.rounds[0]))];
            ratios.push_back(timing.rounds[0].speed->median);
            medians.push_back(timing.sides()[0].summary.median);
        }
        fmt::print("{}, {:.1f} us, {} times:", title, summarize(medians).median, times);
        for (const auto& [verdict, count] : verdicts) fmt::print(" {} {}", count, verdict);
        fmt::print("\n  ratios {:.4f} to {:.4f}; {:.0f} ms to a verdict, at most {:.0f}\n", summarize(ratios).min,
                   summarize(ratios).max, summarize(walls).median, summarize(walls).max);
        return {};
    }

    Result<> time_first_medians(int rounds) {
        std::vector<double> firsts;
        std::vector<double> finals;
        std::vector<double> errors;
        for (int salt = 1; salt <= 21; ++salt) {
            WB_TRY(to_time, settle(rounds, salt));
            const auto start = Clock::now();
            double early_median = 0;
            TimingOptions options;
            options.on_early = [&](const Timing& early) {
                firsts.push_back(milliseconds_since(start));
                early_median = early.sides()[0].summary.median;
            };
            WB_TRY(timing, run_timing(runner_, {&to_time, 1}, options));
            finals.push_back(milliseconds_since(start));
            errors.push_back(100 * std::abs((early_median / timing.sides()[0].summary.median) - 1));
        }
        fmt::print("New cubin to its first median: {:.1f} ms, at most {:.1f}\n", summarize(firsts).median,
                   summarize(firsts).max);
        fmt::print("  to the final one: {:.0f} ms; the first is at most {:.2f}% from it\n", summarize(finals).median,
                   summarize(errors).max);
        return {};
    }

    RunnerClient runner_;
    OpenedSource source_;
    Toolkit toolkit_;
    Target target_;
};

}  // namespace
}  // namespace warpbench

int main(int argc, char** argv) {
    try {
        const auto outcome = warpbench::Bench().run(argc == 2 ? argv[1] : "tests/bench/timing_kernels.cu");
        if (!outcome) std::fprintf(stderr, "%s\n", outcome.error().message.c_str());
        return outcome ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
