#pragma once

#include "compare/comparison.hpp"
#include "jobs/job_lane.hpp"
#include "panels/compare/diff_viewer.hpp"
#include "widgets/labels.hpp"

#include <array>

namespace warpbench::gui {

class LiveComparison;
class Navigator;
class SourceFile;

/// The source, PTX or SASS of the chosen pair side by side, with each side linked to its own source.
class DiffPage : public QWidget {
    Q_OBJECT

public:
    DiffPage(const SourceFile& source, Navigator& navigator, const LiveComparison& comparison);

    DiffViewer& viewer() { return *viewer_; }
    void setView(DiffView view);
    /// Selects the SASS row of an instruction of the kernel.
    void showInstruction(Side side, std::uint32_t address);
    /// Selects the row of a line of one side's source. It returns false if the source that is shown lacks it.
    bool showSourceLine(Side side, const Place& place);
    bool isAligning() const { return ptxLane_.isBusy(); }

private:
    void refresh();
    void alignPtx(const KernelPair& pair);
    void showDiff(std::shared_ptr<const ListingDiff> diff);
    void lightLinkedRows();
    void showSourceOfRow();
    QString tallyText() const;
    /// Returns the editor's line for the selected row, or 0 if it has none.
    int editorLineOfRow() const;
    const ComparedKernel& liveKernel() const;
    /// Returns the file that the line numbers in view refer to.
    const fs::path& fileInView() const;
    /// Returns the selected row's line in the live side's text of `fileInView()`, or 0 if it has none.
    int builtLineOfRow() const;

    const SourceFile& source_;
    Navigator& navigator_;
    const LiveComparison& comparison_;
    DiffView view_ = DiffView::sass;
    DiffViewer* viewer_ = new DiffViewer;
    std::array<ElidedLabel*, 2> footers_{new ElidedLabel(Tone::muted), new ElidedLabel(Tone::muted)};
    std::shared_ptr<const ComparedKernel> ptxOf_;  ///< Side B of the pair whose PTX is shown or being aligned.
    JobLane ptxLane_;
};

}  // namespace warpbench::gui
