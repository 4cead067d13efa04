#pragma once

#include "panels/project/project_model.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

/// The table of a project's kernels, which keeps the user's place while its rows change.
class ProjectTable : public Table {
public:
    ProjectTable();

    void setFiles(const ProjectFiles& files);
    /// A comparison has a column of standings, by which it starts sorted.
    void setComparing(bool isComparing);
    void setFilter(const QString& typed);

    /// Returns nothing for an index that is not valid.
    std::optional<ProjectRow> projectRowAt(const QModelIndex& index) const;
    int hiddenRowCount() const { return model_->rowCount() - sorted_->rowCount(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QModelIndex shownIndexOf(const ProjectRow& row) const;
    int widthNeededBy(int column) const;
    void fitColumns();

    ProjectModel* model_ = new ProjectModel(this);
    SortedProjectRows* sorted_ = new SortedProjectRows(*model_, this);
    QString filter_;
    bool isComparing_ = false;
};

}  // namespace warpbench::gui
