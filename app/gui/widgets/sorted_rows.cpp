#include "widgets/sorted_rows.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QLocale>
#include <QTableView>

namespace warpbench::gui {
namespace {

class TableFilterField : public QLineEdit {
public:
    explicit TableFilterField(QTableView& table) : table_(table) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        if (key == Qt::Key_Escape) {
            clear();
        } else if (key == Qt::Key_Down || key == Qt::Key_Return || key == Qt::Key_Enter) {
            enterTable();
        } else {
            QLineEdit::keyPressEvent(event);
        }
    }

private:
    void enterTable() {
        if (table_.model()->rowCount() == 0) return;
        if (!table_.selectionModel()->hasSelection()) table_.selectRow(0);
        table_.setFocus();
    }

    QTableView& table_;
};

}  // namespace

// The collator of the C locale would ignore the numeric mode.
SortedRows::SortedRows(int keyRole, QObject* parent)
    : QSortFilterProxyModel(parent), collator_(QLocale(QLocale::English)) {
    setSortRole(keyRole);
    collator_.setNumericMode(true);
}

void SortedRows::showIn(QTableView& table) {
    table.setModel(this);
    table.horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table.horizontalHeader()->setSortIndicatorClearable(true);
    table.setSortingEnabled(true);
}

bool SortedRows::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    const QVariant first = left.data(sortRole());
    const QVariant second = right.data(sortRole());
    const bool areTexts = first.typeId() == QMetaType::QString && second.typeId() == QMetaType::QString;
    if (!areTexts) return QSortFilterProxyModel::lessThan(left, right);
    return collator_.compare(first.toString(), second.toString()) < 0;
}

QLineEdit* filterField(const QString& name, QTableView& table) {
    auto* field = new TableFilterField(table);
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    field->setClearButtonEnabled(true);
    field->setMaximumWidth(260);
    return field;
}

}  // namespace warpbench::gui
