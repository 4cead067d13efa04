#pragma once

#include "panels/compare/diff_page.hpp"
#include "panels/resources/build_panel.hpp"

class QMenu;
class QStackedWidget;
class QTabBar;
class QAction;

namespace warpbench::gui {

class KernelChoice;
class LiveBaseline;
class LiveComparison;
class LiveProfile;
class LiveTiming;
class Machine;
class PairsPage;
class SidesBar;
class SummaryPage;

/// The live build against the baseline: a summary, the code side by side, and the table of all pairs.
class ComparePanel : public BuildPanel {
    Q_OBJECT

public:
    struct Sources {
        const Machine& machine;
        KernelChoice& kernelChoice;
        LiveBaseline& baseline;
        LiveComparison& comparison;
        const LiveTiming& timing;
        const LiveProfile& profile;
    };

    enum class Page : std::uint8_t { summary, source, ptx, sass, kernels };

    ComparePanel(const BuildPanel::Sources& common, const Sources& sources);

    DiffPage& diffPage() { return *diff_; }
    void showPage(Page page);
    void goToChange(DiffViewer::Direction direction);
    const FoldOptions& folds() const { return folds_; }
    void setFolds(const FoldOptions& folds);
    void focusBaselineFlags();

    /// Puts the menu of baselines and buttons for these actions into the header.
    void addControls(QMenu* baselines, const QList<QAction*>& actions);
    /// Returns a report on the chosen pair, or on all pairs while their table is shown. The report is empty when there
    /// is no comparison.
    QString markdown() const;

private:
    void refresh();
    void showState();
    void showBaselineLine(const Place& place);
    QString whyNoComparison() const;
    QString whyAnInstanceIsNeeded() const;

    LiveBaseline& baseline_;
    LiveComparison& comparison_;
    SidesBar* sides_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    SummaryPage* summary_;
    DiffPage* diff_;
    PairsPage* pairs_;
    Label* reason_ = new Label(Tone::muted);
    FoldOptions folds_;
};

}  // namespace warpbench::gui
