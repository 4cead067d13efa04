#pragma once

#include "listing/listing_guide.hpp"
#include "resources/build_panel.hpp"
#include "widgets/find_bar.hpp"

#include <map>

namespace warpbench::gui {

/// The PTX or the SASS of the chosen function, linked to the source.
class ListingPanel : public BuildPanel {
    Q_OBJECT

public:
    ListingPanel(Document& document, ListingLanguage language);

    ListingView& view() { return *view_; }
    FindBar& findBar() { return *findBar_; }
    ListingGuide& guide() { return *guide_; }

    void showControlBits(bool shown);
    /// Puts a button for a menu's switch in the header.
    void addSwitch(QAction* action);
    /// Counts the live registers first, if they are not known yet.
    void goToPeak(ListingGuide::Direction direction);

private:
    void refresh();
    void followSass();
    void showSection(const Function& function, ListingContent content, std::shared_ptr<const Build> build);
    void showPressure();
    std::optional<std::size_t> rowAt(std::uint32_t address) const;
    void lightLinkedRows();
    void updateHeader();
    int sourceLineOf(int row) const;
    /// The innermost line of the user's that a row came from, or else the outermost of all.
    Place placeOf(int row) const;

    ListingLanguage language_;
    ListingView* view_;
    FindBar* findBar_;
    ListingGuide* guide_;
    QPushButton* countButton_;
    std::optional<ListingGuide::Direction> awaitedPeak_;
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    std::shared_ptr<const Build> listed_;  ///< the build whose rows are in the view
    std::string shownName_;
    std::map<std::string, int> scrollPositions_;  ///< of the functions looked at before
};

}  // namespace warpbench::gui
