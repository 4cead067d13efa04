#pragma once

#include "analysis/pressure.hpp"
#include "findings/subject.hpp"

/// The source lines that use up a resource, the likeliest first.
namespace warpbench {

/// The lines where the most registers are live. `pressure` must be that of the subject's SASS.
std::vector<Place> peak_lines(const ExaminedFunction& subject, const Pressure& pressure);
std::vector<Place> spill_lines(const ExaminedFunction& subject);
/// The lines where local memory is read and written.
std::vector<Place> stack_lines(const ExaminedFunction& subject);
/// The declarations of its static shared variables, or else where shared memory is read and written.
std::vector<Place> shared_lines(const ExaminedFunction& subject);

}  // namespace warpbench
