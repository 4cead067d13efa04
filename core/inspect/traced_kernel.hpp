#pragma once

#include "findings/heat.hpp"
#include "inspect/trace_launches.hpp"
#include "parse/binary/elf_image.hpp"
#include "trace/trace_record.hpp"

namespace warpbench {

/// A kernel's trace in the user's terms. It keeps the build and the SASS that it points into.
struct TracedKernel {
    TracedKernel(const Inspection& inspection, Function traced, Trace made);

    const std::shared_ptr<const Build> build;
    const std::shared_ptr<const SassProgram> sass;
    const Function kernel;
    const Trace trace;  ///< If several block shapes were guessed, this is the trace of the most likely one.
    const Heat heat;
    /// If several block shapes were guessed, this has the hazards of `trace`, and the findings that all shapes share.
    std::vector<Finding> findings{};
    std::vector<Dimensions> blocks_tried{};
    /// What the trace could not follow, as clauses such as "accesses on line 9 depend on data".
    std::vector<std::string> untraced{};
    /// It is null unless the tracer keeps records.
    std::shared_ptr<const TraceRecord> record{};

    /// Describes the sample of an instruction that has one: its array, its pattern and its cost.
    std::string pattern_at(const CodePlace& place) const;
    TracedRuns runs() const { return {heat, *sass->code_of(kernel), trace.warps}; }
    /// Whether the totals are those of a launch that somebody stated. Otherwise only their ratios mean anything.
    bool has_stated_size() const;
};

enum class TraceDepth : std::uint8_t {
    quick,     ///< for what follows each edit, and for each kernel of a build
    thorough,  ///< for when the user asks for a trace
};

/// The record of each kernel, by its stable name. A record may be null.
using TraceRecords = std::map<std::string, std::shared_ptr<const TraceRecord>>;

/// Traces the kernels of one inspection, into which it points.
class KernelTracer {
public:
    /// If `earlier` is set, the tracer keeps a record of each kernel's traces, and takes a trace from the kernel's
    /// earlier record where it can.
    explicit KernelTracer(const Inspection& inspection, std::optional<TraceRecords> earlier = std::nullopt);

    /// `launch` is the project's launch for the kernel, if it has one. It fails when there is no SASS, the target
    /// cannot be traced, the launch cannot be worked out, or `stop` is requested.
    KernelTrace trace(const Function& kernel, const std::optional<LaunchSpec>& launch, const Parameters& parameters,
                      const BlockChoice& choice, TraceDepth depth, const std::stop_token& stop = {});

private:
    const Inspection& inspection_;
    TraceLaunches launches_;
    std::optional<TraceRecords> earlier_;
    std::map<std::string, Result<ElfImage>> cubins_;  ///< by module
};

/// Traces each kernel with its first launch, quickly. It fails only when it is cancelled.
Result<> add_traces(InspectionWithBlocks& inspected, const Project& project, std::span<const std::string> assignments,
                    const BlockChoice& choice, const std::stop_token& stop = {});

}  // namespace warpbench
