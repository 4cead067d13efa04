#pragma once

#include "analysis/mix.hpp"

#include <QAbstractTableModel>

namespace warpbench::gui {

/// One row for the whole function and one for each loop, with a column for each class of instruction that occurs.
class MixModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { nameColumn, totalColumn, firstClassColumn };

    struct Row {
        QString name;
        std::uint32_t address = 0;
        Mix mix;
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// The first row must be the whole function's.
    void setRows(std::vector<Row> rows);
    const Row& row(int index) const { return rows_.at(static_cast<std::size_t>(index)); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::optional<InstructionClass> classOf(int column) const;

    std::vector<Row> rows_;
    std::vector<InstructionClass> classes_;
};

}  // namespace warpbench::gui
