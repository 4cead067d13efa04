#include "compare/pairs_page.hpp"

#include "report/comparison_words.hpp"
#include "report/text_report.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <algorithm>

namespace warpbench::gui {
namespace {

using Cell = RowsModel::Cell;

Cell figureCell(const KernelPair& pair, Figure Resources::* figure) {
    const auto change = (pair.b->kernel.resources.*figure).value_or(0) - (pair.a->kernel.resources.*figure).value_or(0);
    return {toQt(from_to_text(pair, figure)).replace(" to ", QStringLiteral(" \u2192 ")), static_cast<double>(change),
            0, change == 0};
}

}  // namespace

PairsPage::PairsPage(Document& document)
    : Table(tr("Pairs")),
      document_(document),
      rows_(new RowsModel(
          {tr("Kernel"), tr("Verdict"), tr("Changed"), tr("Registers"), tr("Spill stores"), tr("Instructions")}, 2,
          this)),
      sorted_(new QSortFilterProxyModel(this)) {
    sorted_->setSourceModel(rows_);
    sorted_->setSortRole(RowsModel::sortRole);
    setModel(sorted_);
    setItemDelegate(new BarDelegate(this));
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    setSortingEnabled(true);

    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& selected) {
        if (refreshing_ || selected.isEmpty()) return;
        const Function* kernel =
            liveKernels_.at(static_cast<std::size_t>(sorted_->mapToSource(selected.first().topLeft()).row()));
        if (kernel != nullptr) document_.builds.choose(*kernel);
    });
    connect(&document.comparison, &LiveComparison::changed, this, &PairsPage::refresh);
}

void PairsPage::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    const LiveComparison& live = document_.comparison;
    if (listed_ != live.comparison()) {
        listed_ = live.comparison();
        std::vector<std::vector<Cell>> rows;
        liveKernels_.clear();
        for (const KernelPair& pair : listed_ ? std::span(listed_->pairs) : std::span<const KernelPair>()) {
            const bool same = pair.code.kind == VerdictKind::identical;
            rows.push_back({{toQt(pair_name(pair))},
                            {toQt(title_of(pair.code.kind)), static_cast<double>(pair.code.kind), 0, same},
                            {toQt(share_text(pair)), pair.changed_share(), pair.changed_share(), same},
                            figureCell(pair, &Resources::registers),
                            figureCell(pair, &Resources::spill_store_bytes),
                            figureCell(pair, &Resources::instructions)});
            liveKernels_.push_back(&(live.liveIsA() ? pair.a : pair.b)->kernel);
        }
        const auto addLone = [&](const std::vector<const Function*>& kernels, const QString& verdict, bool isLive) {
            for (const Function* kernel : kernels) {
                rows.push_back({{toQt(compact_name(kernel->short_name))},
                                {verdict, -1.0},
                                {{}, -1.0},
                                {{}, 0.0},
                                {{}, 0.0},
                                {{}, 0.0}});
                liveKernels_.push_back(isLive ? kernel : nullptr);
            }
        };
        if (listed_) addLone(listed_->only_a, tr("Only in A"), live.liveIsA());
        if (listed_) addLone(listed_->only_b, tr("Only in B"), !live.liveIsA());
        const int scrolled = verticalScrollBar()->value();
        rows_->setRows(std::move(rows));
        verticalScrollBar()->setValue(scrolled);
    }
    if (const KernelPair* pair = live.pair())
        setCurrentIndex(sorted_->mapFromSource(rows_->index(static_cast<int>(pair - listed_->pairs.data()), 0)));
}

}  // namespace warpbench::gui
