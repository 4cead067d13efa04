#pragma once

#include "live/live_findings.hpp"

#include <QAbstractTableModel>

namespace warpbench::gui {

/// Findings as rows, in their ranked order.
class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { idColumn, placeColumn, functionColumn, profileColumn, messageColumn, columns };

    using QAbstractTableModel::QAbstractTableModel;

    void setEntries(std::vector<LiveFindings::Entry> entries);
    const std::vector<LiveFindings::Entry>& entries() const { return entries_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<LiveFindings::Entry> entries_;
};

/// Names a place as "line 5", or as "helper.cuh:3" for a line of another file.
QString placeText(const Place& place);

}  // namespace warpbench::gui
