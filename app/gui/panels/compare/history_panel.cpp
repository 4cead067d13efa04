#include "compare/history_panel.hpp"

#include "compile/build_inputs.hpp"
#include "model/figures.hpp"
#include "widgets/strings.hpp"
#include "widgets/when_in_sight.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QScopedValueRollback>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr std::array listedFigures{&Resources::registers, &Resources::spill_store_bytes, &Resources::instructions};
constexpr int changeColumn = 2;

QStringList figureTitles() {
    QStringList titles;
    for (const auto figure : listedFigures) titles << toQt(column_of(figure).title);
    return titles;
}

std::optional<double> medianIn(const BuildHistory::Entry& entry, const Function* kernel) {
    const auto found = kernel != nullptr ? entry.medians.find(kernel->name) : entry.medians.end();
    return found == entry.medians.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

HistoryPanel::HistoryPanel(Document& document)
    : BuildPanel(document, "history", tr("History")),
      rows_(new RowsModel(QStringList{tr("Build"), tr("At"), tr("After")} + figureTitles() + QStringList{tr("Time")},
                          changeColumn + 1, this)),
      figure_(new QComboBox),
      pin_(new QPushButton(tr("Use as baseline"))),
      restore_(new QPushButton(tr("Bring back its source"))) {
    table_->setModel(rows_);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(changeColumn, QHeaderView::Stretch);
    figure_->setAccessibleName(tr("The figure to chart"));
    figure_->addItems(figureTitles() << tr("Time, \u00B5s"));
    auto* content = new QWidget;
    auto* row = new QHBoxLayout(content);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(table_, 3);
    row->addWidget(chart_, 2);
    content->setFocusProxy(table_);
    setContent(content);
    header()->addWidget(pin_);
    header()->addWidget(restore_);
    header()->addStretch();
    header()->addWidget(figure_);

    const auto useAsBaseline = [this] {
        if (const auto* entry = selected()) document_.baseline.choose(*entry);
    };
    connect(pin_, &QPushButton::clicked, this, useAsBaseline);
    connect(table_, &QAbstractItemView::activated, this, useAsBaseline);
    connect(restore_, &QPushButton::clicked, this, [this] {
        const auto build = selected()->build;
        SourceFile& source = document_.source;
        const std::size_t active = source.activeTab();
        source.replaceText(0, build->snapshot.text);
        for (const auto& [path, content] : build->header_texts) {
            if (path != build->snapshot.path && current_text(path, source.snapshot()) != content &&
                document_.openHeader(path))
                source.replaceText(source.activeTab(), content->text);
        }
        source.activate(active);
    });
    connect(figure_, &QComboBox::activated, this, &HistoryPanel::showSelection);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (refreshing_ || chosen.isEmpty()) return;
                selectedNumber_ =
                    chosen.first().top() == 0 ? 0 : document_.history.entries().back().number - chosen.first().top();
                showSelection();
            });
    auto* inSight = new WhenInSight(*this, [this] { refresh(); });
    connect(&document.history, &BuildHistory::changed, inSight, &WhenInSight::request);
    connect(&document.builds, &LiveBuild::shownChanged, inSight, &WhenInSight::request);
    connect(&document.baseline, &LiveBaseline::choiceChanged, inSight, &WhenInSight::request);
    refresh();
}

const BuildHistory::Entry* HistoryPanel::selected() const {
    const auto& entries = document_.history.entries();
    const auto found = std::ranges::find(entries, selectedNumber_, &BuildHistory::Entry::number);
    if (found != entries.end()) return &*found;
    return entries.empty() ? nullptr : &entries.back();
}

const Function* HistoryPanel::kernelIn(const BuildHistory::Entry& entry) const {
    const Function* chosen = document_.builds.function();
    if (chosen == nullptr) return nullptr;
    if (const Function* same = find_counterpart(entry.build->kernels, *chosen)) return same;
    // One that has been renamed has kept its place in the file.
    const Build& now = *document_.builds.shown();
    const bool alike = now.snapshot.path == entry.build->snapshot.path &&
                       now.kernels.size() == entry.build->kernels.size() && now.is_kernel(*chosen);
    const Function* inItsPlace =
        alike ? &entry.build->kernels[static_cast<std::size_t>(chosen - now.kernels.data())] : nullptr;
    return inItsPlace != nullptr && find_counterpart(now.kernels, *inItsPlace) == nullptr ? inItsPlace : nullptr;
}

void HistoryPanel::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    const auto& entries = document_.history.entries();
    const auto* pinned = std::get_if<BuildHistory::Entry>(&document_.baseline.choice());
    std::vector<std::vector<RowsModel::Cell>> rows;
    const Function* before = nullptr;
    for (const auto& entry : entries) {
        const Function* kernel = kernelIn(entry);
        const QString number = QString::number(entry.number) +
                               (pinned != nullptr && pinned->number == entry.number ? tr(", baseline") : QString());
        auto& row = rows.emplace_back(std::vector<RowsModel::Cell>{
            {number}, {.text = entry.time.toString("HH:mm:ss"), .quiet = true}, {entry.change}});
        for (const auto figure : listedFigures) {
            const Figure value = kernel != nullptr ? kernel->resources.*figure : std::nullopt;
            row.push_back({.text = figureText(value, column_of(figure).unit),
                           .quiet = !value || (before != nullptr && before->resources.*figure == value)});
        }
        const auto median = medianIn(entry, kernel);
        row.push_back({.text = median ? toQt(format_time(*median)) : figureText({}, Unit::count), .quiet = !median});
        before = kernel;
    }
    std::ranges::reverse(rows);
    rows_->setRows(std::move(rows));
    showSelection();
    if (entries.empty()) {
        showEmpty(tr("No builds yet"), tr("Each build that succeeds is listed here until the window closes."));
        return;
    }
    table_->selectRow(entries.back().number - selected()->number);
    showContent();
}

void HistoryPanel::showSelection() {
    const auto* entry = selected();
    const bool sameFile = entry != nullptr && entry->build->snapshot.path == document_.source.snapshot().path;
    pin_->setEnabled(entry != nullptr);
    restore_->setEnabled(sameFile && !entry->build->snapshot.is_compiled);
    restore_->setToolTip(sameFile ? tr("Put this build's text into the editor, as an edit that can be undone")
                                  : tr("This build is of another file"));

    const auto index = static_cast<std::size_t>(figure_->currentIndex());
    QList<QPointF> points;
    for (const auto& each : document_.history.entries()) {
        const Function* kernel = kernelIn(each);
        const Figure figure = kernel != nullptr && index < listedFigures.size()
                                  ? kernel->resources.*listedFigures.at(index)
                                  : std::nullopt;
        if (figure) points << QPointF(each.number, static_cast<double>(*figure));
        if (const auto median = medianIn(each, kernel); median && index == listedFigures.size())
            points << QPointF(each.number, *median);
    }
    chart_->setPoints(points, entry != nullptr ? entry->number : 0);
}

}  // namespace warpbench::gui
