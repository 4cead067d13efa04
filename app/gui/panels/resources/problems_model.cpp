#include "panels/resources/problems_model.hpp"

#include "report/build/text_report.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

namespace warpbench::gui {
namespace {

QString problemCellText(const Diagnostic& diagnostic, int column) {
    if (column == ProblemsModel::severityColumn) return toQt(to_string(diagnostic.severity));
    if (column == ProblemsModel::placeColumn) {
        if (diagnostic.file.empty()) return {};
        return pathText(fs::path(diagnostic.file).filename()) + ':' + QString::number(diagnostic.line);
    }
    if (diagnostic.detail.empty()) return toQt(diagnostic.message).simplified();
    return toQt(fmt::format("{} ({})", diagnostic.message, diagnostic.detail)).simplified();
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
    const Diagnostic& diagnostic = diagnostics_.at(static_cast<std::size_t>(index.row()));
    const bool isSeverity = index.column() == severityColumn;
    switch (role) {
        case Qt::DisplayRole:
            return problemCellText(diagnostic, index.column());
        case Qt::DecorationRole:
            return isSeverity ? icon(diagnostic.severity) : QVariant();
        case Qt::ToolTipRole:
            return plainTooltip(toQt(diagnostics_text({&diagnostic, 1})).trimmed());
        case Qt::ForegroundRole:
            if (isSeverity) return theme().color(diagnostic.severity);
            return index.column() == placeColumn ? theme().muted : theme().text;
        default:
            return {};
    }
}

}  // namespace warpbench::gui
