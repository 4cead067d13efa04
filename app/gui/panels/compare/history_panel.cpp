#include "panels/compare/history_panel.hpp"

#include "compile/build_inputs.hpp"
#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/build_history.hpp"
#include "live/live_baseline.hpp"
#include "live/live_build.hpp"
#include "live/live_kernel.hpp"
#include "live/time_history.hpp"
#include "model/figures.hpp"
#include "parse/pairing.hpp"
#include "widgets/strings.hpp"
#include "widgets/when_in_sight.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QScopedValueRollback>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

constexpr std::array listedFigures{&Resources::registers, &Resources::spill_store_bytes, &Resources::instructions};
constexpr int changeColumn = 2;

QStringList figureTitles() {
    QStringList titles;
    for (const auto figure : listedFigures) titles << toQt(column_of(figure).title);
    return titles;
}

std::optional<double> medianIn(const TimeHistory& times, const BuildHistory::Entry& entry, const Function* kernel) {
    if (kernel == nullptr) return std::nullopt;
    const TimeHistory::Medians& medians = times.mediansOf(entry);
    const auto found = medians.find(kernel->name);
    if (found == medians.end()) return std::nullopt;
    return found->second;
}

}  // namespace

HistoryPanel::HistoryPanel(const Sources& sources)
    : Panel("history", tr("History")),
      source_(sources.source),
      navigator_(sources.navigator),
      builds_(sources.builds),
      kernel_(sources.kernel),
      history_(sources.history),
      times_(sources.times),
      baseline_(sources.baseline),
      rows_(new RowsModel(QStringList{tr("Build"), tr("At"), tr("Change")} + figureTitles() + QStringList{tr("Time")},
                          changeColumn + 1, this)),
      figure_(new QComboBox),
      pin_(new QPushButton(tr("Use as baseline"))),
      restore_(new QPushButton(tr("Restore its source"))) {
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
        if (const auto* entry = selected()) baseline_.choose(*entry);
    };
    connect(pin_, &QPushButton::clicked, this, useAsBaseline);
    connect(table_, &QAbstractItemView::activated, this, useAsBaseline);
    connect(restore_, &QPushButton::clicked, this, &HistoryPanel::restoreSource);
    connect(figure_, &QComboBox::activated, this, &HistoryPanel::showSelection);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (refreshing_ || chosen.isEmpty()) return;
                // The top row is the newest build, and the numbers count down from there.
                const int selectedRow = chosen.first().top();
                selectedNumber_ = selectedRow == 0 ? 0 : history_.entries().back().number - selectedRow;
                showSelection();
            });
    auto* inSight = new WhenInSight(*this, [this] { refresh(); });
    connect(&history_, &BuildHistory::changed, inSight, &WhenInSight::request);
    connect(&times_, &TimeHistory::changed, inSight, &WhenInSight::request);
    connect(&kernel_, &LiveKernel::changed, inSight, &WhenInSight::request);
    connect(&baseline_, &LiveBaseline::choiceChanged, inSight, &WhenInSight::request);
    refresh();
}

void HistoryPanel::restoreSource() {
    const auto build = selected()->build;
    const std::size_t active = source_.activeTab();
    source_.replaceText(source_.compiledTab(), build->snapshot.text);
    for (const auto& [path, content] : build->header_texts) {
        if (path == build->snapshot.path || current_text(path, source_.snapshot()) == content) continue;
        if (navigator_.openHeader(path)) source_.replaceText(source_.activeTab(), content->text);
    }
    source_.activate(active);
}

const BuildHistory::Entry* HistoryPanel::selected() const {
    const auto& entries = history_.entries();
    const auto found = std::ranges::find(entries, selectedNumber_, &BuildHistory::Entry::number);
    if (found != entries.end()) return &*found;
    return entries.empty() ? nullptr : &entries.back();
}

const Function* HistoryPanel::kernelIn(const BuildHistory::Entry& entry) const {
    const Function* chosen = kernel_.function();
    if (chosen == nullptr) return nullptr;
    if (const Function* same = find_counterpart(entry.build->kernels, *chosen)) return same;
    // The kernel may have been renamed since. If so, it is the one at the same index, whose name is now gone.
    const Build& now = *builds_.shown();
    const bool alike = now.snapshot.path == entry.build->snapshot.path &&
                       now.kernels.size() == entry.build->kernels.size() && now.is_kernel(*chosen);
    if (!alike) return nullptr;
    const Function& inItsPlace = entry.build->kernels[static_cast<std::size_t>(chosen - now.kernels.data())];
    return find_counterpart(now.kernels, inItsPlace) == nullptr ? &inItsPlace : nullptr;
}

void HistoryPanel::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    const auto& entries = history_.entries();
    const auto* pinned = std::get_if<BuildHistory::Entry>(&baseline_.choice());
    std::vector<std::vector<RowsModel::Cell>> rows;
    const Function* before = nullptr;
    for (const auto& entry : entries) {
        const Function* kernel = kernelIn(entry);
        QString number = QString::number(entry.number);
        if (pinned != nullptr && pinned->number == entry.number) number += tr(", baseline");
        std::vector<RowsModel::Cell> row{
            {number}, {.text = entry.time.toString("HH:mm:ss"), .quiet = true}, {entry.change}};
        for (const auto figure : listedFigures) {
            const Figure value = kernel != nullptr ? kernel->resources.*figure : std::nullopt;
            row.push_back({.text = figureText(value, column_of(figure).unit),
                           .quiet = !value || (before != nullptr && before->resources.*figure == value)});
        }
        const auto median = medianIn(times_, entry, kernel);
        row.push_back({.text = median ? toQt(format_time(*median)) : figureText({}, Unit::count), .quiet = !median});
        rows.push_back(std::move(row));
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
    const bool sameFile = entry != nullptr && entry->build->snapshot.path == source_.snapshot().path;
    pin_->setEnabled(entry != nullptr);
    restore_->setEnabled(sameFile && entry->build->snapshot.traits().is_source);
    restore_->setToolTip(sameFile ? tr("Put this build's source back into the editor. You can undo this.")
                                  : tr("This build came from another file"));

    const auto index = static_cast<std::size_t>(figure_->currentIndex());
    QList<QPointF> points;
    for (const auto& each : history_.entries()) {
        const Function* kernel = kernelIn(each);
        if (kernel == nullptr) continue;
        // The time is the picker's last item, after the listed figures.
        if (index == listedFigures.size()) {
            if (const auto median = medianIn(times_, each, kernel)) points << QPointF(each.number, *median);
        } else if (const Figure figure = kernel->resources.*listedFigures.at(index)) {
            points << QPointF(each.number, static_cast<double>(*figure));
        }
    }
    chart_->setPoints(points, entry != nullptr ? entry->number : 0);
}

}  // namespace warpbench::gui
