#pragma once

#include <QWidget>

class QScrollArea;
class QToolButton;

/// Containers for widgets that may need more room than they get. A container asks for almost no room itself, so that a
/// panel's content never moves the edges of the docks.
namespace warpbench::gui {

/// Returns an area that `content` fills, and that scrolls when it is smaller than the content's least size.
QScrollArea* scrollingWhenShort(QWidget* content);

/// Holds a row of controls. When the row does not fit, a button at its end scrolls it.
class OverflowRow : public QWidget {
public:
    explicit OverflowRow(QWidget* row);
    ~OverflowRow() override;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    int hiddenWidth() const;
    void moveAlong();
    void bringIntoSight(const QWidget* control);
    void placeRow();

    QWidget* viewport_;
    QWidget* row_;
    QToolButton* more_;
    int offset_ = 0;
};

}  // namespace warpbench::gui
