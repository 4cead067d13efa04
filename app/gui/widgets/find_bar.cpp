#include "widgets/find_bar.hpp"

#include <QGridLayout>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace warpbench::gui {
namespace {

QLineEdit* makeFindField(const QString& name) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    return field;
}

}  // namespace

FindBar::FindBar(Searchable& target, QWidget* view)
    : target_(target),
      view_(view),
      text_(makeFindField(tr("Find"))),
      replacement_(makeFindField(tr("Replace with"))),
      replaceButtons_(makeReplaceButtons()),
      matchCase_(addOption("Aa", tr("Match case"))),
      wholeWord_(addOption("W", tr("Whole word"))),
      regex_(addOption(".*", tr("Regular expression"))) {
    setObjectName("findBar");
    auto* previous = iconButton("up", tr("Previous match (Shift+F3)"));
    auto* next = iconButton("down", tr("Next match (F3)"));
    auto* close = iconButton("close", tr("Close (Esc)"));
    count_->setAccessibleName(tr("Matches"));
    count_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("No matches")));
    count_->setAlignment(Qt::AlignCenter);

    auto* controls = new QHBoxLayout;
    controls->setSpacing(2);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{matchCase_, wholeWord_, regex_, count_, previous, next, close}) {
        controls->addWidget(widget);
    }
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 6, 4);
    grid->setSpacing(4);
    grid->addWidget(text_, 0, 0);
    grid->addLayout(controls, 0, 1);
    grid->addWidget(replacement_, 1, 0);
    grid->addWidget(replaceButtons_, 1, 1);
    grid->setColumnStretch(0, 1);
    setTabOrder(text_, replacement_);
    view->installEventFilter(this);

    connect(text_, &QLineEdit::textChanged, this, [this] { step(SearchStep::stay); });
    connect(previous, &QToolButton::clicked, this, [this] { step(SearchStep::previous); });
    connect(next, &QToolButton::clicked, this, [this] { step(SearchStep::next); });
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    replacement_->hide();
    replaceButtons_->hide();
    hide();
}

QToolButton* FindBar::addOption(const QString& text, const QString& name) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setCheckable(true);
    connect(button, &QToolButton::toggled, this, [this] { step(SearchStep::stay); });
    return button;
}

QWidget* FindBar::makeReplaceButtons() {
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(0, 0, 0, 0);
    auto* one = new QPushButton(tr("Replace"));
    auto* all = new QPushButton(tr("Replace all"));
    row->addWidget(one);
    row->addWidget(all);
    row->addStretch();
    connect(one, &QPushButton::clicked, this, [this] { emit replaceRequested(replacement_->text()); });
    connect(all, &QPushButton::clicked, this, [this] { emit replaceAllRequested(replacement_->text()); });
    return buttons;
}

void FindBar::openFind() {
    show();
    if (const QString seed = target_.searchSeed(); !seed.isEmpty() && !regex_->isChecked()) text_->setText(seed);
    step(SearchStep::stay);
    text_->selectAll();
    text_->setFocus();
}

void FindBar::openReplace() {
    replacement_->show();
    replaceButtons_->show();
    openFind();
}

void FindBar::step(SearchStep step) {
    show();
    showResult(target_.search(query(), step));
}

void FindBar::recount() {
    if (isHidden()) return;
    // "Replace all" changes the text too. The recount that this causes is skipped, so that "Replaced N" stays in sight.
    if (showsReplaced_) {
        showsReplaced_ = false;
        return;
    }
    step(SearchStep::recount);
}

bool FindBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress || isHidden()) return false;
    if (static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) dismiss();
    return false;
}

void FindBar::showResult(SearchResult result) {
    const bool failed = result.total == 0 && !text_->text().isEmpty();
    count_->setTone(failed ? Tone::error : Tone::muted);
    if (result.total == 0) {
        count_->setText(failed ? tr("No matches") : QString());
    } else {
        count_->setText(tr("%1 of %2").arg(result.current).arg(result.total));
    }
}

void FindBar::showReplaced(int count) {
    if (count == 0) {
        showResult({});
        return;
    }
    count_->setTone(Tone::muted);
    count_->setText(tr("Replaced %1").arg(count));
    showsReplaced_ = true;
}

void FindBar::showReadOnly() {
    count_->setTone(Tone::error);
    count_->setText(tr("Read-only"));
}

SearchQuery FindBar::query() const {
    return {text_->text(), matchCase_->isChecked(), wholeWord_->isChecked(), regex_->isChecked()};
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (enter && replacement_->hasFocus()) {
        emit replaceRequested(replacement_->text());
    } else if (enter) {
        step(event->modifiers().testFlag(Qt::ShiftModifier) ? SearchStep::previous : SearchStep::next);
    } else {
        QFrame::keyPressEvent(event);
    }
}

void FindBar::dismiss() {
    target_.search({}, SearchStep::stay);
    view_->setFocus();
    replacement_->hide();
    replaceButtons_->hide();
    hide();
}

}  // namespace warpbench::gui
