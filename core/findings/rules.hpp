#pragma once

#include "findings/subject.hpp"

namespace warpbench {

// findings.cpp says which rules apply to which kind of input. A false alarm costs more than a miss, so a rule that is
// in doubt stays silent.
std::vector<Finding> find_spills(const ExaminedFunction& subject);
std::vector<Finding> find_local_arrays(const ExaminedFunction& subject);
std::vector<Finding> find_stray_doubles(const ExaminedFunction& subject);
std::vector<Finding> find_narrow_accesses(const ExaminedFunction& subject);
std::vector<Finding> find_integer_divisions(const ExaminedFunction& subject);
std::vector<Finding> find_precise_math(const ExaminedFunction& subject);
std::vector<Finding> find_debug_build(const ExaminedFunction& subject);
std::vector<Finding> find_register_cap(const ExaminedFunction& subject);
std::vector<Finding> find_compiler_notices(const ExaminedFunction& subject);
std::vector<Finding> find_ignored_bounds(const ExaminedFunction& subject);
std::vector<Finding> find_aliasing(const ExaminedFunction& subject);
std::vector<Finding> find_runtime_calls(const ExaminedFunction& subject);
std::vector<Finding> find_calls_in_loops(const ExaminedFunction& subject);
std::vector<Finding> find_atomic_loops(const ExaminedFunction& subject);
std::vector<Finding> find_fences(const ExaminedFunction& subject);
std::vector<Finding> find_volatile_accesses(const ExaminedFunction& subject);
std::vector<Finding> find_constant_indices(const ExaminedFunction& subject);
std::vector<Finding> find_generic_addresses(const ExaminedFunction& subject);
std::vector<Finding> find_scalar_halves(const ExaminedFunction& subject);
std::vector<Finding> find_constant_powers(const ExaminedFunction& subject);
std::vector<Finding> find_emulation(const ExaminedFunction& subject);
std::vector<Finding> find_large_code(const ExaminedFunction& subject);
/// Stands in for the rules that need the source or ptxas's report, which a compiled file does not have.
std::vector<Finding> find_in_machine_code(const ExaminedFunction& subject);

/// Writes a power of the float x with multiplications and roots, such as "x * sqrtf(x)". Returns an empty text if there
/// is no short way.
std::string cheap_power(double exponent);
/// Returns the exponent of a statement's pow or powf, if that is a constant.
std::optional<double> constant_exponent(const ExaminedFunction& subject, const UserStatement& statement);
bool is_held_by_register_cap(const ExaminedFunction& subject);
/// The loads and stores of spilled registers, in order.
std::vector<std::size_t> spill_instructions(const ExaminedFunction& subject);

}  // namespace warpbench
