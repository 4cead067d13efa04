#pragma once

#include "model/build.hpp"

#include <QAbstractTableModel>
#include <memory>

namespace warpbench::gui {

/// A build's kernels and device functions, with a column for each figure.
class FunctionsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { nameColumn, kindColumn, firstFigureColumn };
    enum Role : std::uint16_t { sortRole = Qt::UserRole, filterRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setBuild(std::shared_ptr<const Build> build);
    const Function& function(int row) const { return *rows_.at(static_cast<std::size_t>(row)); }
    /// Returns -1 for a function of another build.
    int rowOf(const Function* function) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString kindOf(int row) const;
    QVariant figureData(const Function& function, std::size_t figure, int role) const;

    std::shared_ptr<const Build> build_;
    std::vector<const Function*> rows_;
    std::vector<std::int64_t> largest_;
};

}  // namespace warpbench::gui
