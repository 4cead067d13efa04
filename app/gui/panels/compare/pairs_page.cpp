#include "panels/compare/pairs_page.hpp"

#include "document/kernel_choice.hpp"
#include "live/live_comparison.hpp"
#include "report/build/text_report.hpp"
#include "report/comparison/comparison_words.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <algorithm>

namespace warpbench::gui {
namespace {

RowsModel::Cell changeCell(const KernelPair& pair, Figure Resources::* figure) {
    const auto change = (pair.b->kernel.resources.*figure).value_or(0) - (pair.a->kernel.resources.*figure).value_or(0);
    return {.text = toQt(from_to_text(pair, figure)).replace(" to ", QStringLiteral(" \u2192 ")),
            .order = static_cast<double>(change),
            .quiet = change == 0};
}

std::vector<RowsModel::Cell> cellsOfPair(const KernelPair& pair) {
    const bool same = pair.code.kind == VerdictKind::identical;
    const double share = pair.changed_share();
    return {{.text = toQt(pair_name(pair))},
            {.text = toQt(title_of(pair.code.kind)), .order = static_cast<double>(pair.code.kind), .quiet = same},
            {.text = toQt(share_text(pair)), .order = share, .share = share, .quiet = same},
            changeCell(pair, &Resources::registers),
            changeCell(pair, &Resources::spill_store_bytes),
            changeCell(pair, &Resources::instructions)};
}

std::vector<RowsModel::Cell> cellsOfLoneKernel(const Function& kernel, const QString& verdict) {
    const RowsModel::Cell noChange{.order = 0.0};
    return {
        {.text = toQt(kernel.label)}, {.text = verdict, .order = -1.0}, {.order = -1.0}, noChange, noChange, noChange};
}

}  // namespace

PairsPage::PairsPage(KernelChoice& kernelChoice, const LiveComparison& comparison)
    : Table(tr("Pairs")),
      kernelChoice_(kernelChoice),
      comparison_(comparison),
      rows_(new RowsModel(
          {tr("Kernel"), tr("Verdict"), tr("Changed"), tr("Registers"), tr("Spill stores"), tr("Instructions")}, 2,
          this)),
      sorted_(new SortedRows(RowsModel::sortRole, this)) {
    sorted_->setSourceModel(rows_);
    sorted_->showIn(*this);
    setItemDelegate(new BarDelegate(this));
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);

    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& selected) {
        if (refreshing_ || selected.isEmpty()) return;
        const Function* kernel =
            liveKernels_.at(static_cast<std::size_t>(sorted_->mapToSource(selected.first().topLeft()).row()));
        if (kernel != nullptr) kernelChoice_.choose(*kernel);
    });
    connect(&comparison_, &LiveComparison::changed, this, &PairsPage::refresh);
}

void PairsPage::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    if (listed_ != comparison_.comparison()) {
        listed_ = comparison_.comparison();
        std::vector<std::vector<RowsModel::Cell>> rows;
        liveKernels_.clear();
        if (listed_) {
            const Side live = comparison_.liveSide();
            for (const KernelPair& pair : listed_->pairs) {
                rows.push_back(cellsOfPair(pair));
                liveKernels_.push_back(&pair.of(live).kernel);
            }
            for (const Function* kernel : listed_->only_a) {
                rows.push_back(cellsOfLoneKernel(*kernel, tr("Only in A")));
                liveKernels_.push_back(live == Side::a ? kernel : nullptr);
            }
            for (const Function* kernel : listed_->only_b) {
                rows.push_back(cellsOfLoneKernel(*kernel, tr("Only in B")));
                liveKernels_.push_back(live == Side::b ? kernel : nullptr);
            }
        }
        const int scrolled = verticalScrollBar()->value();
        rows_->setRows(std::move(rows));
        verticalScrollBar()->setValue(scrolled);
    }
    if (const KernelPair* pair = comparison_.pair())
        setCurrentIndex(sorted_->mapFromSource(rows_->index(static_cast<int>(pair - listed_->pairs.data()), 0)));
}

}  // namespace warpbench::gui
