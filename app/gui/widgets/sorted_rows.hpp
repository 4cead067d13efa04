#pragma once

#include <QCollator>
#include <QSortFilterProxyModel>

class QLineEdit;
class QTableView;

namespace warpbench::gui {

/// Sorts and filters the rows of a table. Texts sort as people read them, so that kernel2 comes before kernel10.
class SortedRows : public QSortFilterProxyModel {
public:
    /// The model gives the key for sorting in `keyRole`.
    SortedRows(int keyRole, QObject* parent);

    /// Shows these rows in a table. A click on a title sorts, and a third click brings back the model's own order.
    void showIn(QTableView& table);

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    QCollator collator_;
};

/// Makes the field for a table's filter. `name` is its placeholder and its accessible name. Escape clears it, and Down
/// or Enter goes on to the table.
QLineEdit* filterField(const QString& name, QTableView& table);

}  // namespace warpbench::gui
