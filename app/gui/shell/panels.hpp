#pragma once

#include "panels/analysis/findings_panel.hpp"
#include "panels/analysis/mix_panel.hpp"
#include "panels/analysis/occupancy_panel.hpp"
#include "panels/compare/compare_panel.hpp"
#include "panels/compare/history_panel.hpp"
#include "panels/listing/listing_panel.hpp"
#include "panels/profile/profile_panel.hpp"
#include "panels/resources/kernels_panel.hpp"
#include "panels/resources/problems_panel.hpp"
#include "panels/sweep/sweep_panel.hpp"
#include "panels/timing/timing_panel.hpp"

#include <QMainWindow>
#include <array>

namespace warpbench::gui {

class Document;

/// The window's docks and their arrangement.
class Panels : public QObject {
public:
    Panels(Document& document, QMainWindow& window);

    std::array<Panel*, 12> all() const {
        return {sass, ptx, findings, problems, kernels, occupancy, mix, timing, compare, history, sweep, profile};
    }
    void resetLayout();
    void placePtxBesideSass();
    /// Makes tabs of the panels that a stored layout does not know, which would otherwise stand beside the others.
    void tabThoseMissingFrom(const QByteArray& layout);

    enum class Room : std::uint8_t { keep, widen };
    /// Brings a panel to the front. Two columns, or a plot, need more room than a listing.
    void present(Panel* panel, Room room);
    /// Puts the SASS in front, and gives the editor back the room that `present` took.
    void backToListing();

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

private:
    void dock(Panel* panel, Qt::DockWidgetArea area, Panel* tabbedWith = nullptr);
    void updateTitles();

    QMainWindow& window_;
    int widthBeforeWidening_ = 0;
};

}  // namespace warpbench::gui
