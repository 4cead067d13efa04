#pragma once

#include "analysis/ptx_code.hpp"
#include "findings/heat.hpp"
#include "findings/user_source.hpp"
#include "model/trace.hpp"

namespace warpbench {

/// A trace, with what is needed to put it into the user's terms.
struct TraceInSource {
    const Trace& trace;
    const SassProgram& sass;
    const Heat& heat;
    UserSource& source;

    const Heat::Spot& spot_at(const CodePlace& place) const;
    Evidence evidence_at(const CodePlace& place) const;
    /// The name of the shared array that an instruction's statement uses, or "a or b". It is empty if that is unknown.
    std::string shared_array_at(const CodePlace& place, AccessKind kind) const;
};

/// Applies a profile's rules to the counters of a trace, and adds the array and the access pattern to each finding.
std::vector<Finding> find_waste_in_trace(const TraceInSource& traced);

/// Returns one finding for all the hazards of one kind that are on the same lines. `ptx` is that of the kernel and its
/// callees, and may be empty.
std::vector<Finding> find_hazards_in_trace(const TraceInSource& traced, std::span<const PtxCode* const> ptx);

/// Says what the trace could not follow, as clauses such as "the address on line 9 depends on data".
std::vector<std::string> untraced_clauses(const TraceInSource& traced, const fs::path& own_file);

}  // namespace warpbench
