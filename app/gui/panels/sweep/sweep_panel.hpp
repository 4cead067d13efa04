#pragma once

#include "report/sweep_plot.hpp"
#include "resources/build_panel.hpp"

class QCheckBox;
class QComboBox;
class QTabBar;

namespace warpbench::gui {

class PlotControls;
class PlotPage;
class SweepTableView;

/// Chooses and runs a sweep, and shows its results as a plot, a grid or a table.
class SweepPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit SweepPanel(Document& document);

    void sweepAllTargets();
    void editSweep();
    void askForResults();
    void askWhereToExport();
    /// By the name's ending: .png, .svg, .csv or .json.
    Result<> exportTo(const fs::path& path);

private:
    enum Page : std::uint8_t { plot, grid, table };

    QWidget* makeContent();
    /// Asks first if it is large.
    void run(const SweepSpec& spec);
    void showState();
    void showSweeps();
    void showResults();
    void offerFastestCap(const SweepPlot& shown);
    void choose(const SweepRow* row, Qt::KeyboardModifiers modifiers);
    void tell(const Result<>& outcome, const QString& otherwise = {});

    QComboBox* sweeps_;
    QPushButton* run_;
    QCheckBox* timed_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    QTabBar* tabs_;
    PlotControls* controls_;
    QPushButton* useCap_;
    QStackedWidget* pages_;
    ElidedLabel* caption_ = new ElidedLabel;  ///< of the tables. The plot has its own, which goes into pictures
    PlotPage* plot_;
    SweepTableView* grid_;
    SweepTableView* table_;
    std::shared_ptr<const ShownSweep> shown_;  ///< keeps alive what the pages point into
    std::optional<Coordinates> chosen_;
    const SweepRow* fastest_ = nullptr;
    bool wasRunning_ = false;
};

}  // namespace warpbench::gui
