#pragma once

#include "widgets/labels.hpp"

#include <QDockWidget>
#include <functional>

class QHBoxLayout;
class QPushButton;
class QStackedWidget;
class QToolButton;

namespace warpbench::gui {

/// Something the user can do about a message.
struct Offer {
    QString text;
    std::function<void()> act;
};

/// A dock whose title bar is a row of the panel's own controls. Its body shows the content, or the reason why there is
/// none. A panel works at any size, because whatever does not fit scrolls.
class Panel : public QDockWidget {
    Q_OBJECT

public:
    /// `name` identifies the panel in the saved layout, and must not change between releases.
    Panel(const QString& name, const QString& title);

    /// Hides the title while the panel has a tab, because the tab shows the title already.
    void setTabbed(bool tabbed);
    /// Brings the panel to the front and gives it the keyboard.
    void reveal();
    /// Says why the panel is empty. The text is empty while the panel shows its content.
    QString emptyReason() const;

    /// A panel that fills the window has a button to end that, and can be neither dragged nor closed.
    void setFillsWindow(bool fills);

    void setVisible(bool visible) override;

signals:
    /// The panel is closed, and something is about to show it.
    void aboutToOpen();
    /// The user wants the panel to fill the window, or to stop doing so.
    void maximizeToggled();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    QHBoxLayout* header() const { return header_; }
    void setContent(QWidget* content);
    void showContent();
    void showEmpty(const QString& headline, const QString& detail = {}, Offer offer = {});

private:
    QWidget* makeHeaderBar();
    void addWindowButtons(QHBoxLayout& row);
    QWidget* makeEmptyState();

    QHBoxLayout* header_;
    Label* title_ = new Label(Tone::bright);
    QToolButton* restoreButton_ = iconButton("restore", tr("Restore the layout (F11)"));
    QStackedWidget* body_;
    QWidget* content_ = nullptr;
    Label* headline_ = new Label(Tone::bright);
    Label* detail_ = new Label(Tone::muted);
    QPushButton* offerButton_;
    Offer offer_;
};

}  // namespace warpbench::gui
