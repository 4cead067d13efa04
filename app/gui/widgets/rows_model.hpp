#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <QStringList>
#include <optional>
#include <vector>

namespace warpbench::gui {

/// A table of ready-made cells, for lists that are short and rebuilt whole.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int sortRole = Qt::UserRole;

    struct Cell {
        QString text{};
        std::optional<double> order{};  ///< The key for sorting. Without it, the text is the key.
        double share = 0;               ///< The length of the bar under the text, from 0 to 1.
        bool quiet = false;
        bool isText = false;  ///< It counts as text even outside the text columns.
        QString help{};       ///< The tooltip, in place of the text.
    };

    /// The first `textColumns` are aligned left, and the rest right.
    RowsModel(QStringList titles, int textColumns, QObject* parent);

    void setRows(std::vector<std::vector<Cell>> rows);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    bool isTextColumn(int column) const { return column < textColumns_; }

    QStringList titles_;
    int textColumns_;
    std::vector<std::vector<Cell>> rows_;
};

}  // namespace warpbench::gui
