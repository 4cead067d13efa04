#include "findings/findings.hpp"

#include "findings/rules.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

using Rule = std::vector<Finding> (*)(const ExaminedFunction&);

// Findings of equal rank keep the order of their rules.
constexpr std::array cuda_rules{find_compiler_notices, find_spills,        find_register_cap,
                                find_local_arrays,     find_stray_doubles, find_integer_divisions,
                                find_narrow_accesses,  find_precise_math};
// PTX spells out each f64 and each rounding mode, so neither can be there by accident.
constexpr std::array ptx_rules{find_compiler_notices,  find_spills,         find_register_cap, find_local_arrays,
                               find_integer_divisions, find_narrow_accesses};
constexpr std::array compiled_file_rules{find_in_machine_code};

std::span<const Rule> rules_for(InputKind kind) {
    switch (kind) {
        case InputKind::cuda_source:
            return cuda_rules;
        case InputKind::ptx:
            return ptx_rules;
        case InputKind::compiled_file:
            break;
    }
    return compiled_file_rules;
}

std::vector<Finding> find_in(const ExaminedFunction& subject, std::span<const Rule> rules) {
    // Unoptimised code trips most rules, for reasons that the real build does not have.
    if (auto debug = find_debug_build(subject); !debug.empty()) {
        if (!subject.build.is_kernel(subject.function)) return {};
        return debug;
    }
    std::vector<Finding> findings;
    for (const Rule rule : rules) {
        std::ranges::move(rule(subject), std::back_inserter(findings));
    }
    std::ranges::stable_sort(findings, ranks_above);
    return findings;
}

}  // namespace

BuildFindings find_in_build(const Build& build, const PtxProgram& ptx, const SassProgram* sass) {
    BuildFindings all;
    UserSource source(build);
    const auto rules = rules_for(build.snapshot.kind());
    for (const auto* functions : {&build.kernels, &build.functions}) {
        for (const Function& function : *functions) {
            if (!function.inside.empty()) continue;
            const ExaminedFunction subject(build, function, ptx, sass, source);
            all[function.name] = {subject.place(), find_in(subject, rules)};
        }
    }
    return all;
}

std::vector<Finding> code_only_findings(const Build& build, const Function& function, const PtxProgram& ptx,
                                        const SassProgram* sass) {
    UserSource source(build);
    return find_in(ExaminedFunction(build, function, ptx, sass, source), compiled_file_rules);
}

bool ranks_above(const Finding& a, const Finding& b) {
    enum class Tier : std::uint8_t { hazard, matters, traced, not_profiled, negligible };
    const auto rank = [](const Finding& finding) {
        if (finding.is_hazard()) return std::tuple(Tier::hazard, finding.severity, -finding.weight);
        if (finding.is_traced && finding.severity == Severity::warning)
            return std::tuple(Tier::traced, finding.severity, -finding.weight);
        if (finding.is_measured() && finding.severity == Severity::note)
            return std::tuple(Tier::negligible, Severity::warning, -finding.weight);
        if (!finding.sample_share && !finding.is_measured())
            return std::tuple(Tier::not_profiled, finding.severity, -finding.weight);
        const double share = finding.sample_share.value_or(finding.weight);
        return std::tuple(share >= notable_share ? Tier::matters : Tier::negligible, Severity::warning, -share);
    };
    return rank(a) < rank(b);
}

}  // namespace warpbench
