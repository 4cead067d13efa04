#include "panels/resources/kernels_panel.hpp"

#include "document/kernel_choice.hpp"
#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/icons.hpp"
#include "widgets/sorted_rows.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {

/// The functions that pass both the filter by name and the one by spills.
class SortedFunctions : public SortedRows {
public:
    SortedFunctions(FunctionsModel& functions, QObject* parent)
        : SortedRows(FunctionsModel::sortRole, parent), functions_(functions) {
        setSourceModel(&functions);
        setFilterRole(FunctionsModel::filterRole);
    }

    void setOnlySpilling(bool only) {
        onlySpilling_ = only;
        invalidateFilter();
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override {
        return (!onlySpilling_ || functions_.spills(row)) && SortedRows::filterAcceptsRow(row, parent);
    }

private:
    const FunctionsModel& functions_;
    bool onlySpilling_ = false;
};

KernelsPanel::KernelsPanel(const BuildPanel::Sources& common, KernelChoice& kernelChoice,
                           const LiveOccupancy& occupancy)
    : BuildPanel(common, "kernels", tr("Kernels")),
      kernelChoice_(kernelChoice),
      model_(new FunctionsModel(occupancy, this)),
      sorted_(new SortedFunctions(*model_, this)),
      filter_(filterField(tr("Filter by name"), *table_)),
      spillButton_(new QToolButton) {
    sorted_->showIn(*table_);
    table_->setItemDelegate(new BarDelegate(this));
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(FunctionsModel::nameColumn, QHeaderView::Fixed);
    // Instances of one template often differ only at the end.
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->viewport()->installEventFilter(this);
    setContent(table_);

    spillButton_->setAccessibleName(tr("Show only what spills"));
    spillButton_->setIcon(findingIcon(Severity::warning));
    spillButton_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    spillButton_->setToolTip(tr("Show only what spills"));
    spillButton_->setCheckable(true);
    header()->addWidget(filter_, 1);
    header()->addWidget(spillButton_);
    header()->addWidget(summary_, 2);
    header()->addWidget(staleMark());

    connect(filter_, &QLineEdit::textChanged, this, &KernelsPanel::applyFilter);
    connect(spillButton_, &QToolButton::toggled, this, &KernelsPanel::applyFilter);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (refreshing_ || selected.isEmpty()) return;
                kernelChoice_.choose(model_->function(sorted_->mapToSource(selected.first().topLeft()).row()));
            });
    connect(table_, &QAbstractItemView::activated, this,
            [this] { navigator_.showFunction(inspections_.current().get(), kernel_.function()); });
    // `LiveOccupancy::changed` is also emitted for each new build and each choice of a kernel.
    connect(&occupancy, &LiveOccupancy::changed, this, &KernelsPanel::refresh);
    connect(&builds_, &LiveBuild::finished, this, &KernelsPanel::refresh);
    connect(&source_, &SourceFile::opened, filter_, &QLineEdit::clear);
    refresh();
}

bool KernelsPanel::eventFilter(QObject* watched, QEvent* event) {
    // The event's type is tested before the table is touched, as other events still come while it is destroyed.
    if (event->type() == QEvent::Resize && watched == table_->viewport()) fitNameColumn();
    return BuildPanel::eventFilter(watched, event);
}

void KernelsPanel::applyFilter() {
    // Hiding the selected row moves the selection, and that must not count as the user's choice.
    const QScopedValueRollback guard(refreshing_, true);
    sorted_->setFilterRegularExpression(withAllWords(filter_->text()));
    sorted_->setOnlySpilling(spillButton_->isChecked());
    table_->scrollToTop();
    refresh();
}

void KernelsPanel::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    const auto& build = builds_.shown();
    const int scrolled = table_->verticalScrollBar()->value();
    const int scrolledSideways = table_->horizontalScrollBar()->value();
    const int chosenBefore = table_->currentIndex().row();
    model_->setBuild(build);
    model_->forgetOccupancies();
    showSpillButton();
    table_->setCurrentIndex(sorted_->mapFromSource(model_->index(model_->rowOf(kernel_.function()), 0)));
    table_->verticalScrollBar()->setValue(scrolled);
    if (table_->currentIndex().row() != chosenBefore) table_->scrollTo(table_->currentIndex());
    table_->horizontalScrollBar()->setValue(scrolledSideways);

    summary_->clear();
    if (showWhyNoFunction()) return;
    table_->setColumnHidden(FunctionsModel::kindColumn, build->functions.empty());
    fitNameColumn();
    showSummary(*build);
    if (sorted_->rowCount() == 0) {
        showEmpty(tr("No name matches the filter"), {}, {tr("Clear the filter"), [this] { filter_->clear(); }});
    } else {
        showContent();
    }
}

void KernelsPanel::showSummary(const Build& build) {
    QStringList parts{toQt(count_of(build.kernels.size(), "kernel"))};
    if (!build.functions.empty()) parts << toQt(count_of(build.functions.size(), "device function"));
    if (sorted_->rowCount() < model_->rowCount()) parts << tr("%1 shown").arg(sorted_->rowCount());
    if (build.is_before_link) parts << tr("before the link");
    if (build.constant_data_bytes > 0)
        parts << tr("%1 of __constant__ data").arg(figureText(build.constant_data_bytes, Unit::bytes));
    summary_->setText(parts.join(", "));
}

/// The button names or counts the functions that spill, because their rows may be scrolled out of sight.
void KernelsPanel::showSpillButton() {
    constexpr int nameWidth = 180;
    const std::vector<const Function*> spilling = model_->spillingFunctions();
    spillButton_->setVisible(!spilling.empty() && model_->rowCount() > 1);
    if (spillButton_->isHidden()) {
        spillButton_->setChecked(false);
    } else if (spilling.size() == 1) {
        const QString name = fontMetrics().elidedText(toQt(spilling.front()->label), Qt::ElideMiddle, nameWidth);
        spillButton_->setText(tr("%1 spills").arg(menuText(name)));
    } else {
        spillButton_->setText(tr("%1 with spills").arg(spilling.size()));
    }
}

/// The names get the room that the figures leave. In a narrow panel they keep enough to be read, and the figures
/// scroll.
void KernelsPanel::fitNameColumn() {
    constexpr int leastWidth = 240;
    constexpr int paddingAndIcon = 44;
    const QString longest = model_->longestName();
    const int needed = std::max(1, table_->fontMetrics().horizontalAdvance(longest));
    QHeaderView* columns = table_->horizontalHeader();
    const int ofFigures = columns->length() - columns->sectionSize(FunctionsModel::nameColumn);
    const int width = std::max(table_->viewport()->width() - ofFigures, std::min(needed + paddingAndIcon, leastWidth));
    columns->resizeSection(FunctionsModel::nameColumn, width);
    const qsizetype characters = longest.size() * std::min(width - paddingAndIcon, needed) / needed;
    model_->fitNamesTo(static_cast<std::size_t>(characters));
}

}  // namespace warpbench::gui
