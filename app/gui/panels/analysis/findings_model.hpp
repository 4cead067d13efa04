#pragma once

#include "live/live_findings.hpp"

#include <QAbstractTableModel>

namespace warpbench::gui {

/// Findings as rows, in their ranked order.
class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { idColumn, placeColumn, functionColumn, profileColumn, messageColumn, columns };
    enum Role : std::uint16_t { sortRole = Qt::UserRole, filterRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setEntries(std::vector<LiveFindings::Entry> entries);
    const std::vector<LiveFindings::Entry>& entries() const { return entries_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<LiveFindings::Entry> entries_;
    std::vector<std::string> functionNames_;  ///< For each entry, its function's label as it fits the column.
};

/// Names a place as "line 5", or as "helper.cuh:3" for a line of another file.
QString placeText(const Place& place);

}  // namespace warpbench::gui
