#include "panels/editor/completion_list.hpp"

#include "panels/editor/code_editor.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int mostCompletionRows = 9;
constexpr int completionPadding = 7;

QColor colorOf(Completion::Kind kind) {
    switch (kind) {
        case Completion::Kind::keyword:
            return theme().keyword;
        case Completion::Kind::function:
            return theme().builtin;
        case Completion::Kind::type:
            return theme().type;
        case Completion::Kind::file:
            return theme().string;
        case Completion::Kind::variable:
        case Completion::Kind::word:
            break;
    }
    return theme().text;
}

}  // namespace

CompletionList::CompletionList(CodeEditor& editor) : QWidget(&editor), editor_(editor) {
    setAccessibleName(tr("Completions"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    hide();
}

void CompletionList::showAt(long position, std::vector<Completion> items) {
    items_ = std::move(items);
    current_ = 0;
    first_ = 0;
    if (items_.empty()) {
        hide();
        return;
    }
    if (const QFont wanted = Appearance::instance().codeFont(); font() != wanted) setFont(wanted);
    std::size_t longest = 24;
    for (const Completion& item : items_) longest = std::max(longest, item.label.size() + item.detail.size() + 3);
    const int characters = static_cast<int>(std::min<std::size_t>(longest, 64));
    const QSize wanted((characters * fontMetrics().averageCharWidth()) + (2 * completionPadding),
                       (std::min(rowCount(), mostCompletionRows) * rowHeight()) + 2);
    setGeometry(editor_.placeBeside(position, wanted, CodeEditor::Side::below, completionPadding));
    raise();
    show();
    update();
}

void CompletionList::moveBy(int rows) {
    const bool wraps = std::abs(rows) == 1;
    if (wraps) {
        current_ = (current_ + rows + rowCount()) % rowCount();
    } else {
        current_ = std::clamp(current_ + rows, 0, rowCount() - 1);
    }
    first_ = std::clamp(first_, current_ - mostCompletionRows + 1, current_);
    update();
}

void CompletionList::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().border);
    painter.fillRect(rect().adjusted(1, 1, -1, -1), theme().window);
    for (int row = first_; row < std::min(rowCount(), first_ + mostCompletionRows); ++row) {
        const Completion& item = items_[static_cast<std::size_t>(row)];
        const QRect band(1, 1 + ((row - first_) * rowHeight()), width() - 2, rowHeight());
        if (row == current_) painter.fillRect(band, theme().selection);

        QRect room = band.adjusted(completionPadding - 1, 0, -completionPadding, 0);
        const QString label = fontMetrics().elidedText(toQt(item.label), Qt::ElideRight, room.width());
        painter.setPen(row == current_ ? theme().bright : colorOf(item.kind));
        painter.drawText(room, Qt::AlignVCenter, label);
        room.setLeft(room.left() + fontMetrics().horizontalAdvance(label + "  "));
        painter.setPen(theme().muted);
        painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight,
                         fontMetrics().elidedText(toQt(item.detail), Qt::ElideRight, room.width()));
    }
    if (rowCount() <= mostCompletionRows) return;
    painter.fillRect(width() - 4, first_ * height() / rowCount(), 3, mostCompletionRows * height() / rowCount(),
                     theme().faint);
}

void CompletionList::mousePressEvent(QMouseEvent* event) {
    current_ = std::min(first_ + (static_cast<int>(event->position().y()) / rowHeight()), rowCount() - 1);
    emit clicked();
}

void CompletionList::wheelEvent(QWheelEvent* event) {
    if (event->angleDelta().y() != 0) moveBy(event->angleDelta().y() > 0 ? -2 : 2);
}

}  // namespace warpbench::gui
