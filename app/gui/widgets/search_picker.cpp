#include "widgets/search_picker.hpp"

#include "widgets/strings.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QScreen>
#include <QSortFilterProxyModel>
#include <QVBoxLayout>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int mostWithoutSearch = 12;

/// A text field that passes the arrow and page keys on to a list.
class SearchField : public QLineEdit {
public:
    explicit SearchField(QListView& list) : list_(list) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        const auto forList = {Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
        if (std::ranges::count(forList, event->key()) > 0) {
            QApplication::sendEvent(&list_, event);
        } else {
            QLineEdit::keyPressEvent(event);
        }
    }

private:
    QListView& list_;
};

}  // namespace

void SearchPicker::showPopup() {
    if (count() <= mostWithoutSearch) {
        QComboBox::showPopup();
        return;
    }
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setObjectName("searchPopup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    auto* matches = new QSortFilterProxyModel(popup);
    matches->setSourceModel(model());
    matches->setFilterRole(searchRole);
    // The list needs its parent's style before it measures a row.
    auto* list = new QListView(popup);
    list->setModel(matches);
    list->setUniformItemSizes(true);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setTextElideMode(Qt::ElideRight);
    list->setFocusPolicy(Qt::NoFocus);
    list->setCurrentIndex(matches->index(currentIndex(), 0));
    auto* field = new SearchField(*list);
    field->setAccessibleName(tr("Search"));
    field->setPlaceholderText(tr("Search %1 names").arg(count()));
    auto* column = new QVBoxLayout(popup);
    column->setContentsMargins(5, 5, 5, 5);
    column->addWidget(field);
    column->addWidget(list);

    const auto take = [this, popup, matches, list] {
        const int row = matches->mapToSource(list->currentIndex()).row();
        if (row < 0) return;
        popup->close();
        setCurrentIndex(row);
        emit activated(row);
    };
    connect(field, &QLineEdit::textChanged, list, [matches, list](const QString& text) {
        matches->setFilterRegularExpression(withAllWords(text));
        list->setCurrentIndex(matches->index(0, 0));
    });
    connect(field, &QLineEdit::returnPressed, this, take);
    connect(list, &QAbstractItemView::clicked, this, take);

    const QRect room = screen()->availableGeometry();
    popup->resize(QSize(960, 440).boundedTo(room.size()));
    const QPoint below = mapToGlobal(rect().bottomRight());
    popup->move(std::max(room.left(), below.x() - popup->width()), below.y() + 2);
    popup->show();
    list->scrollTo(list->currentIndex(), QAbstractItemView::PositionAtCenter);
    field->setFocus();
}

}  // namespace warpbench::gui
