#pragma once

#include "model/build.hpp"
#include "model/finding.hpp"
#include "panels/listing/access_pane.hpp"
#include "panels/listing/listing_guide.hpp"
#include "panels/resources/build_panel.hpp"
#include "widgets/find_bar.hpp"

#include <map>

class QAction;
class QPushButton;

namespace warpbench::gui {

class LivePressure;
class LiveProfile;
class LiveTrace;

/// The PTX or the SASS of the chosen function, linked to the source.
class ListingPanel : public BuildPanel {
    Q_OBJECT

public:
    ListingPanel(const BuildPanel::Sources& common, LivePressure& pressure, const LiveProfile& profile,
                 const LiveTrace& trace, ListingLanguage language);

    ListingView& view() { return *view_; }
    FindBar& findBar() { return *findBar_; }
    ListingGuide& guide() { return *guide_; }
    /// Returns null in the PTX panel, which has no such pane.
    AccessPane* accessPane() { return accessPane_; }

    void showControlBits(bool shown);
    /// Puts a button for a menu's switch in the header.
    void addSwitch(QAction* action);
    /// Goes to a peak of live registers, as soon as the build has ended and they have been counted. An edit in the
    /// meantime cancels this.
    void goToPeak(ListingGuide::Direction direction);

private:
    void refresh();
    void followBuildAndEditor();
    void followSass();
    bool showsStaleBuild() const override;
    bool isProvisional() const;
    void showProvisional();
    void showPtx(const Function& function);
    void showSass(const Function& function);
    void showSection(const Function& function, ListingContent content, std::shared_ptr<const Build> build);
    void addNames(ListingContent& content, const Function& function) const;
    void addHeat(ListingContent& content) const;
    void showPressure();
    void goToAwaitedPeak();
    QString pressureText() const;
    std::optional<std::size_t> rowAt(std::uint32_t address) const;
    void lightLinkedRows();
    void updateHeader();
    int sourceLineOf(int row) const;
    /// Returns the line that a row came from. For inlined code, that is the innermost line in the user's files, or else
    /// the outermost line.
    Place placeOf(int row) const;

    LivePressure& pressure_;
    const LiveProfile& profile_;
    const LiveTrace& trace_;
    ListingLanguage language_;
    ListingView* view_;
    FindBar* findBar_;
    ListingGuide* guide_;
    QPushButton* countButton_;
    AccessPane* accessPane_ = nullptr;
    std::optional<ListingGuide::Direction> awaitedPeak_;
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    std::shared_ptr<const Build> listed_;  ///< The build whose rows are in the view.
    std::string shownName_;
    std::map<std::string, int> scrollPositions_;  ///< Where each function was scrolled to when it was left.
};

}  // namespace warpbench::gui
