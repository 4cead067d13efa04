#include "resources/problems_model.hpp"

#include "report/text_report.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

QString cellText(const Diagnostic& d, int column) {
    if (column == ProblemsModel::severityColumn) return toQt(to_string(d.severity));
    if (column == ProblemsModel::placeColumn) {
        return d.file.empty() ? QString() : pathText(fs::path(d.file).filename()) + ':' + QString::number(d.line);
    }
    return toQt(d.detail.empty() ? d.message : fmt::format("{} ({})", d.message, d.detail)).simplified();
}

}  // namespace

void ProblemsModel::setDiagnostics(std::vector<Diagnostic> diagnostics) {
    if (diagnostics == diagnostics_) return;
    beginResetModel();
    diagnostics_ = std::move(diagnostics);
    endResetModel();
}

int ProblemsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(diagnostics_.size());
}

int ProblemsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Diagnostic& d = diagnostics_.at(static_cast<std::size_t>(index.row()));
    const bool severity = index.column() == severityColumn;
    switch (role) {
        case Qt::DisplayRole:
            return cellText(d, index.column());
        case Qt::DecorationRole:
            return severity ? icon(d.severity) : QVariant();
        case Qt::ToolTipRole:
            return plainTooltip(toQt(diagnostics_text({&d, 1})).trimmed());
        case Qt::ForegroundRole:
            return severity ? theme().color(d.severity)
                            : (index.column() == placeColumn ? theme().muted : theme().text);
        default:
            return {};
    }
}

}  // namespace warpbench::gui
