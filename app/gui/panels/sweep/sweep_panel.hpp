#pragma once

#include "panels/sweep/point_actions.hpp"
#include "report/sweep/sweep_plot.hpp"
#include "support/files.hpp"
#include "widgets/panel.hpp"

class QCheckBox;
class QComboBox;
class QTabBar;
class QPushButton;
class QStackedWidget;

namespace warpbench::gui {

class LiveSweep;
class Machine;
class PlotControls;
class PlotPage;
class SearchPage;
class SourceFile;
class SweepTableView;
struct SearchChoice;
struct ShownSweep;

/// Chooses and runs a sweep, and shows its results as a plot, a heat map or a table. A search gets a fourth page.
class SweepPanel : public Panel {
    Q_OBJECT

public:
    SweepPanel(SourceFile& source, const Machine& machine, LiveSweep& sweep, const PointActions& points);

    void sweepAllTargets();
    void editSweep();
    /// Searches the chosen sweep, or opens the dialog if there is none.
    void tune();
    void askForResults();
    void askWhereToExport();
    /// Exports the results in the format that the name ends in: .png, .svg, .csv or .json.
    Result<> exportTo(const fs::path& path);

signals:
    /// A message that the panel's header has no room for. An empty text takes back the last one.
    void announced(const QString& text);

private:
    enum Page : std::uint8_t { plot, heatMap, table, search };

    QWidget* makeContent();
    /// Starts a sweep, but asks first if it is large.
    void run(const SweepSpec& spec);
    void startSearch(const SweepSpec& spec, const SearchChoice& choice);
    void showState();
    void showSweeps();
    void showResults();
    void offerSearchPage(bool isSearch);
    void offerFastestCap(const SweepPlot& shown);
    void choose(const SweepRow* row, Qt::KeyboardModifiers modifiers);
    void tell(const Result<>& outcome, const QString& success = {});

    SourceFile& source_;
    const Machine& machine_;
    LiveSweep& sweep_;
    PointActions points_;
    QComboBox* sweeps_;
    QPushButton* run_;
    QPushButton* tune_;
    QCheckBox* timed_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    ElidedLabel* hint_ = new ElidedLabel(Tone::muted);
    QTabBar* tabs_;
    PlotControls* controls_;
    QWidget* fixedBar_ = nullptr;
    QPushButton* useCap_;
    QStackedWidget* pages_;
    ElidedLabel* caption_ = new ElidedLabel;  ///< The tables' caption. The plot has its own, for pictures.
    Label* whyNoTimes_ = new Label;
    PlotPage* plot_;
    SearchPage* search_;
    SweepTableView* heatMap_;
    SweepTableView* table_;
    std::shared_ptr<const ShownSweep> shown_;  ///< It keeps alive what the pages point into.
    std::optional<Coordinates> chosen_;
    const SweepRow* fastest_ = nullptr;
    bool wasRunning_ = false;
};

}  // namespace warpbench::gui
