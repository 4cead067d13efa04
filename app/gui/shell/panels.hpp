#pragma once

#include "panels/analysis/findings_panel.hpp"
#include "panels/analysis/mix_panel.hpp"
#include "panels/analysis/occupancy_panel.hpp"
#include "panels/compare/compare_panel.hpp"
#include "panels/compare/history_panel.hpp"
#include "panels/listing/listing_panel.hpp"
#include "panels/profile/profile_panel.hpp"
#include "panels/program/program_panel.hpp"
#include "panels/project/project_panel.hpp"
#include "panels/resources/kernels_panel.hpp"
#include "panels/resources/problems_panel.hpp"
#include "panels/sweep/sweep_panel.hpp"
#include "panels/timing/timing_panel.hpp"
#include "shell/editor_room.hpp"
#include "shell/maximizer.hpp"

#include <QMainWindow>
#include <array>
#include <vector>

namespace warpbench::gui {

class Document;

/// The window's docks and their arrangement.
class Panels : public QObject {
public:
    Panels(Document& document, QMainWindow& window);

    std::array<Panel*, 14> all() const {
        return {sass,   ptx,     findings, problems, kernels, occupancy, mix,
                timing, compare, history,  sweep,    profile, project,   program};
    }
    void resetLayout();
    bool isPtxBesideSass() const;
    /// Puts the PTX beside the SASS, or back behind it with the width that the SASS had before.
    void togglePtxBesideSass();
    /// Makes tabs of the panels that a stored layout does not know, which would otherwise stand beside the others.
    void tabThoseMissingFrom(const QByteArray& layout);

    /// Brings a panel to the front, and leaves the keyboard where it is.
    static void present(Panel* panel);
    /// Brings a panel with a table to the front, with room for more than a few rows.
    void revealWithRoom(Panel* panel);
    Maximizer& maximizer() { return maximizer_; }

    ListingPanel* const sass;
    ListingPanel* const ptx;
    FindingsPanel* const findings;
    ProblemsPanel* const problems;
    KernelsPanel* const kernels;
    OccupancyPanel* const occupancy;
    MixPanel* const mix;
    TimingPanel* const timing;
    ComparePanel* const compare;
    HistoryPanel* const history;
    SweepPanel* const sweep;
    ProfilePanel* const profile;
    ProjectPanel* const project;
    ProgramPanel* const program;

private:
    static constexpr double usualShareOfSass = 0.45;

    void dock(Panel* panel, Qt::DockWidgetArea area, Panel* tabbedWith = nullptr);
    void placePtxBesideSass();
    void placePtxBehindSass();
    std::vector<Panel*> takeTabsOfSass();
    void addTabsToSass(const std::vector<Panel*>& tabs);
    void updateTitles();
    void maximizeTab(int index);

    QMainWindow& window_;
    Maximizer maximizer_;
    EditorRoom editorRoom_;
    /// The share of the window's width that the SASS has when the PTX is behind it.
    double shareOfSassAlone_ = usualShareOfSass;
};

}  // namespace warpbench::gui
