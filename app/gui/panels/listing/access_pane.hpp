#pragma once

#include "panels/listing/lanes_view.hpp"
#include "report/trace/access_figures.hpp"
#include "widgets/labels.hpp"

namespace warpbench::gui {

class ListingView;
class LiveTrace;
class Navigator;
class SourceFile;

/// Under the SASS: the lanes of the selected access, with its pattern in words. It is hidden while none is selected.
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
    /// The next two members say what `byLine_` was worked out from, because every key press comes to `refresh`.
    std::shared_ptr<const TracedKernel> traced_;
    fs::path file_;
    std::map<int, TracedAccess> byLine_;
    Label* caption_ = new Label(Tone::bright);
    ElidedLabel* origin_ = new ElidedLabel(Tone::muted);
    LanesView* lanes_ = new LanesView;
};

}  // namespace warpbench::gui
