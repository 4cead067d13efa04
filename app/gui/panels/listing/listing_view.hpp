#pragma once

#include "panels/listing/listing_painter.hpp"
#include "support/files.hpp"
#include "widgets/searchable.hpp"

#include <QAbstractScrollArea>

namespace warpbench::gui {

/// Scrolls, selects and searches one section of a listing. Only the visible rows are ever laid out.
class ListingView : public QAbstractScrollArea, public Searchable {
    Q_OBJECT

public:
    ListingView();

    /// Keeps the scroll position and the selection, as far as the new rows reach.
    void setContent(ListingContent content);
    const ListingContent& content() const { return content_; }
    /// Names the file in the editor, with the map from its lines as built to the editor's.
    void setSource(const fs::path& file, const LineMap& toEditor);
    void setDimmed(bool dimmed);
    void setPressure(std::shared_ptr<const Pressure> pressure);
    void setColumns(ListingColumns columns);
    ListingColumns columns() const { return columns_; }

    void setLitRows(std::vector<std::size_t> rows);
    const std::vector<std::size_t>& litRows() const { return marks_.lit; }
    /// Scrolls to the lit rows, unless one is in sight.
    void revealLitRows();

    /// Marks rows, and scrolls to the first of them.
    void showEvidence(std::vector<std::size_t> rows);
    const std::vector<std::size_t>& evidenceRows() const { return marks_.evidence; }
    void setMentions(std::vector<Mention> mentions);
    const std::vector<Mention>& mentions() const { return marks_.mentions; }

    /// Selects a row and scrolls to it, as the user's choice.
    void chooseRow(int row);
    int currentRow() const { return current_; }
    int rowHeight() const { return layout_.rowHeight; }
    const ListingLayout& rowLayout() const { return layout_; }
    /// Returns the row at a point of the viewport, and the part of the row that is there.
    std::pair<int, ListingHit> hitAt(QPoint point) const;
    Q_INVOKABLE void selectAll();
    /// Copies the selected rows, or all of them when none is selected.
    Q_INVOKABLE void copy() const;
    void copyAll() const { copyRows(content_.rows()); }

    SearchResult search(const SearchQuery& query, SearchStep step) override;

signals:
    /// The user moved to a row.
    void rowChosen(int row);
    /// The user double-clicked a row, or pressed Enter on it.
    void rowActivated(int row);
    void placeRequested(const SourceLine& place);
    void clicked(int row, const ListingHit& hit);
    /// Other code is shown, or the same after a rebuild.
    void sectionChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    enum class Selection : std::uint8_t { move, extend };

    int rowCount() const { return static_cast<int>(content_.rows().size()); }
    int rowsInSight() const;
    int rowAt(int y) const;
    void moveTo(int row, Selection selection);
    void clearSelection();
    void scrollTo(int row);
    ListingColumns columnsThatFit() const;
    void layOut();
    void copyRows(std::span<const ListingRow> rows) const;

    ListingContent content_;
    ListingColumns columns_;
    ListingLayout layout_;
    QWidget* titles_;
    ListingMarks marks_;
    int current_ = -1;
    int anchor_ = -1;
};

}  // namespace warpbench::gui
