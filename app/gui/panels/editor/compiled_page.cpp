#include "editor/compiled_page.hpp"

#include "widgets/strings.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace warpbench::gui {

CompiledPage::CompiledPage(Document& document) : document_(document) {
    setObjectName("emptyState");
    title_->emphasize(1.3, QFont::DemiBold);
    detail_->setObjectName("compiledSummary");
    for (Label* label : {title_, detail_}) label->setWordWrap(true);
    table_->setModel(model_);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->setMaximumWidth(420);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 16, 20, 8);
    column->addWidget(title_);
    column->addWidget(detail_);
    column->addSpacing(8);
    column->addWidget(table_, 1);
    setFocusProxy(table_);

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!refreshing_ && !chosen.isEmpty())
                    document_.config.setTarget(targets_.at(static_cast<std::size_t>(chosen.first().top())));
            });
    connect(&document.builds, &LiveBuild::stateChanged, this, &CompiledPage::refresh, Qt::QueuedConnection);
}

void CompiledPage::refresh() {
    if (!document_.source.snapshot().is_compiled) return;
    const QScopedValueRollback guard(refreshing_, true);
    const auto& file = document_.context.compiled();
    targets_ = file ? file->targets() : std::vector<Target>{};
    std::vector<std::vector<RowsModel::Cell>> rows;
    for (const Target target : targets_) {
        auto& row = rows.emplace_back(std::vector<RowsModel::Cell>{{toQt(target.name())}});
        for (const bool ptx : {false, true}) {
            const auto count = std::ranges::count_if(
                file->parts, [=](const CompiledPart& part) { return part.target == target && part.is_ptx == ptx; });
            row.push_back({.text = QString::number(count), .quiet = count == 0});
        }
    }
    model_->setRows(std::move(rows));
    table_->setVisible(!targets_.empty());
    table_->selectRow(static_cast<int>(std::ranges::find(targets_, document_.config.target()) - targets_.begin()));

    const LiveBuild& builds = document_.builds;
    title_->setText(document_.source.name());
    if (builds.isBuilding() || !builds.latest()) {
        detail_->setText(builds.isBuilding() || !builds.error() ? tr("Reading\u2026")
                                                                : sentence(builds.error()->message));
        return;
    }
    const Build& build = *builds.latest();
    QString text =
        tr("%1 for %2").arg(toQt(count_of(build.kernels.size(), "kernel")), toQt(build.config.target.name()));
    if (!build.toolkit_version.empty()) text += tr(", compiled by CUDA %1").arg(toQt(build.toolkit_version));
    text += build.is_before_link ? tr(". The figures are from before the link.") : ".";
    if (builds.isReadInParts()) text += tr(" Each is disassembled when you choose it (Ctrl+K).");
    detail_->setText(text + tr(" A compiled file does not state its spills."));
}

}  // namespace warpbench::gui
