#pragma once

#include <QAbstractItemView>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <algorithm>

namespace warpbench::gui {

/// A text field that passes the arrow and page keys on to the list of its results.
class ListSearchField : public QLineEdit {
public:
    explicit ListSearchField(QAbstractItemView& list) : list_(list) {}

protected:
    void keyPressEvent(QKeyEvent* event) override {
        const auto forList = {Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
        if (std::ranges::count(forList, event->key()) > 0) {
            QCoreApplication::sendEvent(&list_, event);
            event->accept();
        } else {
            QLineEdit::keyPressEvent(event);
        }
    }

private:
    QAbstractItemView& list_;
};

}  // namespace warpbench::gui
