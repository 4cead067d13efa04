#pragma once

#include "analysis/program.hpp"
#include "model/target.hpp"
#include "trace/trace_record.hpp"

#include <memory>
#include <stop_token>

namespace warpbench {

namespace tracing {
class KernelSteps;
enum class Guesses : std::uint8_t;
}  // namespace tracing

/// The first two efforts are for a launch with guessed sizes, whose patterns matter and whose totals do not.
constexpr TraceEffort glancing_effort{0, 0, 20'000};
constexpr TraceEffort brief_effort{0, 0, 300'000};
constexpr TraceEffort usual_effort{1'000'000, 200'000, 6'000'000};
constexpr TraceEffort thorough_effort{30'000'000, 10'000'000, 100'000'000};

/// Fails for a target whose SASS cannot be traced.
Result<> check_is_traceable(Target target);

/// Runs one kernel's SASS on the CPU. It points into all that it is given.
class Tracer {
public:
    Tracer(const SassProgram& program, const SassCode& code, const ElfImage& cubin, const Function& kernel,
           Target target);
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    ~Tracer();

    /// When `stop` is requested, the trace is cut short.
    Trace trace(const LaunchToTrace& launch, const TraceEffort& effort, const std::stop_token& stop = {});

    /// Makes `trace` add each trace to `record`, and reuse a trace that `earlier` has of the same code and launch.
    /// `earlier` may be null.
    void keep_record(TraceRecord& record, const TraceRecord* earlier);

private:
    Trace trace_afresh(const LaunchToTrace& launch, const TraceEffort& effort, const std::stop_token& stop);
    Trace run(tracing::KernelSteps& steps, const LaunchToTrace& launch, tracing::Guesses guesses,
              const TraceEffort& effort, const std::stop_token& stop) const;

    const SassProgram& program_;
    const SassCode& code_;
    const ElfImage& cubin_;
    const Function& kernel_;
    Target target_;
    std::unique_ptr<tracing::KernelSteps> steps_;  ///< They are decoded for the first trace that has to be made.
    TraceRecord* record_ = nullptr;
    const TraceRecord* earlier_ = nullptr;
};

}  // namespace warpbench
