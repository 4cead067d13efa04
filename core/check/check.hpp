#pragma once

#include "inspect/inspection.hpp"

namespace warpbench {

/// Returns a guarded figure, or nothing when it is not known. A kernel's spills are its stores and loads together. Its
/// spills, registers and stack include those of the functions that it calls.
std::optional<double> value_of(GuardedFigure figure, const SweptKernel& kernel);

struct CheckRules {
    std::vector<Budget> budgets;  ///< the project's, and then the command line's
    std::optional<SweepResults> baseline{};
};

struct QuotedLine {
    Place place;
    std::string text{};  ///< empty when the file is not at hand
};

/// A figure on the wrong side of a limit.
struct Breach {
    GuardedFigure figure = GuardedFigure::registers;
    double value = 0;
    double limit = 0;
    std::optional<std::string> budget{};  ///< its name; unset when the limit is the baseline's figure
    std::string lines_are{};              ///< "The most registers are live"
    std::vector<QuotedLine> lines{};
};

struct CheckedKernel {
    SweptKernel summary;
    std::string name;  ///< for people
    Target target;
    std::size_t limits = 0;  ///< how many limits it was held to
    std::vector<Breach> breaches{};
};

struct CheckOutcome {
    std::string source;  ///< its file's name
    std::string toolkit_version{};
    std::vector<CheckedKernel> kernels{};
    std::vector<std::string> notes{};

    std::size_t limits() const;
    std::size_t breaches() const;
};

/// Holds `kernels`, which belong to the inspected build, to the rules, and adds them to `outcome`. `point` says how
/// they were built, and is given their summaries. A budget for a figure that is not known is an error, and so is a
/// baseline that does not have the target.
Result<> check_kernels(const InspectionWithBlocks& inspected, std::span<const Function> kernels,
                       const CheckRules& rules, const CompileOptions& options, SweepPoint& point, CheckOutcome& outcome,
                       const std::stop_token& stop = {});

}  // namespace warpbench
