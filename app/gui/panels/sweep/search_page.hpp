#pragma once

#include "report/sweep/sweep_rows.hpp"
#include "widgets/labels.hpp"

class QPushButton;

namespace warpbench::gui {

class RowsModel;
class SearchChart;
class Table;

/// A search as it goes on and once it has ended: its best time, its points, and which parameters mattered.
class SearchPage : public QWidget {
    Q_OBJECT

public:
    SearchPage();

    /// The results must be those of a search. They and the table must live until the next call, and may be null.
    void setSearch(const SweepResults* results, const SweepTable* table);

signals:
    void chosen(const warpbench::SweepRow* row, Qt::KeyboardModifiers modifiers);

private:
    void showWinner(const SweepResults& results, const SweepTable& table);
    void showInfluences(const SweepResults& results);

    Label* headline_ = new Label(Tone::bright);
    Label* proof_ = new Label(Tone::muted);
    QPushButton* use_;
    Label* adoption_ = new Label(Tone::normal);
    SearchChart* chart_;
    Table* influences_;
    RowsModel* influenceRows_;
    Label* tally_ = new Label(Tone::muted);
    const SweepRow* winner_ = nullptr;
};

}  // namespace warpbench::gui
