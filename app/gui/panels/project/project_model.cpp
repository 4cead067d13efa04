#include "panels/project/project_model.hpp"

#include "report/check/check_report.hpp"
#include "widgets/strings.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

static_assert(built_figures[ProjectRow::occupancyColumn - ProjectRow::firstFigureColumn] == GuardedFigure::occupancy);

QStringList projectColumnTitles() {
    QStringList titles{QObject::tr("Source"), QObject::tr("Kernel"), QObject::tr("Standing")};
    for (const GuardedFigure figure : built_figures) titles << toQt(title_of(figure));
    return titles << QObject::tr("Instructions") << QObject::tr("Warnings");
}

}  // namespace

ProjectModel::ProjectModel(QObject* parent) : RowsModel(projectColumnTitles(), ProjectRow::firstFigureColumn, parent) {}

/// The rows and the files are both sorted by source, so one pass drops the rows of files that have gone, and replaces
/// those of files that have changed.
void ProjectModel::setFiles(const ProjectFiles& files) {
    std::size_t first = 0;
    const auto countRowsWhile = [this, &first](const auto& holds) {
        std::size_t count = 0;
        while (first + count < projectRows_.size() && holds(projectRows_[first + count].source)) ++count;
        return count;
    };
    for (const auto& entry : files) {
        const std::string& source = entry.first;
        const std::size_t gone = countRowsWhile([&source](const std::string& each) { return each < source; });
        replace(first, gone, {});

        std::size_t count = countRowsWhile([&source](const std::string& each) { return each == source; });
        if (count == 0 || projectRows_[first].file.digest != entry.second.digest) {
            const std::vector<ProjectRow> rows = projectRowsOf(source, entry.second);
            replace(first, count, rows);
            count = rows.size();
        }
        first += count;
    }
    replace(first, projectRows_.size() - first, {});
    if (projectRows_.empty()) longestTexts_ = {};
}

void ProjectModel::replace(std::size_t first, std::size_t count, const std::vector<ProjectRow>& rows) {
    if (count == 0 && rows.empty()) return;
    std::vector<std::vector<Cell>> cells;
    cells.reserve(rows.size());
    for (const ProjectRow& each : rows) {
        const std::vector<Cell>& made = cells.emplace_back(each.cells());
        // The message in a file's row runs on over the other columns, and needs no room in its own.
        const std::size_t measured = each.kernel != nullptr ? made.size() : 1;
        for (std::size_t column = 0; column < measured; ++column) {
            QString& longest = longestTexts_.at(column);
            if (made[column].text.size() > longest.size()) longest = made[column].text;
        }
    }
    const auto start = projectRows_.begin() + static_cast<std::ptrdiff_t>(first);
    const auto next = projectRows_.erase(start, start + static_cast<std::ptrdiff_t>(count));
    projectRows_.insert(next, rows.begin(), rows.end());
    replaceRows(static_cast<int>(first), static_cast<int>(count), std::move(cells));
}

int ProjectModel::indexOf(const ProjectRow& wanted) const {
    const auto found =
        std::ranges::find_if(projectRows_, [&wanted](const ProjectRow& each) { return each.isSameAs(wanted); });
    return found == projectRows_.end() ? -1 : static_cast<int>(found - projectRows_.begin());
}

QVariant ProjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::InitialSortOrderRole) return RowsModel::headerData(section, orientation, role);
    // The first click on a title brings the worst to the top.
    const bool higherIsWorse = section >= ProjectRow::firstFigureColumn && section != ProjectRow::occupancyColumn;
    return higherIsWorse ? Qt::DescendingOrder : Qt::AscendingOrder;
}

SortedProjectRows::SortedProjectRows(ProjectModel& model, QObject* parent) : SortedRows(RowsModel::sortRole, parent) {
    setSourceModel(&model);
}

void SortedProjectRows::setWords(const QString& typed, bool showsStandings) {
    showsStandings_ = showsStandings;
    setFilterRegularExpression(withAllWords(typed));
}

bool SortedProjectRows::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    const QVariant leftKey = left.data(sortRole());
    const QVariant rightKey = right.data(sortRole());
    const bool isAscending = sortOrder() == Qt::AscendingOrder;
    // Equal rows keep the order of their files, whichever build finished first.
    if (leftKey.typeId() == rightKey.typeId() && leftKey == rightKey)
        return isAscending ? left.row() < right.row() : right.row() < left.row();

    const bool leftIsFigure = leftKey.typeId() == QMetaType::Double;
    const bool rightIsFigure = rightKey.typeId() == QMetaType::Double;
    if (leftIsFigure == rightIsFigure) return SortedRows::lessThan(left, right);
    return isAscending ? leftIsFigure : rightIsFigure;
}

bool SortedProjectRows::filterAcceptsRow(int row, const QModelIndex& parent) const {
    const auto textIn = [&](int column) { return sourceModel()->index(row, column, parent).data().toString(); };
    QString text = textIn(ProjectRow::sourceColumn) + ' ' + textIn(ProjectRow::kernelColumn);
    if (showsStandings_) text += ' ' + textIn(ProjectRow::standingColumn);
    return text.contains(filterRegularExpression());
}

}  // namespace warpbench::gui
