#pragma once

#include "live/live_project.hpp"
#include "widgets/rows_model.hpp"

namespace warpbench::gui {

/// A kernel of the project, or a file that has none to show. The pointers lead into the file's digest.
struct ProjectRow {
    enum Column : std::uint8_t {
        sourceColumn,
        kernelColumn,
        standingColumn,
        firstFigureColumn,
        occupancyColumn = firstFigureColumn + 4,
        instructionsColumn,
        warningsColumn,
        columnCount
    };

    std::string source{};
    ProjectFile file{};
    const KernelDigest* kernel = nullptr;  ///< Side B's kernel, or A's if only A has it. It is null in a file's row.
    const PairDigest* pair = nullptr;
    bool isOnlyInA = false;

    /// Whether both rows stand for one kernel, or for one file.
    bool isSameAs(const ProjectRow& other) const;
    std::vector<RowsModel::Cell> cells() const;
};

/// Each file has at least one row.
std::vector<ProjectRow> projectRowsOf(const std::string& source, const ProjectFile& file);

}  // namespace warpbench::gui
