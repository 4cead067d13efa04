#include "panels/sweep/sweep_panel.hpp"

#include "document/machine.hpp"
#include "files/source_file.hpp"
#include "live/live_sweep.hpp"
#include "panels/sweep/picture_export.hpp"
#include "panels/sweep/plot_controls.hpp"
#include "panels/sweep/plot_page.hpp"
#include "panels/sweep/search_page.hpp"
#include "panels/sweep/sweep_dialog.hpp"
#include "panels/sweep/sweep_tables.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "results/results_file.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QFileDialog>
#include <QFrame>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSignalBlocker>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

QString captionOf(const LiveSweep& sweep, const ShownSweep& shown) {
    QString text = toQt(shown.table.common_label());
    if (sweep.isRecorded()) {
        const std::string where = recorded_on_text(shown.results);
        const QString gpu = toQt(shown.table.rows.front().value(axis::gpu));
        if (!where.empty() && !gpu.isEmpty()) text.remove(gpu + ", ");
        const QString origin =
            where.empty() ? SweepPanel::tr("Recorded earlier") : SweepPanel::tr("Recorded on %1").arg(toQt(where));
        text = origin + "; " + text;
    }
    if (sweep.isOutOfDate()) return SweepPanel::tr("Out of date: the source or the launch has changed. %1").arg(text);
    return text;
}

/// A page scrolls, so that three charts or a long list do not force the window higher.
QScrollArea* scrollingPage(QWidget* page) {
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    scroll->setFocusPolicy(Qt::NoFocus);
    page->setObjectName("panelBody");
    page->setAttribute(Qt::WA_StyledBackground);
    return scroll;
}

/// Makes a bar of controls that gives way when the panel is narrow.
QHBoxLayout* controlBar() {
    auto* bar = new QFrame;
    bar->setObjectName("panelHeader");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 3, 6, 3);
    return row;
}

}  // namespace

SweepPanel::SweepPanel(SourceFile& source, const Machine& machine, LiveSweep& sweep, const PointActions& points)
    : Panel("sweep", tr("Sweep")),
      source_(source),
      machine_(machine),
      sweep_(sweep),
      points_(points),
      sweeps_(new QComboBox),
      run_(new QPushButton),
      tune_(new QPushButton(tr("Tune"))),
      timed_(new QCheckBox(tr("Time"))),
      tabs_(new QTabBar),
      controls_(new PlotControls),
      useCap_(new QPushButton),
      pages_(new QStackedWidget),
      plot_(new PlotPage),
      search_(new SearchPage),
      heatMap_(new SweepTableView(tr("Heat map"))),
      table_(new SweepTableView(tr("Points of the sweep"))) {
    sweeps_->setAccessibleName(tr("Saved sweep"));
    sweeps_->setPlaceholderText(tr("not saved"));
    sweeps_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* edit = new QPushButton(tr("Set up\u2026"));
    auto* all = new QPushButton(tr("All targets"));
    all->setToolTip(tr("Sweep this kernel over every target of the toolkit (Ctrl+T)"));
    auto* open = iconButton("open", tr("Add results from a file"));
    auto* save = iconButton("save", tr("Export as PNG, SVG, CSV or JSON"));
    header()->setSpacing(5);
    for (QWidget* control : std::initializer_list<QWidget*>{sweeps_, run_, tune_, edit, all, timed_})
        header()->addWidget(control);
    header()->addWidget(state_, 1);
    header()->addWidget(open);
    header()->addWidget(save);
    setContent(makeContent());

    connect(sweeps_, &QComboBox::activated, this, [this] {
        controls_->forget();
        const QVariant name = sweeps_->currentData();
        if (name.isValid()) {
            sweep_.chooseSaved(name.toString().toStdString());
        } else {
            sweep_.chooseLastRun();
        }
    });
    connect(run_, &QPushButton::clicked, this, [this] {
        if (sweep_.isRunning()) {
            sweep_.stop();
        } else {
            run(sweep_.spec());
        }
    });
    connect(tune_, &QPushButton::clicked, this, &SweepPanel::tune);
    connect(edit, &QPushButton::clicked, this, &SweepPanel::editSweep);
    connect(all, &QPushButton::clicked, this, &SweepPanel::sweepAllTargets);
    connect(timed_, &QCheckBox::clicked, &sweep_, &LiveSweep::setTimesPoints);
    connect(open, &QToolButton::clicked, this, &SweepPanel::askForResults);
    connect(save, &QToolButton::clicked, this, &SweepPanel::askWhereToExport);
    connect(&sweep_, &LiveSweep::resultsChanged, this, [this, save] {
        showSweeps();
        showResults();
        save->setEnabled(shown_ != nullptr);
    });
    connect(&sweep_, &LiveSweep::stateChanged, this, &SweepPanel::showState);
    connect(&source_, &SourceFile::projectChanged, this, &SweepPanel::showSweeps);
    connect(&source_, &SourceFile::opened, this, [this] {
        controls_->forget();
        chosen_.reset();
        showResults();
    });
    showResults();
}

QWidget* SweepPanel::makeContent() {
    tabs_->setAccessibleName(tr("Pages of the sweep"));
    tabs_->setObjectName("pageTabs");
    tabs_->setUsesScrollButtons(false);
    for (const QString& title : {tr("Plot"), tr("Heat map"), tr("Table")}) tabs_->addTab(title);
    QHBoxLayout* row = controlBar();
    row->addWidget(tabs_);
    row->addWidget(controls_);
    row->addWidget(hint_, 1);
    row->addWidget(useCap_);
    hint_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHBoxLayout* fixedRow = controlBar();
    fixedRow->addWidget(controls_->fixedValues());
    fixedRow->addStretch();
    fixedBar_ = fixedRow->parentWidget();
    for (QWidget* page :
         std::initializer_list<QWidget*>{scrollingPage(plot_), heatMap_, table_, scrollingPage(search_)})
        pages_->addWidget(page);
    auto* content = new QWidget;
    content->setFocusProxy(tabs_);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(row->parentWidget());
    column->addWidget(fixedBar_);
    whyNoTimes_->setObjectName("notice");
    whyNoTimes_->setAccessibleName(tr("Why there are no times"));
    whyNoTimes_->setMargin(5);
    whyNoTimes_->setIndent(6);
    whyNoTimes_->setWordWrap(true);
    whyNoTimes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column->addWidget(whyNoTimes_);
    caption_->setContentsMargins(12, 4, 12, 0);
    column->addWidget(caption_);
    column->addWidget(pages_, 1);
    connect(tabs_, &QTabBar::currentChanged, this, &SweepPanel::showResults);
    connect(controls_, &PlotControls::changed, this, &SweepPanel::showResults);
    connect(useCap_, &QPushButton::clicked, this, [this] { choose(fastest_, {}); });
    connect(plot_, &PlotPage::clicked, this, &SweepPanel::choose);
    connect(search_, &SearchPage::chosen, this, &SweepPanel::choose);
    for (const SweepTableView* view : {heatMap_, table_})
        connect(view, &SweepTableView::chosen, this, &SweepPanel::choose);
    return content;
}

void SweepPanel::sweepAllTargets() {
    run({.axes = {{axis::target, {axis::all}}}});
}

void SweepPanel::editSweep() {
    auto* dialog = new SweepDialog(source_, sweep_, window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &SweepDialog::runRequested, this, &SweepPanel::run);
    connect(dialog, &SweepDialog::searchRequested, this, &SweepPanel::startSearch);
    dialog->open();
}

void SweepPanel::tune() {
    if (sweep_.spec().axes.empty() || !sweep_.canTime()) {
        editSweep();
    } else {
        startSearch(sweep_.spec(), {sweep_.searchChoice().budget});
    }
}

void SweepPanel::startSearch(const SweepSpec& spec, const SearchChoice& choice) {
    controls_->forget();
    chosen_.reset();
    sweep_.startSearch(spec, choice);
}

void SweepPanel::run(const SweepSpec& spec) {
    const auto mayRun = [this](std::size_t points) {
        if (points > sweep_size_to_ask_at) {
            const QString question = tr("This sweep has %1 points. Go ahead?").arg(points);
            if (QMessageBox::question(this, tr("A large sweep"), question) != QMessageBox::Yes) return false;
        }
        controls_->forget();
        chosen_.reset();
        return true;
    };
    sweep_.start(spec, mayRun);
}

void SweepPanel::askForResults() {
    const QString folder = source_.isUntitled() ? QString() : pathText(source_.snapshot().path.parent_path());
    for (const QString& path : QFileDialog::getOpenFileNames(this, tr("Add results"), folder, tr("Results (*.json)"))) {
        const auto added = sweep_.addResults(toPath(path));
        tell(added);
        if (!added) return;
    }
}

void SweepPanel::askWhereToExport() {
    if (!shown_) return;
    const std::string& name = sweep_.spec().name;
    const fs::path suggested = results_path_for(source_.snapshot().path, name.empty() ? "sweep" : name);
    const QString chosen =
        QFileDialog::getSaveFileName(this, tr("Export (the file extension sets the format)"),
                                     pathText(source_.isUntitled() ? suggested.filename() : suggested),
                                     tr("Results, tables and pictures (*.json *.csv *.png *.svg)"));
    if (!chosen.isEmpty()) tell(exportTo(toPath(chosen)), tr("Wrote %1.").arg(chosen));
}

Result<> SweepPanel::exportTo(const fs::path& path) {
    const std::string ending = to_lower(path.extension().string());
    if (ending == ".json" || ending == ".csv") return save_results(path, shown_->results);
    if (ending != ".png" && ending != ".svg")
        return fail(ErrorKind::bad_input, "the name must end in .json, .csv, .png or .svg");
    if (tabs_->currentIndex() == table) tabs_->setCurrentIndex(plot);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    const std::array<QWidget*, 4> pictures{plot_, heatMap_, nullptr, search_};
    return exportPicture(*pictures.at(static_cast<std::size_t>(tabs_->currentIndex())), caption_->text(), path);
}

void SweepPanel::tell(const Result<>& outcome, const QString& success) {
    emit announced(outcome ? success : sentence(outcome.error().message));
}

void SweepPanel::choose(const SweepRow* row, Qt::KeyboardModifiers modifiers) {
    // Opening a point may replace `shown_`, which `row` points into.
    const auto keptAlive = shown_;
    const auto& rows = shown_->table.rows;
    const auto first = std::ranges::find(rows, chosen_, &SweepRow::at);
    if ((modifiers & (Qt::ControlModifier | Qt::ShiftModifier)) != 0 && first != rows.end() && &*first != row) {
        tell(points_.compare(*first, *row));
        return;
    }
    chosen_ = row->at;
    plot_->setChosen(row);
    const bool choosesBlock = row->point->at.contains(axis::block);
    tell(points_.open(*row), choosesBlock ? tr("To run with that block size, edit the launch.") : QString());
    hint_->setText(tr("Ctrl+click another point to compare"));
}

void SweepPanel::showSweeps() {
    sweeps_->clear();
    for (const SweepSpec& saved : source_.project().sweeps) sweeps_->addItem(toQt(saved.name), toQt(saved.name));
    const int index = sweeps_->findData(toQt(sweep_.spec().name));
    if (sweep_.hasLastRun()) sweeps_->addItem(tr("last run"));
    sweeps_->setCurrentIndex(index < 0 && sweep_.shown() && sweep_.hasLastRun() ? sweeps_->count() - 1 : index);
    sweeps_->setVisible(sweeps_->count() > 0);
}

void SweepPanel::showState() {
    run_->setText(sweep_.isRunning() ? tr("Stop") : tr("Run"));
    run_->setVisible(!sweep_.spec().axes.empty());
    tune_->setVisible(!sweep_.spec().axes.empty() && !sweep_.isRunning());
    tune_->setEnabled(sweep_.canTime());
    tune_->setToolTip(sweep_.canTime() ? tr("Spend up to %1 s searching for the fastest point (Ctrl+Alt+U)")
                                             .arg(sweep_.searchChoice().budget.seconds)
                                       : tr("Tuning needs a GPU and a launch"));
    timed_->setEnabled(sweep_.canTime() && !sweep_.isRunning());
    timed_->setChecked(sweep_.timesPoints());
    timed_->setToolTip(sweep_.canTime() ? tr("Also time each point on the GPU")
                                        : tr("Timing needs a GPU and a launch"));
    whyNoTimes_->setText(sweep_.whyNoTimes());
    whyNoTimes_->setVisible(!whyNoTimes_->text().isEmpty());
    const QString caption = shown_ ? captionOf(sweep_, *shown_) : QString();
    plot_->setCaption(caption, sweep_.isOutOfDate() ? Tone::warning : Tone::normal);
    caption_->setText(caption);
    caption_->setTone(sweep_.isOutOfDate() ? Tone::warning : Tone::normal);
    const bool wasRunning = wasRunning_;
    wasRunning_ = sweep_.isRunning();
    // The error of an earlier sweep must not stand above the results of this one.
    if (sweep_.isRunning() && !wasRunning) emit announced({});
    const std::size_t done = shown_ ? shown_->results.points.size() : 0;
    if (sweep_.isRunning() && sweep_.pointsPlanned() == 0) {
        state_->setText(tr("Counting\u2026"));
    } else if (sweep_.isRunning()) {
        state_->setText(tr("%1 of %2").arg(done).arg(sweep_.pointsPlanned()));
    } else if (wasRunning) {
        state_->setText(sweep_.shown() && sweep_.shown()->results.is_complete ? QString() : tr("Stopped"));
        if (sweep_.error()) tell(fail(*sweep_.error()));
    }
    if (!chosen_) hint_->clear();
}

/// Offers the fastest cap in the series of the GPU in use, or else in the first series.
void SweepPanel::offerFastestCap(const SweepPlot& shown) {
    const Gpu* gpu = machine_.usableGpu();
    auto series = std::ranges::find_if(
        shown.series, [&](const SweepPlot::Series& each) { return gpu != nullptr && contains(each.name, gpu->name); });
    if (series == shown.series.end()) series = shown.series.begin();
    const bool isOfCaps = shown.x_title == axis::title(axis::register_cap) && !shown.series.empty();
    fastest_ = isOfCaps ? fastest(series->rows) : nullptr;
    useCap_->setVisible(fastest_ != nullptr);
    if (fastest_ == nullptr) return;
    useCap_->setText(tr("Use %1").arg(toQt(axis::label(axis::register_cap, fastest_->value(axis::register_cap)))));
    useCap_->setToolTip(
        plainTooltip(tr("This cap is the fastest for %1. Click any bar to put its cap into the flags instead.")
                         .arg(toQt(series->name))));
}

/// Adds the Search tab and brings it to the front if the results are a search's, and otherwise removes that tab.
void SweepPanel::offerSearchPage(bool isSearch) {
    const bool hasSearchTab = tabs_->count() > search;
    if (isSearch == hasSearchTab) return;
    const QSignalBlocker blocker(tabs_);
    if (isSearch) {
        tabs_->setCurrentIndex(tabs_->addTab(tr("Search")));
    } else {
        if (tabs_->currentIndex() == search) tabs_->setCurrentIndex(plot);
        tabs_->removeTab(search);
    }
    // A bar that is hidden does not tell its layout of its new width.
    tabs_->updateGeometry();
}

void SweepPanel::showResults() {
    // The earlier results are kept alive, because the pages point into them until they have been filled again.
    const auto earlier = shown_;
    shown_ = sweep_.shown();
    const bool isSearch = shown_ && shown_->results.search;
    if (shown_) offerSearchPage(isSearch);
    const int page = tabs_->currentIndex();
    const bool hasControls = page == plot || page == heatMap;
    std::vector<SweepPlot> plots;
    if (shown_ && hasControls) {
        controls_->offer(shown_->table, page == heatMap ? PlotControls::Page::heatMap : PlotControls::Page::plot);
        for (const PlotChoice& choice : controls_->choices()) plots.push_back(make_plot(shown_->table, choice));
    }
    plot_->setPlots(shown_ ? &shown_->table : nullptr, page == plot ? plots : std::vector<SweepPlot>{});
    if (shown_ && page == heatMap) {
        heatMap_->showHeatMap(shown_->table, plots.front());
    } else {
        heatMap_->clear();
    }
    if (shown_ && page == table) {
        table_->showRows(shown_->table);
    } else {
        table_->clear();
    }
    search_->setSearch(isSearch ? &shown_->results : nullptr, isSearch ? &shown_->table : nullptr);
    pages_->setCurrentIndex(page);
    caption_->setVisible(page != plot);
    controls_->setVisible(hasControls);
    fixedBar_->setVisible(hasControls && controls_->hasFixedValues());
    offerFastestCap(page == plot && !plots.empty() ? plots.front() : SweepPlot{});
    showState();
    if (shown_) {
        const auto chosen = std::ranges::find(shown_->table.rows, chosen_, &SweepRow::at);
        plot_->setChosen(chosen != shown_->table.rows.end() ? &*chosen : nullptr);
        showContent();
    } else if (sweep_.error()) {
        showEmpty(tr("No sweep"), sentence(sweep_.error()->message), {tr("Set up\u2026"), [this] { editSweep(); }});
    } else if (sweep_.isSearching()) {
        showEmpty(tr("Searching\u2026"), tr("The current kernel is timed first, as the starting point."));
    } else {
        showEmpty(sweep_.isRunning() ? tr("Sweeping\u2026") : tr("No results yet"),
                  tr("A sweep plots this kernel's figures and times over template parameters, targets, toolkits, "
                     "register caps, defines and more. Choose Set up to list the values, or All targets for a quick "
                     "start. Tune searches for the fastest combination."));
    }
}

}  // namespace warpbench::gui
