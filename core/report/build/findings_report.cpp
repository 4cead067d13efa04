#include "report/reading_report.hpp"

#include "analysis/occupancy_steps.hpp"
#include "model/units.hpp"
#include "report/profile_words.hpp"
#include "report/text_report.hpp"
#include "report/text_table.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::size_t evidence_shown = 4;
constexpr std::size_t text_width = 100;

std::string limiter_detail(const Occupancy& occupancy, Limiter limiter) {
    const BlockUsage& usage = occupancy.usage;
    const SmLimits& limits = occupancy.limits;
    switch (limiter) {
        case Limiter::warps:
            return fmt::format("{} threads a block, {} an SM", usage.threads, limits.warps * warp_size);
        case Limiter::registers:
            return fmt::format("{} a thread, {} an SM", usage.registers, sm_registers);
        case Limiter::shared_memory:
            return fmt::format("{}{} a block, {} an SM", format_figure(usage.shared_bytes(), Unit::bytes),
                               limits.reserved_shared_bytes > 0
                                   ? " + " + format_figure(limits.reserved_shared_bytes, Unit::bytes) + " reserved"
                                   : "",
                               format_figure(limits.shared_bytes, Unit::bytes));
        case Limiter::blocks:
            return fmt::format("{} an SM", limits.blocks);
        case Limiter::barriers:
            break;
    }
    return fmt::format("{} a block, {} an SM", usage.barriers, limits.barriers);
}

}  // namespace

std::vector<Evidence> leading_evidence(const Finding& finding, std::size_t most) {
    auto evidence = finding.evidence;
    std::ranges::stable_sort(evidence, {}, [&finding](const Evidence& e) {
        return std::pair(e.place.line != finding.place.line, -e.loop_depth);
    });
    evidence.resize(std::min(most, evidence.size()));
    return evidence;
}

std::string finding_text(const Finding& finding) {
    const Place& place = finding.place;
    const std::string measured = measured_text(finding);
    auto text = fmt::format("{}{}: {}{} [{}]\n", place.line == 0 ? "" : fmt::format("{}:{}: ", place.file, place.line),
                            to_string(finding.severity), finding.message, measured.empty() ? "" : " (" + measured + ")",
                            to_string(finding.id));
    for (const auto& item : leading_evidence(finding, evidence_shown))
        text += fmt::format("    /*{:04x}*/  {}\n", item.address, item.text);
    if (finding.evidence.size() > evidence_shown)
        text += fmt::format("    and {} more\n", finding.evidence.size() - evidence_shown);
    return text + wrap_text("Try: " + finding.advice, text_width, "    ");
}

std::string residents_text(const Occupancy& occupancy) {
    return fmt::format("{} of {} threads, {} of {} warps",
                       count_of(static_cast<std::size_t>(occupancy.blocks), "block"), occupancy.usage.threads,
                       occupancy.warps, occupancy.limits.warps);
}

std::string reading_text(const Build& build, const Reading& reading) {
    std::string text;
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            const auto occupancy = reading.occupancy(function);
            const auto findings = function.inside.empty() ? reading.findings(function) : std::vector<Finding>{};
            if (!occupancy && findings.empty()) continue;
            text += fmt::format("\n{}: {}\n", table_name(function, *functions),
                                findings.empty() ? "no findings" : count_of(findings.size(), "finding"));
            if (occupancy && occupancy->blocks > 0) {
                text += fmt::format("Occupancy {}: {}; limited by {}\n", percent_text(*occupancy),
                                    residents_text(*occupancy), limiters_text(*occupancy));
                if (const auto condition = shared_memory_condition(occupancy->usage)) text += *condition + '\n';
            }
            for (const Finding& finding : findings) text += finding_text(finding);
        }
    }
    return text;
}

std::string limits_table(const Occupancy& occupancy) {
    std::vector<std::vector<std::string>> rows{{"Resource", "Use", "Blocks allowed"}};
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
