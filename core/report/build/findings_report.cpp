#include "report/build/findings_report.hpp"

#include "analysis/occupancy_steps.hpp"
#include "inspect/source_launch.hpp"
#include "model/units.hpp"
#include "report/build/folded_report.hpp"
#include "report/build/text_report.hpp"
#include "report/profile/profile_words.hpp"
#include "report/text_table.hpp"
#include "report/trace/trace_report.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::size_t finding_evidence_shown = 4;
constexpr std::size_t advice_width = 100;

std::string shared_memory_detail(const BlockUsage& usage, const SmLimits& limits) {
    std::string of_a_block = format_figure(usage.shared_bytes(), Unit::bytes);
    if (limits.reserved_shared_bytes > 0)
        of_a_block += fmt::format(" + {} reserved", format_figure(limits.reserved_shared_bytes, Unit::bytes));
    return fmt::format("{} per block, {} per SM", of_a_block, format_figure(limits.shared_bytes, Unit::bytes));
}

std::string limiter_detail(const Occupancy& occupancy, Limiter limiter) {
    const BlockUsage& usage = occupancy.usage;
    const SmLimits& limits = occupancy.limits;
    switch (limiter) {
        case Limiter::warps:
            return fmt::format("{} threads per block, {} per SM", usage.threads, limits.warps * warp_size);
        case Limiter::registers:
            return fmt::format("{} per thread, {} per SM", usage.registers, sm_registers);
        case Limiter::shared_memory:
            return shared_memory_detail(usage, limits);
        case Limiter::blocks:
            return fmt::format("{} per SM", limits.blocks);
        case Limiter::barriers:
            break;
    }
    return fmt::format("{} per block, {} per SM", usage.barriers, limits.barriers);
}

std::string kernel_occupancy_text(const Function& kernel, const InspectionWithBlocks& inspected) {
    const auto occupancy = inspected.occupancy(kernel);
    if (!occupancy || occupancy->blocks == 0) return {};
    std::string text = fmt::format("Occupancy {}: {}; limited by {}\n", percent_text(*occupancy),
                                   residents_text(*occupancy), limiters_text(*occupancy));
    if (inspected.source_shapes.contains(kernel.stable_name)) {
        const SourceLaunch site = launch_in_source(*inspected.inspection.build, kernel);
        text += fmt::format("The block size is from the source: the launch at {}:{}\n",
                            fs::path(site.file).filename().string(), site.line);
    }
    if (const auto condition = shared_memory_condition(occupancy->usage)) text += *condition + '\n';
    return text;
}

}  // namespace

std::vector<Evidence> leading_evidence(const Finding& finding, std::size_t most) {
    auto evidence = finding.evidence;
    std::ranges::stable_sort(evidence, {}, [&finding](const Evidence& item) {
        return std::pair(item.place.line != finding.place.line, -item.loop_depth);
    });
    evidence.resize(std::min(most, evidence.size()));
    return evidence;
}

std::string finding_text(const Finding& finding, std::string_view remark) {
    const Place& place = finding.place;
    const std::string measured = measured_text(finding);
    std::string text;
    if (place.line != 0) text = fmt::format("{}:{}: ", place.file, place.line);
    text += fmt::format("{}: {}", to_string(finding.severity), finding.message);
    if (!measured.empty()) text += fmt::format(" ({})", measured);
    text += fmt::format(" [{}]\n", to_string(finding.id));
    if (!remark.empty()) text += wrap_text(remark, advice_width, "    ");
    for (const auto& item : leading_evidence(finding, finding_evidence_shown))
        text += fmt::format("    /*{:04x}*/  {}\n", item.address, item.text);
    if (finding.evidence.size() > finding_evidence_shown)
        text += fmt::format("    and {} more\n", finding.evidence.size() - finding_evidence_shown);
    return text + wrap_text("Try: " + finding.advice, advice_width, "    ");
}

std::string residents_text(const Occupancy& occupancy) {
    return fmt::format("{} of {} threads, {} of {} warps",
                       count_of(static_cast<std::size_t>(occupancy.blocks), "block"), occupancy.usage.threads,
                       occupancy.warps, occupancy.limits.warps);
}

std::string findings_text(const Build& build, const InspectionWithBlocks& inspected) {
    std::vector<ReportPart> parts;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            auto findings = function.inside.empty() ? inspected.findings(function) : std::vector<Finding>{};
            const auto trace = inspected.traces.find(function.stable_name);
            const bool trace_was_tried = functions == &build.kernels && trace != inspected.traces.end();
            const bool has_trace = trace_was_tried && trace->second.has_value();
            // The reason why a kernel could not be traced is not worth a heading by itself.
            if (!inspected.occupancy(function) && findings.empty() && !has_trace) continue;
            std::string summary = kernel_occupancy_text(function, inspected);
            if (trace_was_tried) summary += trace_summary_text(trace->second);
            parts.push_back({function, std::move(summary), inspected.sift(std::move(findings), function)});
        }
    }
    return folded_report(parts);
}

std::string limits_table(const Occupancy& occupancy) {
    TextRows rows{{"Resource", "Use", "Blocks allowed"}};
    for (const auto limiter : all_limiters) {
        if (const auto blocks = occupancy.blocks_by(limiter)) {
            rows.push_back({std::string(title_of(limiter)), limiter_detail(occupancy, limiter), std::to_string(*blocks),
                            *blocks == occupancy.blocks ? "limit" : ""});
        }
    }
    return text_table(rows, 2);
}

std::string occupancy_text(Target target, const Occupancy& occupancy) {
    return fmt::format("Occupancy {} on {}: {} on each SM\n\n{}\n{}\n", percent_text(occupancy), target.name(),
                       residents_text(occupancy), limits_table(occupancy), join(occupancy_remarks(occupancy), "\n"));
}

}  // namespace warpbench
