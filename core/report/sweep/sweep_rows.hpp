#pragma once

#include "model/sweep.hpp"

/// A sweep's results as rows and columns, for tables, plots and CSV.
namespace warpbench {

/// One kernel of one point. It points into the results.
struct SweepRow {
    const SweepPoint* point = nullptr;
    const SweptKernel* kernel = nullptr;  ///< null where it was not built
    /// The point's coordinates, with the kernel, the GPU's name, and a `version_key` where sources or launches differ.
    Coordinates at{};

    const SweptTime* time() const { return point->time ? &*point->time : nullptr; }
    bool is_driver_compiled() const { return point->time && point->time->loaded_as == LoadedAs::ptx_jit; }
    std::string value(const std::string& key) const { return at.contains(key) ? at.at(key) : ""; }
};

/// The key of an extra axis, which tells apart points that were made from different sources, flags or launches.
inline const std::string version_key = "Version";

struct SweepTable {
    explicit SweepTable(const SweepResults& results);

    std::vector<SweepRow> rows;   ///< in the order of the axes
    std::vector<SweepAxis> axes;  ///< those with more than one value, and the GPU
    bool has_times = false;

    const SweepAxis* find(std::string_view key) const;
    /// The row's values on the axes that vary, such as "sm_80, cap 32".
    std::string label(const SweepRow& row) const;
    std::vector<const SweepRow*> all_rows() const;
    /// Returns the keys of the axes that have more than one value.
    std::vector<std::string> varying_keys() const;
    /// Labels what all rows share, such as "sm_90, gemv, CUDA 13.0".
    std::string common_label() const;
};

enum class SweepFigure : std::uint8_t {
    time,
    bandwidth,
    arithmetic,
    registers,
    spills,
    occupancy,
    instructions,
    shared,
    executed,
    sectors,
    sector_waste,
    passes,
    bank_waste
};

struct SweepFigureName {
    SweepFigure figure;
    std::string_view title;
    std::string_view unit;  ///< of `figure_of`
    bool is_measured;
};

inline constexpr auto sweep_figures = std::to_array<SweepFigureName>({
    {SweepFigure::time, "Time", "\u00B5s", true},
    {SweepFigure::bandwidth, "Bandwidth", "GB/s", true},
    {SweepFigure::arithmetic, "Arithmetic", "GFLOP/s", true},
    {SweepFigure::registers, "Registers", "", false},
    {SweepFigure::spills, "Spills", "B", false},
    {SweepFigure::occupancy, "Occupancy", "%", false},
    {SweepFigure::instructions, "Instructions", "", false},
    {SweepFigure::shared, "Shared memory", "B", false},
    {SweepFigure::executed, "Traced instructions", "", false},
    {SweepFigure::sectors, "Traced global sectors", "", false},
    {SweepFigure::sector_waste, "Traced sector waste", "\u00D7", false},
    {SweepFigure::passes, "Traced shared passes", "", false},
    {SweepFigure::bank_waste, "Traced bank waste", "\u00D7", false},
});

constexpr const SweepFigureName& name_of(SweepFigure figure) {
    return sweep_figures.at(static_cast<std::size_t>(figure));
}

constexpr bool is_a_traced_total(SweepFigure figure) {
    return figure == SweepFigure::executed || figure == SweepFigure::sectors || figure == SweepFigure::passes;
}

constexpr bool is_better_when_higher(SweepFigure figure) {
    return figure == SweepFigure::bandwidth || figure == SweepFigure::arithmetic || figure == SweepFigure::occupancy;
}

/// Returns a row's figure, if it has it. Shared memory is the sum of static and dynamic, and a waste is a traced total
/// divided by its ideal.
std::optional<double> figure_of(const SweepRow& row, SweepFigure figure);
/// Writes a figure with its unit. Returns empty text when the row does not have the figure.
std::string figure_text(const SweepRow& row, SweepFigure figure);
/// Says in a word or two why a point has no figure, such as "cannot run".
std::string gap_text(const SweepRow& row);

constexpr std::string_view differing_mark = "\u2260";
constexpr std::string_view unchecked_mark = "?";
/// Returns one of these marks for a time whose outputs are in doubt, and otherwise empty text.
std::string_view doubt_mark(const SweepRow& row);

/// Says what ran and what was noticed, or why the point failed. Returns empty text for a plain point.
std::string remark_text(const SweepRow& row);

}  // namespace warpbench
