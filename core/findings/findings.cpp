#include "findings/findings.hpp"

#include "findings/rules.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

using Rule = std::vector<Finding> (*)(const ExaminedFunction&);

// Findings of equal rank keep the order of their rules.
constexpr std::array cuda_rules{
    find_compiler_notices, find_ignored_bounds,    find_spills,          find_register_cap,    find_local_arrays,
    find_stray_doubles,    find_integer_divisions, find_narrow_accesses, find_precise_math,    find_aliasing,
    find_runtime_calls,    find_calls_in_loops,    find_atomic_loops,    find_fences,          find_volatile_accesses,
    find_constant_indices, find_generic_addresses, find_scalar_halves,   find_constant_powers, find_emulation,
    find_large_code};
// PTX spells out each f64, each rounding mode and each fence, so none of them can be there by accident.
constexpr std::array ptx_rules{
    find_compiler_notices,  find_ignored_bounds,  find_spills,        find_register_cap, find_local_arrays,
    find_integer_divisions, find_narrow_accesses, find_runtime_calls, find_atomic_loops, find_constant_indices,
    find_generic_addresses, find_emulation,       find_large_code};
constexpr std::array compiled_file_rules{find_in_machine_code, find_large_code};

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
    rank_findings(findings);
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
            FunctionFindings& found = all[function.name];
            found = {subject.place(), {}};
            std::ranges::partition_copy(find_in(subject, rules), std::back_inserter(found.deliberate),
                                        std::back_inserter(found.findings), &Finding::is_deliberate);
        }
    }
    return all;
}

std::vector<Finding> code_only_findings(const Build& build, const Function& function, const PtxProgram& ptx,
                                        const SassProgram* sass) {
    UserSource source(build);
    return find_in(ExaminedFunction(build, function, ptx, sass, source), compiled_file_rules);
}

}  // namespace warpbench
