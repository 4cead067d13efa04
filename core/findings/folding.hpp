#pragma once

#include "model/finding.hpp"
#include "model/function.hpp"

namespace warpbench {

struct FindingInFunction {
    Function function;
    Finding finding;
    std::size_t part = 0;  ///< The caller may number the parts of its report, to learn where a finding came from.

    bool operator==(const FindingInFunction&) const = default;
};

/// A finding that is shown once, however many functions or lines have it.
struct FoldedFinding {
    /// The function in which it ranks highest. The evidence and the figures of `finding` are that function's.
    Function function;
    Finding finding;
    std::vector<FindingInFunction> members{};  ///< one for each function that has it
    bool figures_differ = false;               ///< The members' messages have other numbers in them.

    /// Returns the members whose finding is on the line of `finding`. That is all of them, unless the rule is folded
    /// across lines.
    std::vector<const FindingInFunction*> members_on_its_line() const;
    bool operator==(const FoldedFinding&) const = default;
};

/// Folds findings for people to read, and ranks them. A finding that several functions have on one line becomes one.
/// All the findings of `debug-build` also become one, and so do all those of `precise-math`, whose message then lists
/// the lines and flags.
std::vector<FoldedFinding> fold_findings(std::vector<FindingInFunction> findings);

/// Returns the name of the template that a function is an instance of, or else its own name.
std::string_view template_name_of(const Function& function);

}  // namespace warpbench
