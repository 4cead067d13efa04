#pragma once

#include "widgets/labels.hpp"

#include <QSplitter>
#include <memory>

namespace warpbench {
class ProfiledKernel;
}  // namespace warpbench

namespace warpbench::gui {

class KernelChoice;
class LiveInspection;
class LiveProfile;
class Navigator;
class RooflineChart;
class RowsModel;
class Table;

/// Shows a profile's counters, hottest lines and roofline. If the baseline has a profile, its counters are shown too.
class ProfileView : public QSplitter {
    Q_OBJECT

public:
    ProfileView(KernelChoice& kernelChoice, Navigator& navigator, const LiveInspection& inspections,
                const LiveProfile& profile);

    /// There must be a profile to show.
    void showProfile();
    /// Goes to the next (`step` is 1) or previous (-1) line with a notable share of the samples, wrapping round.
    void goToHotSpot(int step);

private:
    void showCounters();
    void showLines();
    void showRoofline();
    void goTo(int row);

    KernelChoice& kernelChoice_;
    Navigator& navigator_;
    const LiveInspection& inspections_;
    const LiveProfile& profile_;
    std::shared_ptr<const ProfiledKernel> listed_;  ///< The profile whose lines are in the table.
    Table* counters_;
    RowsModel* counterRows_;
    Table* lines_;
    RowsModel* lineRows_;
    RooflineChart* roofline_;
    Label* noRoofline_ = new Label(Tone::muted);
};

}  // namespace warpbench::gui
