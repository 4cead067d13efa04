#include "measure/launch_proposer.hpp"

#include "inspect/build_parts.hpp"
#include "inspect/launch_guess.hpp"
#include "model/units.hpp"
#include "support/text.hpp"

#include <utility>

namespace warpbench {
namespace {

/// A halo or a sentinel is taken to add at most this many elements, or at most this many rows.
constexpr std::int64_t few_elements = 64;
constexpr std::int64_t few_rows = 8;
/// A kernel that needs a larger buffer has been given the wrong sizes.
constexpr std::int64_t most_guessed_bytes = std::int64_t{4} << 30U;

std::int64_t parts_to_cover(std::int64_t whole, std::int64_t part) {
    return (whole + part - 1) / part;
}

std::string multiple_text(std::int64_t factor, const std::string& product) {
    return factor == 1 ? product : fmt::format("{} * {}", factor, product);
}

/// Returns an expression for a count of at least `needed`. It is written in terms of the guessed sizes, so that it
/// follows when the user corrects them. `count` is the guessed expression, which is a product and has the value
/// `value`.
std::string enlarged_count(const std::string& count, std::int64_t value, std::int64_t needed,
                           const ParameterExpressions& sizes) {
    const std::int64_t excess = needed - value;
    if (excess <= few_elements) return fmt::format("{} + {}", count, excess);
    const std::int64_t factor = parts_to_cover(needed, value);
    for (const auto& [name, text] : sizes) {
        const std::int64_t size = parse_number<std::int64_t>(text).value_or(0);
        if (size == factor) return fmt::format("{} * {}", count, name);
        if (size > few_rows && size < value && excess <= few_rows * size)
            return fmt::format("{} + {}", count, multiple_text(parts_to_cover(excess, size), name));
    }
    const std::int64_t rest = needed % value;
    if (rest != 0 && rest <= few_elements && value > few_elements)
        return fmt::format("{} + {}", multiple_text(needed / value, count), rest);
    return multiple_text(factor, count);
}

/// Lists the specs in the order in which `resolve_launch` makes their buffers.
void gather_memory_specs(std::vector<ArgumentSpec>& specs, std::vector<ArgumentSpec*>& found) {
    for (ArgumentSpec& spec : specs) {
        if (spec.is_memory()) found.push_back(&spec);
        gather_memory_specs(spec.fields, found);
    }
}

void cover_extents(Proposal& proposal, const TracedKernel& traced) {
    std::vector<ArgumentSpec*> specs;
    gather_memory_specs(proposal.draft.launch.arguments, specs);
    gather_memory_specs(proposal.draft.launch.symbols, specs);
    for (std::size_t i = 0; i < specs.size(); ++i) {
        ArgumentSpec& spec = *specs[i];
        const Buffer& buffer = traced.trace.launch.launch.buffers.at(i);
        const BufferExtent& extent = traced.trace.extents.at(i);
        if (extent.begin < 0) {
            proposal.notes.push_back(fmt::format(
                "with the guessed launch, {} reaches {} bytes before the start of {}, which a larger buffer cannot fix",
                traced.kernel.label, format_grouped(-extent.begin), buffer.label()));
        }
        if (spec.kind != ArgumentSpec::Kind::buffer || std::cmp_less_equal(extent.end, buffer.bytes())) continue;
        if (extent.end > most_guessed_bytes) {
            proposal.notes.push_back(
                fmt::format("with the guessed launch, {} needs {} bytes of {}, and a guess stops at 4 GiB; correct the "
                            "launch's sizes",
                            traced.kernel.label, format_grouped(extent.end), buffer.label()));
            continue;
        }
        const auto guessed = static_cast<std::int64_t>(buffer.count / spec.type.lanes);
        const std::int64_t needed = parts_to_cover(extent.end, static_cast<std::int64_t>(spec.type.bytes()));
        spec.count = enlarged_count(spec.count, guessed, needed, proposal.draft.parameters);
    }
}

KernelTrace trace_of_draft(KernelTracer& tracer, const Function& kernel, const LaunchDraft& draft,
                           const std::stop_token& stop) {
    // A guess names no parameters but its own.
    WB_TRY(with_sizes, with_parameters(Project{}, draft.parameters));
    // The tracer would put the usual shapes in place of a launch that is marked as a guess.
    LaunchSpec launch = draft.launch;
    launch.is_guess = false;
    return tracer.trace(kernel, launch, with_sizes.parameters, {}, TraceDepth::quick, stop);
}

}  // namespace

LaunchProposer::LaunchProposer(Toolkit toolkit, std::shared_ptr<const Build> build, CompileOptions options)
    : toolkit_(std::move(toolkit)), build_(std::move(build)), options_(std::move(options)) {}

Result<Proposal> LaunchProposer::propose(const Function& kernel, const Signature& signature, const Project& project,
                                         const std::stop_token& stop) {
    if (!ptx_) ptx_ = ptx_program(*build_);
    Proposal proposal{propose_launch(*build_, *ptx_, kernel, signature, project)};
    const auto part = readable_part(build_, {&kernel, 1});
    if (!inspection_ || inspection_->build != part) {
        WB_TRY(inspection, inspect(toolkit_, part, part == build_ ? ptx_ : nullptr, options_, stop));
        inspection_ = std::move(inspection);
        tracer_.emplace(*inspection_);
    }
    const KernelTrace trace = trace_of_draft(tracer_.value(), kernel, proposal.draft, stop);
    if (stop.stop_requested()) return cancelled();
    if (trace) cover_extents(proposal, **trace);
    return proposal;
}

}  // namespace warpbench
