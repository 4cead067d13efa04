#pragma once

#include "compare/diff_viewer.hpp"
#include "document/document.hpp"
#include "model/line_map.hpp"
#include "widgets/labels.hpp"

namespace warpbench::gui {

/// The source, PTX or SASS of the chosen pair side by side, with each side linked to its own source.
class DiffPage : public QWidget {
    Q_OBJECT

public:
    explicit DiffPage(Document& document);

    DiffViewer& viewer() { return *viewer_; }
    void setView(DiffView view);
    /// Selects the SASS row of an instruction of the kernel.
    void showInstruction(bool ofA, std::uint32_t address);
    bool isAligning() const { return ptxLane_.isBusy(); }

private:
    void refresh();
    void showDiff(std::shared_ptr<const ListingDiff> diff);
    void lightLinkedRows();
    void showSourceOfRow();
    /// The editor's line for the selected row; 0 if it has none.
    int editorLineOfRow() const;
    const Side& liveSide() const;
    /// The file that the lines in view count in.
    const fs::path& fileInView() const;
    /// Of that file, as the live side was built.
    int builtLineOfRow() const;

    Document& document_;
    DiffView view_ = DiffView::sass;
    DiffViewer* viewer_ = new DiffViewer;
    std::array<ElidedLabel*, 2> sources_{new ElidedLabel(Tone::muted), new ElidedLabel(Tone::muted)};
    std::shared_ptr<const Side> ptxOf_;  ///< the pair whose PTX is shown or being aligned, by its side B
    JobLane ptxLane_;
};

}  // namespace warpbench::gui
