#pragma once

#include "resources/build_panel.hpp"

class QCheckBox;

namespace warpbench::gui {

class ProfileView;

/// The chosen kernel's counters, or why there are none.
class ProfilePanel : public BuildPanel {
    Q_OBJECT

public:
    explicit ProfilePanel(Document& document);

    /// `step` is 1 or -1. Stored profiles are read first, if they have not been.
    void goToHotSpot(int step);
    void askForResults();
    void askWhereToSaveResults();
    void askWhereToSaveReport();

private:
    void refresh();
    void showState();
    void showWhyNone();
    void buildAsProfiled();
    QString suggestedPath(const fs::path& path) const;
    void tell(const Result<>& outcome, const QString& otherwise = {});

    QPushButton* run_;
    QPushButton* rebuild_;
    QCheckBox* heat_;
    QToolButton* saveResults_;
    QPushButton* saveReport_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    ProfileView* view_;
    bool inSight_ = false;
    int awaitedStep_ = 0;
};

}  // namespace warpbench::gui
