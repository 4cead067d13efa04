#pragma once

#include "inspect/inspection.hpp"

namespace warpbench {

/// Returns a built figure, or nothing when it is not known. A kernel's spills are its stores and loads together. Its
/// spills, registers and stack include those of the functions that it calls.
std::optional<double> value_of(GuardedFigure figure, const SweptKernel& kernel);

/// In a check of one source, a limit that cannot be checked is often an error. In a project it only counts as
/// unchecked, so that the other sources are still checked.
enum class CheckScope : std::uint8_t { one_source, project };

struct CheckRules {
    std::vector<Budget> budgets;  ///< the project's, and then the command line's
    std::optional<SweepResults> baseline{};
    CheckScope scope = CheckScope::one_source;
};

/// What the user states of how the kernels are launched. Only the budgets for traced figures read it.
struct StatedLaunches {
    std::span<const LaunchSpec> launches;  ///< all of the project's, guesses included
    Result<Parameters> parameters;
    BlockChoice blocks{};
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
    std::string launch{};                 ///< The launch that the figure is for, if the kernel has several.
    std::string lines_are{};              ///< Introduces `lines`, as in "The most registers are live".
    std::vector<QuotedLine> lines{};
    std::vector<Finding> findings{};  ///< what the trace says of a traced figure
    bool is_scaled = false;           ///< The figure was scaled up from chosen blocks.
};

/// A figure that a budget asked for, in one trace of a kernel.
struct TracedFigure {
    GuardedFigure figure = GuardedFigure::sector_waste;
    std::string launch{};           ///< It is empty unless the launch is the project's.
    std::optional<double> value{};  ///< It is unset when the figure went unchecked.
    bool is_scaled = false;
};

struct CheckedKernel {
    SweptKernel summary;
    std::string name;  ///< for people
    Target target;
    std::size_t limits = 0;  ///< How many limits the kernel was checked against.
    std::vector<Breach> breaches{};
    std::vector<TracedFigure> traced{};
    std::string source{};  ///< In a project, it is the path of the kernel's source from the top.
};

/// Something that a passing check does not vouch for.
struct Unchecked {
    enum class Kind : std::uint8_t {
        kernel,       ///< No limit applies to it, or the baseline does not have it.
        gone_kernel,  ///< The baseline has it, and the build does not.
        target,
        database_entry,  ///< One that was not built, or one of the baseline's that the database no longer has.
        figure,
        module,  ///< A part of a compiled file that could not be read.
        file,    ///< A .cu file of a project that its compile database lacks.
    };

    Kind kind = Kind::kernel;
    std::string target;
    std::string message;
    std::string stable_name{};  ///< of the kernel, if it concerns one
    std::optional<GuardedFigure> figure{};
    bool lacks_a_budget = false;  ///< It is a kernel that no limit is for.
    std::string source{};         ///< as `CheckedKernel::source`
};

/// Returns the kind's name in JSON.
std::string_view to_string(Unchecked::Kind kind);

struct CheckOutcome {
    std::string source;  ///< its file's name
    std::string toolkit_version{};
    std::vector<CheckedKernel> kernels{};
    std::vector<Unchecked> unchecked{};
    std::vector<std::string> notes{};
    bool is_strict = false;  ///< Whatever went unchecked fails it.

    std::size_t limits() const;
    std::size_t breaches() const;
    /// Whether a budget for a traced figure applied to any kernel, even if it could not be checked.
    bool has_traced_figures() const;
    std::size_t count(Unchecked::Kind kind) const;
    bool passes() const { return breaches() == 0 && (!is_strict || unchecked.empty()); }
    /// Counts a target as unchecked, unless it is counted already.
    void skip_target(const std::string& target, std::string message);
};

/// Whether a check covers all the kernels of its file, or those that the user has chosen.
enum class Coverage : std::uint8_t { all_kernels, chosen_kernels };

/// Checks `kernels`, which belong to the inspected build, against the rules, and adds them to `outcome`. `point` says
/// how they were built, and is given their summaries. Unless the scope is a project, it fails for a budget on a built
/// figure that is not known, and for a baseline that lacks the target. The breaches get their source text later, from
/// `add_breach_lines`.
Result<> check_kernels(const InspectionWithBlocks& inspected, std::span<const Function> kernels, Coverage coverage,
                       const CheckRules& rules, const StatedLaunches& launches, SweepPoint& point,
                       CheckOutcome& outcome, const std::stop_token& stop = {});

}  // namespace warpbench
