#pragma once

#include <QComboBox>
#include <functional>

namespace warpbench::gui {

/// Shows a model's rows under `anchor`, with a field that searches their `SearchPicker::searchRole`. `take` is given
/// the chosen row. Returns the popup, which deletes itself when it closes.
QWidget* showSearchList(QWidget& anchor, QAbstractItemModel& model, int current, const std::function<void(int)>& take);

/// A combo box whose list comes with a field to search it by.
class SearchPicker : public QComboBox {
    Q_OBJECT

public:
    /// The item data that is searched.
    static constexpr int searchRole = Qt::UserRole + 1;

    void showPopup() override;
};

}  // namespace warpbench::gui
