#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"

#include <QSplitter>

namespace warpbench::gui {

class RooflineChart;
class RowsModel;
class Table;

/// A profile's figures, beside the baseline's if it has some, its hottest lines and its roofline.
class ProfileView : public QSplitter {
    Q_OBJECT

public:
    explicit ProfileView(Document& document);

    /// The document must have a profile.
    void showProfile();
    /// `step` is 1 or -1. It goes round the lines that have a notable share of the samples.
    void goToHotSpot(int step);

private:
    void showCounters();
    void showLines();
    void showRoofline();
    void goTo(int row);

    Document& document_;
    std::shared_ptr<const ProfileReading> listed_;  ///< whose lines are in the table
    Table* counters_;
    RowsModel* counterRows_;
    Table* lines_;
    RowsModel* lineRows_;
    RooflineChart* roofline_;
    Label* noRoofline_ = new Label(Tone::muted);
};

}  // namespace warpbench::gui
