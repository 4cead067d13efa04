#pragma once

#include "analysis/program.hpp"
#include "findings/ranking.hpp"
#include "model/build.hpp"
#include "model/finding.hpp"

namespace warpbench {

struct FunctionFindings {
    Place place;  ///< where the function begins
    std::vector<Finding> findings;
    std::vector<Finding> deliberate{};  ///< What the user probably meant to write. Only comparisons use these.
};

/// The findings of each function, by its mangled name.
using BuildFindings = std::map<std::string, FunctionFindings>;

/// Runs the rules on each kernel, and on each device function that has a section of its own. A kernel's findings cover
/// the copies of its callees. If `sass` is null, only the rules that need no instructions find anything.
BuildFindings find_in_build(const Build& build, const PtxProgram& ptx, const SassProgram* sass);

/// Returns the findings that a compiled file with this code would get, whether or not there is a source.
std::vector<Finding> code_only_findings(const Build& build, const Function& function, const PtxProgram& ptx,
                                        const SassProgram* sass);

}  // namespace warpbench
