#include "panels/resources/kernels_panel.hpp"

#include "document/kernel_choice.hpp"
#include "document/navigator.hpp"
#include "live/live_build.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace warpbench::gui {

KernelsPanel::KernelsPanel(const BuildPanel::Sources& common, KernelChoice& kernelChoice)
    : BuildPanel(common, "kernels", tr("Kernels")), kernelChoice_(kernelChoice) {
    sorted_->setSourceModel(model_);
    sorted_->setSortRole(FunctionsModel::sortRole);
    sorted_->setFilterRole(FunctionsModel::filterRole);
    table_->setModel(sorted_);
    table_->setItemDelegate(new BarDelegate(this));

    QHeaderView* columns = table_->horizontalHeader();
    columns->setSortIndicator(-1, Qt::AscendingOrder);
    columns->setSortIndicatorClearable(true);
    columns->setSectionResizeMode(QHeaderView::ResizeToContents);
    columns->setSectionResizeMode(FunctionsModel::nameColumn, QHeaderView::Stretch);
    columns->setMinimumSectionSize(fontMetrics().averageCharWidth() * 11);
    table_->setSortingEnabled(true);
    // Instances of one template often differ only at the end.
    table_->setTextElideMode(Qt::ElideMiddle);
    setContent(table_);

    auto* filter = new QLineEdit;
    filter->setPlaceholderText(tr("Filter by name"));
    filter->setAccessibleName(tr("Filter by name"));
    filter->setClearButtonEnabled(true);
    filter->setMaximumWidth(260);
    header()->addWidget(filter, 1);
    header()->addWidget(summary_, 2);
    header()->addWidget(staleMark());

    connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        // Hiding the selected row moves the selection, which is not the user choosing.
        const QScopedValueRollback guard(refreshing_, true);
        sorted_->setFilterRegularExpression(withAllWords(text));
        table_->scrollToTop();
        refresh();
    });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (refreshing_ || selected.isEmpty()) return;
                kernelChoice_.choose(model_->function(sorted_->mapToSource(selected.first().topLeft()).row()));
            });
    connect(table_, &QAbstractItemView::activated, this,
            [this] { navigator_.showFunction(inspections_.current().get(), kernel_.function()); });
    connect(&kernel_, &LiveKernel::changed, this, &KernelsPanel::refresh);
    connect(&builds_, &LiveBuild::finished, this, &KernelsPanel::refresh);
    refresh();
}

void KernelsPanel::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    const auto& build = builds_.shown();
    const int scrolled = table_->verticalScrollBar()->value();
    const int chosenBefore = table_->currentIndex().row();
    model_->setBuild(build);
    table_->setCurrentIndex(sorted_->mapFromSource(model_->index(model_->rowOf(kernel_.function()), 0)));
    table_->verticalScrollBar()->setValue(scrolled);
    if (table_->currentIndex().row() != chosenBefore) table_->scrollTo(table_->currentIndex());

    summary_->clear();
    if (showWhyNoFunction()) return;
    QStringList parts{toQt(count_of(build->kernels.size(), "kernel"))};
    if (!build->functions.empty()) parts << toQt(count_of(build->functions.size(), "device function"));
    if (build->is_before_link) parts << tr("before the link");
    if (build->constant_data_bytes > 0)
        parts << tr("%1 of __constant__ data").arg(figureText(build->constant_data_bytes, Unit::bytes));
    summary_->setText(parts.join(", "));
    if (sorted_->rowCount() == 0) {
        showEmpty(tr("No name matches the filter"));
    } else {
        showContent();
    }
}

}  // namespace warpbench::gui
