#include "panels/profile/profile_view.hpp"

#include "document/kernel_choice.hpp"
#include "document/navigator.hpp"
#include "live/live_inspection.hpp"
#include "live/live_profile.hpp"
#include "measure/profiling.hpp"
#include "panels/analysis/findings_model.hpp"
#include "panels/profile/roofline_chart.hpp"
#include "report/profile/profile_words.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"

#include <QHeaderView>
#include <algorithm>

namespace warpbench::gui {
namespace {

enum CounterColumn : std::uint8_t { titleColumn, aColumn, bColumn, loneColumn };

RowsModel::Cell counterCell(const CounterRow& row) {
    return {.text = row.text == "-" ? QString(QChar(0x2013)) : toQt(row.text),
            .share = row.share.value_or(0),
            .help = toQt(row.help)};
}

}  // namespace

ProfileView::ProfileView(KernelChoice& kernelChoice, Navigator& navigator, const LiveInspection& inspections,
                         const LiveProfile& profile)
    : kernelChoice_(kernelChoice),
      navigator_(navigator),
      inspections_(inspections),
      profile_(profile),
      counters_(new Table(tr("Counters"))),
      counterRows_(new RowsModel({tr("Counter"), "A", "B", tr("Value")}, 1, this)),
      lines_(new Table(tr("Hottest lines"))),
      lineRows_(new RowsModel({tr("Hot lines"), tr("Main stall"), tr("Samples")}, 2, this)),
      roofline_(new RooflineChart) {
    counters_->setModel(counterRows_);
    lines_->setModel(lineRows_);
    for (Table* table : {counters_, lines_}) {
        table->setItemDelegate(new BarDelegate(this));
        table->verticalHeader()->setMinimumSectionSize(0);
        table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
        table->horizontalHeader()->setDefaultSectionSize(fontMetrics().averageCharWidth() * 12);
        addWidget(table);
    }
    counters_->horizontalHeader()->setSectionResizeMode(titleColumn, QHeaderView::Stretch);
    lines_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    lines_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    noRoofline_->setAlignment(Qt::AlignCenter);
    noRoofline_->setWordWrap(true);
    addWidget(roofline_);
    addWidget(noRoofline_);
    setChildrenCollapsible(false);
    setSizes({3000, 3800, 3200, 3200});
    setFocusProxy(lines_);

    connect(lines_, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) { goTo(index.row()); });
    connect(lines_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!selected.isEmpty()) goTo(selected.first().top());
            });
    connect(lines_, &QAbstractItemView::activated, this, [this](const QModelIndex& index) {
        const auto profiled = listed_;
        navigator_.show(*profiled->inspection->build,
                        profiled->heat()->lines().at(static_cast<std::size_t>(index.row())).place,
                        Navigator::Intent::edit);
    });
}

void ProfileView::showProfile() {
    showCounters();
    showLines();
    showRoofline();
}

void ProfileView::showCounters() {
    const Profile& shown = *profile_.shown().profile;
    const auto [a, b] = profile_.sides();
    std::vector<std::vector<RowsModel::Cell>> rows;
    for (const auto& [ofA, ofB] : counter_pairs(a ? *a : shown, b ? *b : shown))
        rows.push_back({{.text = toQt(ofA.title), .quiet = true, .help = toQt(ofA.help)},
                        counterCell(ofA),
                        counterCell(ofB),
                        counterCell(ofB)});
    counterRows_->setRows(std::move(rows));
    const bool hasTwoSides = a != nullptr;
    counters_->setColumnHidden(aColumn, !hasTwoSides);
    counters_->setColumnHidden(bColumn, !hasTwoSides);
    counters_->setColumnHidden(loneColumn, hasTwoSides);
}

void ProfileView::showLines() {
    constexpr std::size_t most = 200;
    const auto& profiled = profile_.profiled();
    const Heat* heat = profiled ? profiled->heat() : nullptr;
    lines_->setVisible(heat != nullptr);
    if (listed_ == profiled) return;
    listed_ = profiled;
    if (heat == nullptr) {
        lineRows_->setRows({});
        return;
    }

    std::vector<std::vector<RowsModel::Cell>> rows;
    for (const Heat::Line& line : heat->lines()) {
        if (line.counters.samples() == 0 || rows.size() == most) break;
        const QString help = toQt(counters_help(line.counters, heat->total()));
        const double share = heat->share(line.counters);
        rows.push_back(
            {{.text = line.place.line != 0 ? placeText(line.place) : tr("no line"), .quiet = true, .help = help},
             {.text = toQt(main_stall_text(line.counters)), .quiet = share < notable_share, .help = help},
             {.text = toQt(format_share(share)), .share = share, .help = help}});
    }
    lineRows_->setRows(std::move(rows));
}

void ProfileView::showRoofline() {
    const auto [a, b] = profile_.sides();
    const Profile& plotted = b ? *b : *profile_.shown().profile;
    const auto roofline = roofline_of(plotted);
    const QString words = sentence(roofline_text(plotted));
    roofline_->setVisible(roofline.has_value());
    noRoofline_->setVisible(!roofline);
    noRoofline_->setText(words);
    if (!roofline) return;
    roofline_->setPoints(a && a->gpu.name == plotted.gpu.name ? roofline_of(*a) : std::nullopt, *roofline);
    roofline_->setHelp(a ? tr("A: %1\nB: %2").arg(toQt(roofline_text(*a)), toQt(roofline_text(*b))) : words);
}

void ProfileView::goToHotSpot(int step) {
    const Heat* heat = listed_ ? listed_->heat() : nullptr;
    if (heat == nullptr) return;
    const auto notable = std::ranges::count_if(
        heat->lines(), [heat](const Heat::Line& line) { return heat->share(line.counters) >= notable_share; });
    const int count = std::min(std::max(static_cast<int>(notable), 1), lineRows_->rowCount());
    if (count == 0) return;
    const int now = lines_->selectionModel()->hasSelection() ? lines_->currentIndex().row() : count;
    const int row = now >= count ? 0 : (now + step + count) % count;
    // A change of the selection calls `goTo`, but selecting the same row again would not.
    if (row == now) {
        goTo(row);
    } else {
        lines_->selectRow(row);
    }
}

void ProfileView::goTo(int row) {
    // The pointer is copied, because choosing another function may replace `listed_`.
    const auto profiled = listed_;
    const Heat::Line& line = profiled->heat()->lines().at(static_cast<std::size_t>(row));
    const Heat::Spot& hottest = *line.spots.front();
    const Build& build = *profiled->inspection->build;
    const bool isListed = profiled->inspection == inspections_.current();
    if (isListed && inspections_.sassCode() != hottest.code) {
        const auto callee = std::ranges::find(build.functions, hottest.code->section->name, &Function::name);
        kernelChoice_.choose(callee != build.functions.end() ? *callee : profiled->kernel);
    }
    if (isListed) emit navigator_.addressRequested(hottest.row().address);
    navigator_.show(build, line.place, Navigator::Intent::look);
}

}  // namespace warpbench::gui
