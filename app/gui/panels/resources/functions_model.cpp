#include "panels/resources/functions_model.hpp"

#include "analysis/occupancy_steps.hpp"
#include "model/figures.hpp"
#include "names/labels.hpp"
#include "parse/template_arguments.hpp"
#include "report/build/findings_report.hpp"
#include "report/build/text_report.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QStringList>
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

bool isSpillFigure(const FigureColumn& column) {
    return column.field == &Resources::spill_store_bytes || column.field == &Resources::spill_load_bytes;
}

}  // namespace

FunctionsModel::FunctionsModel(const LiveOccupancy& occupancy, QObject* parent)
    : QAbstractTableModel(parent), occupancy_(occupancy) {}

void FunctionsModel::setBuild(std::shared_ptr<const Build> build) {
    if (build == build_) return;
    beginResetModel();
    build_ = std::move(build);
    rows_.clear();
    spills_.clear();
    occupancies_.clear();
    largest_.assign(figure_columns.size(), 0);
    if (build_) {
        for (const auto& kernel : build_->kernels) rows_.push_back(&kernel);
        for (const auto& function : build_->functions) rows_.push_back(&function);
    }
    for (const Function* function : rows_) {
        spills_.push_back(build_->with_callees(*function, &Resources::spill_store_bytes) > 0);
        for (std::size_t i = 0; i < figure_columns.size(); ++i) {
            largest_[i] = std::max(largest_[i], (function->resources.*figure_columns[i].field).value_or(0));
        }
    }
    cutNames();
    endResetModel();
}

void FunctionsModel::forgetOccupancies() {
    if (occupancies_.empty()) return;
    occupancies_.clear();
    emit dataChanged(index(0, occupancyColumn), index(rowCount() - 1, occupancyColumn));
}

void FunctionsModel::fitNamesTo(std::size_t characters) {
    if (nameCharacters_ == characters) return;
    nameCharacters_ = characters;
    cutNames();
    if (!rows_.empty()) emit dataChanged(index(0, nameColumn), index(rowCount() - 1, nameColumn), {Qt::DisplayRole});
}

void FunctionsModel::cutNames() {
    cutNames_.clear();
    if (std::cmp_less_equal(longestName().size(), nameCharacters_)) return;
    std::vector<std::string> labels;
    labels.reserve(rows_.size());
    for (const Function* function : rows_) labels.push_back(function->label);
    cutNames_ = fitted_apart(labels, nameCharacters_);
}

QString FunctionsModel::longestName() const {
    if (rows_.empty()) return {};
    return toQt(std::ranges::max(rows_, {}, [](const Function* function) { return function->label.size(); })->label);
}

std::vector<const Function*> FunctionsModel::spillingFunctions() const {
    std::vector<const Function*> spilling;
    for (int row = 0; row < rowCount(); ++row) {
        if (spills(row) && function(row).inside.empty()) spilling.push_back(&function(row));
    }
    return spilling;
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
    if (index.column() == nameColumn) return nameData(index.row(), role);
    if (index.column() == occupancyColumn) return occupancyData(index.row(), role);
    switch (role) {
        case Qt::DisplayRole:
        case sortRole:
            return kindOf(index.row());
        case Qt::ToolTipRole:
            if (const Function* caller = kernelHolding(*build_, shown)) return plainTooltip(toQt(caller->display_name));
            return {};
        case Qt::ForegroundRole:
            return theme().muted;
        default:
            return {};
    }
}

QVariant FunctionsModel::nameData(int row, int role) const {
    const Function& shown = function(row);
    switch (role) {
        case Qt::DisplayRole:
            return toQt(cutNames_.empty() ? shown.label : cutNames_.at(static_cast<std::size_t>(row)));
        case sortRole:
            return toQt(shown.label);
        case filterRole:
            return toQt(shown.display_name + ' ' + shown.name);
        case Qt::ToolTipRole: {
            QStringList lines{toQt(shown.display_name), toQt(shown.name)};
            if (!shown.template_arguments.empty()) lines.prepend(toQt(arguments_text(shown.template_arguments)));
            const bool spillsItself = shown.resources.spill_store_bytes.value_or(0) > 0;
            if (spills(row))
                lines << (spillsItself ? tr("This function spills registers.")
                                       : tr("A device function that it calls spills."));
            return plainTooltip(lines.join('\n'));
        }
        case Qt::DecorationRole:
            return spills(row) ? findingIcon(Severity::warning) : QVariant();
        case Qt::ForegroundRole:
            return spills(row) ? theme().warning : theme().text;
        default:
            return {};
    }
}

const FunctionsModel::KernelOccupancy& FunctionsModel::occupancyOf(int row) const {
    if (const auto known = occupancies_.find(row); known != occupancies_.end()) return known->second;
    OccupancyBlocks blocks = occupancy_.blocksOf(function(row));
    Result<Occupancy> occupancy = occupancy_of(function(row), build_->config.target, blocks.shape);
    return occupancies_.emplace(row, KernelOccupancy{std::move(blocks), std::move(occupancy)}).first->second;
}

QVariant FunctionsModel::occupancyData(int row, int role) const {
    if (role == Qt::TextAlignmentRole) return alignRight;
    const KernelOccupancy* known = std::cmp_less(row, build_->kernels.size()) ? &occupancyOf(row) : nullptr;
    if (known == nullptr || !known->occupancy) {
        if (role == Qt::DisplayRole) return figureText({}, Unit::count);
        // An occupancy is at most 1, so a row without one sorts after all the others.
        if (role == sortRole) return 2.0;
        if (role == Qt::ForegroundRole) return theme().faint;
        if (role != Qt::ToolTipRole) return {};
        if (known == nullptr) return tr("Occupancy applies only to kernels");
        return plainTooltip(sentence(known->occupancy.error().message));
    }

    const OccupancyBlocks& blocks = known->blocks;
    const Occupancy& occupancy = *known->occupancy;
    switch (role) {
        case Qt::DisplayRole:
            if (!blocks.isAssumed) return toQt(percent_text(occupancy));
            return tr("%1 at %2").arg(toQt(percent_text(occupancy))).arg(blocks.shape.threads);
        case sortRole:
        case BarDelegate::shareRole:
            return occupancy.fraction();
        case Qt::ToolTipRole:
            return plainTooltip(
                tr("%1, limited by %2.\n%3.")
                    .arg(toQt(residents_text(occupancy)), toQt(limiters_text(occupancy)), blocks.originText()));
        case Qt::ForegroundRole:
            if (occupancy.blocks == 0) return theme().error;
            return blocks.isAssumed ? theme().muted : theme().bright;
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
            if (value.value_or(0) == 0) return theme().faint;
            return isSpillFigure(column) ? theme().warning : theme().bright;
        case BarDelegate::colorRole:
            return isSpillFigure(column) ? theme().warning : QVariant();
        case BarDelegate::shareRole:
            // The bars compare functions, so a single function gets none.
            if (rows_.size() < 2 || largest_[figure] == 0) return {};
            return static_cast<double>(value.value_or(0)) / static_cast<double>(largest_[figure]);
        default:
            return {};
    }
}

QVariant FunctionsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (section == occupancyColumn) {
        if (role == Qt::TextAlignmentRole) return alignRight;
        if (role == Qt::ToolTipRole)
            return tr(
                "The share of an SM's warps that the kernel can fill. \u201Cat 256\u201D means that a block size of "
                "256 was assumed");
        return role == Qt::DisplayRole ? tr("Occupancy") : QVariant();
    }
    if (section < firstFigureColumn) {
        if (role != Qt::DisplayRole) return {};
        return section == nameColumn ? tr("Name") : tr("Kind");
    }
    const FigureColumn& column = figure_columns.at(static_cast<std::size_t>(section - firstFigureColumn));
    if (role == Qt::TextAlignmentRole) return alignRight;
    if (role == Qt::InitialSortOrderRole) return Qt::DescendingOrder;
    if (role == Qt::ToolTipRole) return toQt(column.help);
    return role == Qt::DisplayRole ? toQt(column.title) : QVariant();
}

}  // namespace warpbench::gui
