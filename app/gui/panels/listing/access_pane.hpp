#pragma once

#include "panels/listing/lanes_view.hpp"
#include "report/trace/access_figures.hpp"
#include "widgets/labels.hpp"

namespace warpbench::gui {

class ListingView;
class LiveTrace;
class Navigator;
class SourceFile;

/// The pane under the SASS that draws the lanes of the selected access, and describes their pattern. It is hidden while
/// no access is selected.
class AccessPane : public QWidget {
    Q_OBJECT

public:
    AccessPane(const SourceFile& source, const Navigator& navigator, const LiveTrace& trace, const ListingView& view);

    void setWanted(bool wanted);
    /// Shows the selected row's access, or else the worst of a finding's evidence, or else the worst of the linked
    /// line.
    void refresh();
    const LanesView& lanes() const { return *lanes_; }

private:
    std::optional<TracedAccess> worstOfRows(std::span<const std::size_t> rows) const;
    std::optional<TracedAccess> selectedAccess() const;
    void describe(const TracedAccess& access);

    const SourceFile& source_;
    const Navigator& navigator_;
    const LiveTrace& trace_;
    const ListingView& view_;
    bool wanted_ = true;
    /// Every key press calls `refresh`, so `byLine_` is worked out again only when `traced_` or `file_` changes.
    std::shared_ptr<const TracedKernel> traced_;
    fs::path file_;
    std::map<int, TracedAccess> byLine_;
    Label* caption_ = new Label(Tone::bright);
    ElidedLabel* origin_ = new ElidedLabel(Tone::muted);
    LanesView* lanes_ = new LanesView;
};

}  // namespace warpbench::gui
