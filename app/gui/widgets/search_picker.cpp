#include "widgets/search_picker.hpp"

#include "support/text.hpp"
#include "widgets/list_search_field.hpp"
#include "widgets/strings.hpp"

#include <QLineEdit>
#include <QListView>
#include <QScreen>
#include <QSortFilterProxyModel>
#include <QVBoxLayout>
#include <algorithm>

namespace warpbench::gui {

QWidget* showSearchList(QWidget& anchor, QAbstractItemModel& model, int current, const std::function<void(int)>& take) {
    auto* popup = new QFrame(&anchor, Qt::Popup);
    popup->setObjectName("searchPopup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    auto* matches = new QSortFilterProxyModel(popup);
    matches->setSourceModel(&model);
    matches->setFilterRole(SearchPicker::searchRole);
    // The list needs its parent's style before it measures a row.
    auto* list = new QListView(popup);
    list->setModel(matches);
    list->setUniformItemSizes(true);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setTextElideMode(Qt::ElideRight);
    list->setFocusPolicy(Qt::NoFocus);
    list->setCurrentIndex(matches->index(current, 0));
    auto* field = new ListSearchField(*list);
    field->setAccessibleName(SearchPicker::tr("Search"));
    field->setPlaceholderText(
        SearchPicker::tr("Search %1").arg(toQt(count_of(static_cast<std::size_t>(model.rowCount()), "name"))));
    auto* column = new QVBoxLayout(popup);
    column->setContentsMargins(5, 5, 5, 5);
    column->addWidget(field);
    column->addWidget(list);

    const auto takeCurrent = [take, popup, matches, list] {
        const int row = matches->mapToSource(list->currentIndex()).row();
        if (row < 0) return;
        popup->close();
        take(row);
    };
    QObject::connect(field, &QLineEdit::textChanged, list, [matches, list](const QString& text) {
        matches->setFilterRegularExpression(withAllWords(text));
        list->setCurrentIndex(matches->index(0, 0));
    });
    QObject::connect(field, &QLineEdit::returnPressed, popup, takeCurrent);
    QObject::connect(list, &QAbstractItemView::clicked, popup, takeCurrent);

    // Measuring every row of a long list would be slow, so such a list gets the greatest width.
    constexpr int mostMeasured = 200;
    int widest = model.rowCount() > mostMeasured ? 960 : std::max(anchor.width(), 280);
    for (int row = 0; row < std::min(model.rowCount(), mostMeasured); ++row)
        widest = std::max(widest, list->fontMetrics().horizontalAdvance(model.index(row, 0).data().toString()) + 48);
    const int rows = std::clamp(model.rowCount(), 1, 16);
    const QRect room = anchor.window()->geometry().intersected(anchor.screen()->availableGeometry());
    const int height = (rows * list->sizeHintForRow(0)) + field->sizeHint().height() + 22;
    popup->resize(QSize(std::min(widest, 960), height).boundedTo(room.size()));
    const QPoint below = anchor.mapToGlobal(anchor.rect().bottomLeft());
    popup->move(std::max(room.left(), std::min(below.x(), room.right() - popup->width())), below.y() + 2);
    popup->show();
    list->scrollTo(list->currentIndex(), QAbstractItemView::PositionAtCenter);
    field->setFocus();
    return popup;
}

void SearchPicker::showPopup() {
    if (count() == 0) return;
    showSearchList(*this, *model(), currentIndex(), [this](int row) {
        setCurrentIndex(row);
        emit activated(row);
    });
}

}  // namespace warpbench::gui
