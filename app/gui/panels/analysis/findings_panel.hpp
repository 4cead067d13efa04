#pragma once

#include "panels/analysis/findings_model.hpp"
#include "panels/analysis/ignore_actions.hpp"
#include "panels/resources/build_panel.hpp"
#include "widgets/sorted_rows.hpp"
#include "widgets/table.hpp"

class QLineEdit;
class QTextBrowser;
class QToolButton;

namespace warpbench::gui {

class KernelChoice;
class LiveFindings;
class LiveTrace;

/// The findings of every function. Choosing one shows its advice, its line, and its evidence in the SASS.
class FindingsPanel : public BuildPanel {
    Q_OBJECT

public:
    FindingsPanel(const BuildPanel::Sources& common, SourceFile& source, KernelChoice& kernelChoice,
                  const LiveFindings& findings, const LiveTrace& trace);

    /// Goes to the next finding, wrapping round. If the user has not visited the selected finding yet, it goes there.
    void goToNext();

private:
    /// Returns the entry on a row of the table, which may be filtered and sorted. It is null if there is no such row.
    const LiveFindings::Entry* entryAt(int row) const;
    /// Returns the table's row of an entry, or -1 if the filter hides it.
    int rowOf(int entry) const;
    void applyFilter();
    void replaceEntries(const std::vector<LiveFindings::Entry>& entries);
    void refresh();
    void showSummary();
    QString whatWasTraced() const;
    FindingInFunction memberToShow(const LiveFindings::Entry& entry) const;
    void goTo(int row);
    void showDetail();
    void copy() const;

    KernelChoice& kernelChoice_;
    const LiveFindings& findings_;
    const LiveTrace& trace_;
    FindingsModel* model_ = new FindingsModel(this);
    SortedRows* sorted_ = new SortedRows(FindingsModel::sortRole, this);
    Table* table_ = new Table(tr("Findings"));
    QLineEdit* filter_ = filterField(tr("Filter the findings"), *table_);
    QTextBrowser* detail_;
    QToolButton* silencedButton_;  ///< While it is checked, the silenced findings follow the others.
    IgnoreActions ignoreActions_;
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    bool refreshing_ = false;
    bool visited_ = false;  ///< Whether the user chose the selected finding. The first is selected by default.
};

}  // namespace warpbench::gui
