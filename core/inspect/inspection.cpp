#include "inspect/inspection.hpp"

#include "compile/listings.hpp"
#include "findings/occupancy_rule.hpp"
#include "findings/subject.hpp"
#include "inspect/source_launch.hpp"
#include "inspect/traced_kernel.hpp"
#include "launch/launch_choice.hpp"
#include "launch/resolve_launch.hpp"

#include <algorithm>

namespace warpbench {
namespace {

LaunchBounds bounds_of(const Function& kernel, const PtxProgram& ptx) {
    const PtxCode* code = ptx.code_named(kernel.name);
    return code != nullptr ? code->bounds : LaunchBounds{.max_threads = kernel.block_bound};
}

}  // namespace

std::shared_ptr<const PtxProgram> ptx_program(const Build& build) {
    return std::make_shared<const PtxProgram>(ptx_listing(build));
}

Result<Inspection> inspect(const Toolkit& toolkit, std::shared_ptr<const Build> build,
                           std::shared_ptr<const PtxProgram> ptx, const CompileOptions& options,
                           const std::stop_token& stop) {
    auto listing = disassembled_listing(toolkit, *build, options, stop);
    if (stop.stop_requested()) return cancelled();
    return inspect_listing(toolkit, std::move(build), std::move(ptx), std::move(listing));
}

Inspection inspect_listing(const Toolkit& toolkit, std::shared_ptr<const Build> build,
                           std::shared_ptr<const PtxProgram> ptx, Result<Listing> listing) {
    if (!ptx) ptx = ptx_program(*build);
    Inspection inspection{toolkit, std::move(build), std::move(ptx)};
    const Build& built = *inspection.build;
    if (listing) {
        inspection.sass = std::make_shared<const SassProgram>(std::move(*listing), built.config.target);
    } else {
        inspection.sass_error = listing.error();
    }
    inspection.findings = find_in_build(built, *inspection.ptx, inspection.sass.get());
    inspection.ignored_lines = IgnoredLines(built);
    return inspection;
}

std::string_view to_string(BlockShape::Origin origin) {
    switch (origin) {
        case BlockShape::Origin::user:
            return "user";
        case BlockShape::Origin::launch:
            return "launch";
        case BlockShape::Origin::source:
            return "source";
        case BlockShape::Origin::launch_bounds:
            break;
    }
    return "launch_bounds";
}

Result<std::optional<BlockShape>> block_shape(const Function& kernel, const PtxProgram& ptx, const BlockChoice& choice,
                                              const std::optional<LaunchSpec>& launch, const Parameters& parameters) {
    BlockShape shape{bounds_of(kernel, ptx).threads(), 0, BlockShape::Origin::launch_bounds};
    if (launch) {
        WB_TRY(block, resolve_block(*launch, parameters, kernel));
        shape = {block.threads, block.dynamic_shared_bytes, BlockShape::Origin::launch};
    }
    if (choice.threads) shape = {*choice.threads, shape.dynamic_shared_bytes, BlockShape::Origin::user};
    shape.dynamic_shared_bytes = choice.dynamic_shared_bytes.value_or(shape.dynamic_shared_bytes);
    return shape.threads > 0 ? std::optional(shape) : std::nullopt;
}

std::optional<BlockShape> block_in_source(const Build& build, const Function& kernel, const PtxProgram& ptx,
                                          const BlockChoice& choice, const std::optional<LaunchSpec>& launch) {
    if (choice.threads || (launch && !launch->is_guess) || bounds_of(kernel, ptx).threads() > 0) return std::nullopt;
    const SourceLaunch site = launch_in_source(build, kernel);
    const auto shared = choice.dynamic_shared_bytes ? choice.dynamic_shared_bytes : site.fixed_dynamic_shared();
    if (!site.block || !shared) return std::nullopt;
    return BlockShape{static_cast<int>(volume(*site.block)), *shared, BlockShape::Origin::source};
}

Result<Occupancy> occupancy_of(const Function& kernel, Target target, const BlockShape& shape) {
    WB_TRY(limits, sm_limits(target));
    const Resources& used = kernel.resources;
    if (!used.registers || !used.static_shared_bytes) {
        return fail(ErrorKind::bad_input, "the registers or shared memory of {} are not known", kernel.short_name);
    }
    return Occupancy(limits, {shape.threads, static_cast<int>(*used.registers), *used.static_shared_bytes,
                              shape.dynamic_shared_bytes, static_cast<int>(used.barriers.value_or(0))});
}

std::vector<Finding> findings_of(const Inspection& inspection, const Function& function,
                                 const std::optional<BlockShape>& shape, const TracedKernel* traced) {
    const auto found = inspection.findings.find(function.inside.empty() ? function.name : function.inside);
    if (found == inspection.findings.end()) return {};
    std::vector<Finding> findings = found->second.findings;
    if (!inspection.build->is_kernel(function)) return findings;
    const Target target = inspection.build->config.target;
    if (shape) {
        const auto occupancy = occupancy_of(function, target, *shape);
        std::optional<Finding> edge;
        if (occupancy)
            edge = find_occupancy_edge(*occupancy, bounds_of(function, *inspection.ptx), found->second.place);
        // Advice on tuning a debug build is of no use, but a warning that it cannot be launched is.
        const bool is_debug_build = !findings.empty() && findings.front().id == FindingId::debug_build;
        if (edge && (edge->severity == Severity::warning || !is_debug_build)) findings.push_back(*edge);
    }
    if (traced != nullptr) {
        for (Finding& finding : findings) {
            if (!finding.evidence.empty()) finding.weight = traced->runs().weight_of(finding);
        }
        findings.insert(findings.end(), traced->findings.begin(), traced->findings.end());
    }
    rank_findings(findings);
    return findings;
}

std::optional<BlockShape> InspectionWithBlocks::shape_of(const Function& kernel) const {
    const auto found = source_shapes.find(kernel.stable_name);
    return found == source_shapes.end() ? shape_apart_from_source(kernel) : found->second;
}

std::optional<BlockShape> InspectionWithBlocks::shape_apart_from_source(const Function& kernel) const {
    const auto found = shapes.find(kernel.stable_name);
    return found == shapes.end() ? std::nullopt : std::optional(found->second);
}

const TracedKernel* InspectionWithBlocks::trace_of(const Function& kernel) const {
    const auto found = traces.find(kernel.stable_name);
    return found != traces.end() && found->second ? found->second->get() : nullptr;
}

std::optional<Occupancy> InspectionWithBlocks::occupancy(const Function& kernel) const {
    const auto shape = shape_of(kernel);
    if (!shape) return std::nullopt;
    const auto found = occupancy_of(kernel, inspection.build->config.target, *shape);
    return found ? std::optional(*found) : std::nullopt;
}

std::vector<std::string> used_by(const Project& project, std::span<const std::string> assignments) {
    std::vector<std::string> used;
    for (const std::string& assignment : assignments) {
        if (project.uses(trim(before(assignment, "=")))) used.push_back(assignment);
    }
    return used;
}

InspectionWithBlocks with_blocks(Inspection inspection, const Project& project,
                                 std::span<const std::string> assignments, const BlockChoice& choice) {
    InspectionWithBlocks inspected{std::move(inspection)};
    inspected.ignored_rules = project.ignored_rules;
    const Build& build = *inspected.inspection.build;
    if (const auto& error = inspected.inspection.sass_error)
        inspected.caveats.push_back("findings that need SASS are left out: " + error->message);
    const auto parameters = project.parameters_with(assignments, build.options.macros);
    for (const LaunchSpec& launch : project.launches) inspected.idle_launches.push_back(launch.name);
    for (const Function& kernel : build.kernels) {
        const auto shape_with = [&](const std::optional<LaunchSpec>& launch) {
            return parameters.and_then([&](const Parameters& names) {
                return block_shape(kernel, *inspected.inspection.ptx, choice, launch, names);
            });
        };
        const std::vector<LaunchSpec> launches = launches_of(project.launches, kernel);
        for (const LaunchSpec& launch : launches) {
            // A launch always gives a shape.
            inspected.launch_shapes[kernel.stable_name][launch.name] =
                shape_with(launch).map([](const auto& shape) { return shape.value_or(BlockShape{}); });
            std::erase(inspected.idle_launches, launch.name);
        }
        // A confirmed launch overrides the launch site, even if the project file lists a guessed launch first.
        const auto confirmed = choose_launch(launches, kernel, LaunchWish::named_or_confirmed(""));
        if (const auto in_source = block_in_source(build, kernel, *inspected.inspection.ptx, choice, confirmed))
            inspected.source_shapes[kernel.stable_name] = *in_source;
        const auto shape = shape_with(choose_launch(launches, kernel));
        if (!shape) {
            inspected.caveats.push_back(
                fmt::format("the occupancy of {} is not known: {}", kernel.short_name, shape.error().message));
        } else if (const std::optional<BlockShape>& known = *shape) {
            inspected.shapes[kernel.stable_name] = *known;
        }
    }
    return inspected;
}

}  // namespace warpbench
