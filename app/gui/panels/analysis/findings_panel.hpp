#pragma once

#include "reading/findings_model.hpp"
#include "resources/build_panel.hpp"
#include "widgets/table.hpp"

class QTextBrowser;

namespace warpbench::gui {

/// The findings of every function. Choosing one shows its advice, its line, and its evidence in the SASS.
class FindingsPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit FindingsPanel(Document& document);

    /// Goes to the finding after the one last gone to, wrapping round.
    void goToNext();

private:
    void refresh();
    void goTo(int row);
    void showDetail();
    void copy() const;

    FindingsModel* model_ = new FindingsModel(this);
    Table* table_ = new Table(tr("Findings"));
    QTextBrowser* detail_;
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    bool refreshing_ = false;
    bool visited_ = false;  ///< the selected one was chosen by the user, and is not just the first
};

}  // namespace warpbench::gui
