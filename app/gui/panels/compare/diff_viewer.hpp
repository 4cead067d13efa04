#pragma once

#include "panels/compare/diff_painter.hpp"

#include <QAbstractScrollArea>
#include <memory>
#include <set>

namespace warpbench::gui {

/// A diff in two columns that scroll together, with equal stretches folded. Only the rows in sight are drawn.
class DiffViewer : public QAbstractScrollArea {
    Q_OBJECT

public:
    enum class Direction : std::uint8_t { next, previous };

    DiffViewer();

    /// Keeps the scroll position, as far as the new rows reach.
    void setDiff(std::shared_ptr<const ListingDiff> diff);
    const std::shared_ptr<const ListingDiff>& diff() const { return diff_; }
    /// These name the parameters that each side's SASS reads. They are null for any other view.
    void setNames(std::shared_ptr<const ConstantNames> a, std::shared_ptr<const ConstantNames> b);
    void setFolds(const FoldOptions& folds);
    /// Lights the rows that come from these source lines of each side. A line of 0 lights nothing.
    void setLitLines(int a, int b);
    /// Scrolls to the lit rows, unless one is in sight.
    void revealLitRows();

    /// Goes to the first row of the next or previous run of changes, wrapping round.
    void goToChange(Direction direction);
    /// Unfolds a row of the diff if need be, and selects it.
    void goToRow(std::size_t row);
    /// Returns null when nothing or a fold is selected.
    const DiffRow* currentRow() const;
    /// Returns the number of rows and folds that can be scrolled through.
    std::size_t itemCount() const { return items_.size(); }
    int rowHeight() const { return painter_.rowHeight(); }
    /// Copies what is unfolded, as a unified diff.
    Q_INVOKABLE void copy() const;

signals:
    void rowChosen();
    void rowActivated();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void listItems();
    void layOut();
    bool isChange(int item) const;
    void select(int item);
    void bringIntoSight(int item);
    void unfoldCurrent();
    int rowsInSight() const;
    DiffPainter::Marks marksOf(const DiffRow& row) const;

    std::shared_ptr<const ListingDiff> diff_;
    std::shared_ptr<const ConstantNames> namesOfA_;
    std::shared_ptr<const ConstantNames> namesOfB_;
    FoldOptions folds_;
    std::set<std::size_t> unfolded_;  ///< The folds that the user has opened, by their first row.
    std::vector<Stretch> items_;      ///< Each is a fold, or one row.
    DiffPainter painter_;
    int current_ = -1;
    int litA_ = 0;
    int litB_ = 0;
};

}  // namespace warpbench::gui
