#include "panels/resources/functions_model.hpp"

#include "model/figures.hpp"
#include "report/build/text_report.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int alignRight = (Qt::AlignRight | Qt::AlignVCenter).toInt();

const Function* kernelHolding(const Build& build, const Function& copy) {
    if (copy.inside.empty()) return nullptr;
    const auto found = std::ranges::find_if(build.kernels, [&copy](const Function& kernel) {
        return kernel.name == copy.inside && kernel.module == copy.module;
    });
    return found == build.kernels.end() ? nullptr : &*found;
}

}  // namespace

void FunctionsModel::setBuild(std::shared_ptr<const Build> build) {
    if (build == build_) return;
    beginResetModel();
    build_ = std::move(build);
    rows_.clear();
    largest_.assign(figure_columns.size(), 0);
    if (build_) {
        for (const auto& kernel : build_->kernels) rows_.push_back(&kernel);
        for (const auto& function : build_->functions) rows_.push_back(&function);
    }
    for (const Function* function : rows_) {
        for (std::size_t i = 0; i < figure_columns.size(); ++i) {
            largest_[i] = std::max(largest_[i], (function->resources.*figure_columns[i].field).value_or(0));
        }
    }
    endResetModel();
}

int FunctionsModel::rowOf(const Function* function) const {
    const auto found = std::ranges::find(rows_, function);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int FunctionsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int FunctionsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : firstFigureColumn + static_cast<int>(figure_columns.size());
}

QString FunctionsModel::kindOf(int row) const {
    if (std::cmp_less(row, build_->kernels.size())) return tr("kernel");
    const Function* caller = kernelHolding(*build_, function(row));
    if (caller == nullptr) return tr("device");
    // The whole label would take the room of the names, so the tooltip says which overload or instance this is.
    return tr("device, in %1").arg(toQt(before(caller->short_name, "<")));
}

QVariant FunctionsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Function& shown = function(index.row());
    if (index.column() >= firstFigureColumn)
        return figureData(shown, static_cast<std::size_t>(index.column() - firstFigureColumn), role);
    const bool name = index.column() == nameColumn;
    switch (role) {
        case Qt::DisplayRole:
        case sortRole:
            return name ? toQt(shown.label) : kindOf(index.row());
        case filterRole:
            return toQt(shown.display_name + ' ' + shown.name);
        case Qt::ToolTipRole:
            if (name) return plainTooltip(toQt(shown.display_name + '\n' + shown.name));
            if (const Function* caller = kernelHolding(*build_, shown)) return plainTooltip(toQt(caller->display_name));
            return {};
        case Qt::ForegroundRole:
            return name ? theme().text : theme().muted;
        default:
            return {};
    }
}

QVariant FunctionsModel::figureData(const Function& function, std::size_t figure, int role) const {
    const FigureColumn& column = figure_columns.at(figure);
    const Figure value = function.resources.*column.field;
    switch (role) {
        case Qt::DisplayRole:
            return figureText(value, column.unit);
        case sortRole:
            return static_cast<qlonglong>(value.value_or(-1));
        case Qt::TextAlignmentRole:
            return alignRight;
        case Qt::ForegroundRole:
            return value.value_or(0) == 0 ? theme().faint : theme().bright;
        case BarDelegate::shareRole:
            // A bar with nothing beside it compares nothing.
            if (rows_.size() < 2 || largest_[figure] == 0) return {};
            return static_cast<double>(value.value_or(0)) / static_cast<double>(largest_[figure]);
        default:
            return {};
    }
}

QVariant FunctionsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (section < firstFigureColumn) {
        if (role != Qt::DisplayRole) return {};
        return section == nameColumn ? tr("Name") : tr("Kind");
    }
    const FigureColumn& column = figure_columns.at(static_cast<std::size_t>(section - firstFigureColumn));
    if (role == Qt::TextAlignmentRole) return alignRight;
    if (role == Qt::ToolTipRole) return toQt(column.help);
    return role == Qt::DisplayRole ? toQt(column.title) : QVariant();
}

}  // namespace warpbench::gui
