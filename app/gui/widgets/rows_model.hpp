#pragma once

#include "widgets/theme.hpp"

#include <QAbstractTableModel>
#include <QColor>
#include <QStringList>
#include <optional>
#include <vector>

namespace warpbench::gui {

/// A table of ready-made cells, which are replaced whole or some rows at a time.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int sortRole = Qt::UserRole;

    struct Cell {
        QString text{};
        std::optional<double> order{};    ///< The key for sorting. Without it, the text is the key.
        double share = 0;                 ///< The length of the bar under the text, from 0 to 1.
        bool quiet = false;               ///< The text has the muted colour.
        bool isText = false;              ///< It counts as text even outside the text columns.
        QString help{};                   ///< The tooltip, in place of the text.
        QColor Theme::* color = nullptr;  ///< The colour of the text, in place of the usual or the quiet one.
    };

    /// The first `textColumns` are aligned left, and the rest right.
    RowsModel(QStringList titles, int textColumns, QObject* parent);

    void setRows(std::vector<std::vector<Cell>> rows);
    /// Puts any number of rows in the place of `count` rows. Views keep their selection, as there is no reset.
    void replaceRows(int first, int count, std::vector<std::vector<Cell>> rows);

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
