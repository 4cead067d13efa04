#pragma once

#include "widgets/labels.hpp"
#include "widgets/searchable.hpp"

#include <QFrame>

class QLineEdit;

namespace warpbench::gui {

/// A bar above a view for finding text, and for replacing it where the view allows that.
class FindBar : public QFrame {
    Q_OBJECT

public:
    /// `view` is the widget behind `target`; it gets the keyboard back when the bar closes.
    FindBar(Searchable& target, QWidget* view);

    void openFind();
    void openReplace();
    void step(SearchStep step);
    /// Counts the matches again, after the view's text has changed.
    void recount();
    void showResult(SearchResult result);
    void showReplaced(int count);
    void showReadOnly();
    SearchQuery query() const;

signals:
    void replaceRequested(const QString& replacement);
    void replaceAllRequested(const QString& replacement);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QToolButton* addOption(const QString& text, const QString& name);
    QWidget* makeReplaceButtons();
    void dismiss();

    Searchable& target_;
    QWidget* view_;
    QLineEdit* text_;
    QLineEdit* replacement_;
    QWidget* replaceButtons_;
    QToolButton* matchCase_;
    QToolButton* wholeWord_;
    QToolButton* regex_;
    Label* count_ = new Label(Tone::muted);
    bool showsReplaced_ = false;
};

}  // namespace warpbench::gui
