#include "inspect/traced_kernel.hpp"

#include "findings/access_pattern.hpp"
#include "findings/subject.hpp"
#include "findings/traced.hpp"
#include "launch/launch_choice.hpp"
#include "parse/binary/cubin_attributes.hpp"
#include "trace/tracer.hpp"

#include <algorithm>
#include <bit>

namespace warpbench {
namespace {

/// The counts of a larger grid might not fit in 64 bits.
constexpr std::uint64_t most_traced_blocks = std::uint64_t{1} << 32U;

Result<> check_traceable_size(const Launch& launch, Target target) {
    if (const auto limits = sm_limits(target);
        limits && std::cmp_greater(launch.dynamic_shared_bytes, limits->block_shared_bytes)) {
        return fail(ErrorKind::bad_input, "a block cannot have {} bytes of shared memory on {}; the limit is {}",
                    launch.dynamic_shared_bytes, target.name(), limits->block_shared_bytes);
    }
    if (volume(launch.block) > max_block_threads) {
        return fail(ErrorKind::bad_input, "a block of {} threads cannot be launched; the limit is {}",
                    volume(launch.block), max_block_threads);
    }
    if (volume(launch.grid) <= most_traced_blocks) return {};
    return fail(ErrorKind::bad_input, "a grid of {} blocks cannot be traced; the limit is {}", volume(launch.grid),
                most_traced_blocks);
}

bool states_size(const StatedParts& stated) {
    return stated.block && stated.grid;
}

TraceEffort effort_for(const LaunchToTrace& launch, TraceDepth depth, const Build& build) {
    const bool is_stated = !launch.name.empty();
    if (depth == TraceDepth::thorough) return is_stated || states_size(launch.stated) ? thorough_effort : usual_effort;
    if (is_stated) return usual_effort;
    // With few kernels, there is time to follow each through a long loop. With hundreds, there is not.
    constexpr std::size_t few_kernels = 8;
    return build.kernels.size() <= few_kernels ? brief_effort : glancing_effort;
}

/// Traces a kernel with other blocks, to see which of its findings they share.
class OtherShapes {
public:
    OtherShapes(const Inspection& inspection, Tracer& tracer, const std::stop_token& stop)
        : inspection_(inspection), tracer_(tracer), stop_(stop) {}

    std::vector<Finding> findings_with(const LaunchToTrace& launch, const TraceEffort& effort) {
        const Trace trace = tracer_.trace(launch, effort, stop_);
        const Heat heat(*inspection_.build, *inspection_.sass, trace.kernel, trace.code);
        UserSource source(*inspection_.build);
        return find_waste_in_trace({trace, *inspection_.sass, heat, source});
    }

    /// Names the block that would cure an uncoalesced access, if one does.
    void advise_on_blocks(TracedKernel& traced) {
        const Dimensions& block = traced.trace.launch.launch.block;
        const auto is_uncoalesced = [](const Finding& finding) {
            return finding.id == FindingId::uncoalesced_access && finding.severity == Severity::warning;
        };
        // The tiles of a kernel with shared memory are made for one shape.
        const bool has_tiles = traced.heat.total().wavefronts > 0;
        if (block[1] == 1 || block[2] > 1 || has_tiles || std::ranges::none_of(traced.findings, is_uncoalesced)) return;

        const std::uint32_t threads = block[0] * block[1];
        const Dimensions wide{warp_size, std::max<std::uint32_t>(1, threads / warp_size), 1};
        const Dimensions along_y{1, warp_size, 1};
        for (const Dimensions& other : {along_y, wide}) {
            if (other == wide && block[0] >= warp_size) continue;
            LaunchToTrace launch = traced.trace.launch;
            launch.launch.block = other;
            launch.launch.grid = {1, 1, 1};
            launch.stated.block = false;
            const std::vector<Finding> there = findings_with(launch, glancing_effort);
            const bool cures_all = std::ranges::none_of(there, is_uncoalesced);
            for (Finding& finding : traced.findings) {
                const auto remains = [&](const Finding& each) {
                    return is_uncoalesced(each) && each.place == finding.place;
                };
                if (!is_uncoalesced(finding) || std::ranges::any_of(there, remains)) continue;
                if (other == along_y && !cures_all) {
                    finding.advice =
                        "This access runs along threadIdx.y and another along threadIdx.x, so swapping the two only "
                        "moves the problem. Go through a tile of shared memory, so that both can run along x.";
                } else if (other == along_y) {
                    finding.advice =
                        "Swap the roles of threadIdx.x and threadIdx.y, because a warp runs along x and the array "
                        "along y. A trace with that change finds no uncoalesced access.";
                } else if (cures_all) {
                    finding.advice = fmt::format(
                        "Use blocks of {} instead of {}, so that a warp lies along one row. A trace with that change "
                        "finds no uncoalesced access.",
                        sides_text(wide), sides_text(block));
                }
            }
        }
    }

private:
    const Inspection& inspection_;
    Tracer& tracer_;
    const std::stop_token& stop_;
};

/// Returns the launch with 1 added to each guessed size, or nothing if it has none. A guessed size is a power of two,
/// and as a stride that causes bank conflicts which the real size may not cause.
std::optional<LaunchToTrace> with_odd_sizes(LaunchToTrace launch) {
    constexpr std::uint32_t least_size = 64;
    bool has_sizes = false;
    for (std::size_t i = 0; i < launch.launch.arguments.size(); ++i) {
        Value& argument = launch.launch.arguments[i];
        const auto value = load_value<std::uint32_t>(argument.bytes, 0);
        if (launch.stated.arguments.at(i) || !argument.pointers.empty() || value < least_size ||
            !std::has_single_bit(value))
            continue;
        ++argument.bytes.front();
        has_sizes = true;
    }
    return has_sizes ? std::optional(std::move(launch)) : std::nullopt;
}

void keep_shared_findings(std::vector<Finding>& findings, std::span<const Finding> others) {
    std::erase_if(findings, [others](const Finding& finding) {
        // Divergence and local traffic concern the whole kernel, so their lines need not match.
        const bool is_placed = finding.id != FindingId::divergence && finding.id != FindingId::local_traffic;
        return !finding.is_hazard() && std::ranges::none_of(others, [&](const Finding& other) {
            return other.id == finding.id && (!is_placed || other.place == finding.place);
        });
    });
}

}  // namespace

TracedKernel::TracedKernel(const Inspection& inspection, Function traced, Trace made)
    : build(inspection.build),
      sass(inspection.sass),
      kernel(std::move(traced)),
      trace(std::move(made)),
      heat(*build, *sass, trace.kernel, trace.code) {
    UserSource source(*build);
    const TraceInSource in_source{trace, *sass, heat, source};
    findings = find_hazards_in_trace(in_source, with_callees(*inspection.ptx, kernel));
    const std::vector<Finding> statics = findings_of(inspection, kernel, std::nullopt);
    const auto has = [&statics](FindingId id) { return std::ranges::count(statics, id, &Finding::id) > 0; };
    // The waste in a debug build says nothing about the optimised code.
    if (!has(FindingId::debug_build)) std::ranges::move(find_waste_in_trace(in_source), std::back_inserter(findings));
    // The arguments of printf lie in local memory too, and the finding about the call covers them.
    if (has(FindingId::runtime_call) && !has(FindingId::spills) && !has(FindingId::local_array))
        std::erase_if(findings, [](const Finding& finding) { return finding.id == FindingId::local_traffic; });
    std::ranges::stable_sort(findings, ranks_above);
    untraced = untraced_clauses(in_source, build->snapshot.path);
    blocks_tried = {trace.launch.launch.block};
}

std::string TracedKernel::pattern_at(const CodePlace& place) const {
    const AccessSample& sample = trace.samples.at(place);
    if (sample.space == MemorySpace::global) return pattern_text(sample);
    UserSource source(*build);
    return pattern_text(sample, TraceInSource{trace, *sass, heat, source}.shared_array_at(place, sample.kind));
}

bool TracedKernel::has_stated_size() const {
    const LaunchToTrace& launch = trace.launch;
    if (!states_size(launch.stated)) return false;
    for (std::size_t i = 0; i < launch.launch.arguments.size(); ++i) {
        const Value& argument = launch.launch.arguments[i];
        const bool is_only_pointers = argument.pointers.size() * sizeof(std::uint64_t) == argument.bytes.size();
        if (!is_only_pointers && !launch.stated.arguments.at(i)) return false;
    }
    return true;
}

KernelTracer::KernelTracer(const Inspection& inspection, std::optional<TraceRecords> earlier)
    : inspection_(inspection),
      launches_(*inspection.build, *inspection.ptx, inspection.sass.get()),
      earlier_(std::move(earlier)) {}

KernelTrace KernelTracer::trace(const Function& kernel, const std::optional<LaunchSpec>& launch,
                                const Parameters& parameters, const BlockChoice& choice, TraceDepth depth,
                                const std::stop_token& stop) {
    const Build& build = *inspection_.build;
    WB_CHECK(check_is_traceable(build.config.target));
    if (inspection_.sass_error) return fail(*inspection_.sass_error);
    const SassCode* code = inspection_.sass ? inspection_.sass->code_of(kernel) : nullptr;
    if (code == nullptr || code->instructions.empty())
        return fail(ErrorKind::bad_input, "there is no SASS for {}", kernel.short_name);
    if (!cubins_.contains(kernel.module)) cubins_.emplace(kernel.module, read_elf(build.cubin_of(kernel)));
    const Result<ElfImage>& cubin = cubins_.at(kernel.module);
    if (!cubin) return fail(cubin.error());
    WB_TRY(launches, launches_.of(kernel, launch, parameters, choice));
    WB_CHECK(check_traceable_size(launches.front().launch, build.config.target));

    Tracer tracer(*inspection_.sass, *code, *cubin, kernel, build.config.target);
    // The record of a very long kernel would take too much memory.
    constexpr std::size_t longest_recorded = 20'000;
    std::shared_ptr<TraceRecord> record;
    if (earlier_ && code->instructions.size() <= longest_recorded) {
        record = std::make_shared<TraceRecord>(TraceRecord{traced_code_key(build, *cubin, kernel)});
        tracer.keep_record(*record, (*earlier_)[kernel.stable_name].get());
    }
    const TraceEffort effort = effort_for(launches.front(), depth, build);
    auto traced = std::make_shared<TracedKernel>(inspection_, kernel, tracer.trace(launches.front(), effort, stop));
    OtherShapes others(inspection_, tracer, stop);
    for (const LaunchToTrace& other : std::span(launches).subspan(1)) {
        if (traced->findings.empty()) break;
        keep_shared_findings(traced->findings, others.findings_with(other, effort));
        if (other.launch.block != traced->blocks_tried.front()) traced->blocks_tried.push_back(other.launch.block);
    }
    const bool has_conflicts = std::ranges::count(traced->findings, FindingId::bank_conflicts, &Finding::id) > 0;
    if (has_conflicts) {
        if (const auto odd = with_odd_sizes(launches.front()))
            keep_shared_findings(traced->findings, others.findings_with(*odd, effort));
    }
    others.advise_on_blocks(*traced);
    traced->record = std::move(record);
    if (stop.stop_requested()) return cancelled();
    return traced;
}

Result<> add_traces(InspectionWithBlocks& inspected, const Project& project, std::span<const std::string> assignments,
                    const BlockChoice& choice, const std::stop_token& stop) {
    const Build& build = *inspected.inspection.build;
    const auto parameters = project.parameters_with(assignments, build.options.macros);
    KernelTracer tracer(inspected.inspection);
    for (const Function& kernel : build.kernels) {
        const auto launch = choose_launch(project.launches, kernel, {.guesses = LaunchWish::Guesses::none});
        inspected.traces.insert_or_assign(kernel.stable_name, parameters.and_then([&](const Parameters& names) {
            return tracer.trace(kernel, launch, names, choice, TraceDepth::quick, stop);
        }));
        if (stop.stop_requested()) return cancelled();
    }
    return {};
}

}  // namespace warpbench
