#include "profile/profile_view.hpp"

#include "experiment/profiling.hpp"
#include "profile/roofline_chart.hpp"
#include "reading/findings_model.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"

#include <QHeaderView>

namespace warpbench::gui {
namespace {

using Cell = RowsModel::Cell;

enum CounterColumn : std::uint8_t { titleColumn, aColumn, bColumn, loneColumn };

Cell cellOf(const CounterRow& row) {
    return {.text = row.text == "-" ? QString(QChar(0x2013)) : toQt(row.text),
            .share = row.share.value_or(0),
            .help = toQt(row.help)};
}

}  // namespace

ProfileView::ProfileView(Document& document)
    : document_(document),
      counters_(new Table(tr("Counters"))),
      counterRows_(new RowsModel({tr("Counter"), "A", "B", tr("Value")}, 1, this)),
      lines_(new Table(tr("Hottest lines"))),
      lineRows_(new RowsModel({tr("Hottest"), tr("Mostly"), tr("Samples")}, 2, this)),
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
        const auto reading = listed_;
        document_.show(*reading->inspection->build,
                       reading->heat()->lines().at(static_cast<std::size_t>(index.row())).place,
                       Document::Intent::edit);
    });
}

void ProfileView::showProfile() {
    showCounters();
    showLines();
    showRoofline();
}

void ProfileView::showCounters() {
    const Profile& shown = *document_.profile.shown().profile;
    const auto [a, b] = document_.profile.sides();
    std::vector<std::vector<Cell>> rows;
    for (const auto& [ofA, ofB] : counter_pairs(a ? *a : shown, b ? *b : shown))
        rows.push_back(
            {{.text = toQt(ofA.title), .quiet = true, .help = toQt(ofA.help)}, cellOf(ofA), cellOf(ofB), cellOf(ofB)});
    counterRows_->setRows(std::move(rows));
    for (const int column : {aColumn, bColumn, loneColumn})
        counters_->setColumnHidden(column, (column == loneColumn) == (a != nullptr));
}

void ProfileView::showLines() {
    constexpr std::size_t most = 200;
    const auto& reading = document_.profile.reading();
    const Heat* heat = reading ? reading->heat() : nullptr;
    lines_->setVisible(heat != nullptr);
    if (std::exchange(listed_, reading) == reading) return;
    std::vector<std::vector<Cell>> rows;
    for (const Heat::Line& line : heat != nullptr ? std::span(heat->lines()) : std::span<const Heat::Line>()) {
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
    const auto [a, b] = document_.profile.sides();
    const Profile& plotted = b ? *b : *document_.profile.shown().profile;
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
    row == now ? goTo(row) : lines_->selectRow(row);
}

void ProfileView::goTo(int row) {
    // A copy, because choosing another function may replace it.
    const auto reading = listed_;
    const Heat::Line& line = reading->heat()->lines().at(static_cast<std::size_t>(row));
    const Heat::Spot& hottest = *line.spots.front();
    const Build& build = *reading->inspection->build;
    const bool isListed = reading->inspection == document_.builds.inspection();
    if (isListed && document_.builds.sassCode() != hottest.code) {
        const auto callee = std::ranges::find(build.functions, hottest.code->section->name, &Function::name);
        document_.builds.choose(callee != build.functions.end() ? *callee : reading->kernel);
    }
    if (isListed) emit document_.addressRequested(hottest.row().address);
    document_.show(build, line.place, Document::Intent::look);
}

}  // namespace warpbench::gui
