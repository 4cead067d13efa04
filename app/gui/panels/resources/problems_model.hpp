#pragma once

#include "model/diagnostic.hpp"

#include <QAbstractTableModel>
#include <vector>

namespace warpbench::gui {

/// Diagnostics as rows, in the compiler's order.
class ProblemsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { severityColumn, placeColumn, messageColumn, columns };

    using QAbstractTableModel::QAbstractTableModel;

    void setDiagnostics(std::vector<Diagnostic> diagnostics);
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace warpbench::gui
