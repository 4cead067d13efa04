#pragma once

#include "panels/project/project_rows.hpp"
#include "widgets/sorted_rows.hpp"

#include <array>

namespace warpbench::gui {

/// A project's rows in the order of its files. Only the rows of a file that has a new digest are replaced.
class ProjectModel : public RowsModel {
public:
    explicit ProjectModel(QObject* parent);

    void setFiles(const ProjectFiles& files);

    const ProjectRow& row(int index) const { return projectRows_.at(static_cast<std::size_t>(index)); }
    /// Finds the row that stands for the same kernel or file. Returns -1 if there is none.
    int indexOf(const ProjectRow& wanted) const;
    /// The longest text that a column has had since the table was last empty.
    const QString& longestText(int column) const { return longestTexts_.at(static_cast<std::size_t>(column)); }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void replace(std::size_t first, std::size_t count, const std::vector<ProjectRow>& rows);

    std::vector<ProjectRow> projectRows_;
    std::array<QString, ProjectRow::columnCount> longestTexts_;
};

/// Sorts and filters a project's rows. Those that lack a figure come last, whichever way its column is sorted.
class SortedProjectRows : public SortedRows {
public:
    SortedProjectRows(ProjectModel& model, QObject* parent);

    /// Keeps the rows that have each of the words in their source, their kernel, or a standing that is shown.
    void setWords(const QString& typed, bool showsStandings);

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;

private:
    bool showsStandings_ = false;
};

}  // namespace warpbench::gui
