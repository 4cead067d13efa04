#include "sweep/sweep_panel.hpp"

#include "project/results_file.hpp"
#include "report/sweep_notes.hpp"
#include "report/sweep_text.hpp"
#include "sweep/plot_controls.hpp"
#include "sweep/plot_page.hpp"
#include "sweep/point_actions.hpp"
#include "sweep/sweep_dialog.hpp"
#include "sweep/sweep_tables.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace warpbench::gui {
namespace {

QString captionOf(const LiveSweep& sweep, const ShownSweep& shown) {
    std::vector<std::string> common;
    for (const auto& [key, value] : shown.table.rows.front().at) {
        if (shown.table.find(key) == nullptr && !value.empty()) common.push_back(axis::label(key, value));
    }
    const std::string where = recorded_on_text(shown.results);
    QString text = toQt(join(common, ", "));
    if (sweep.isRecorded())
        text =
            (where.empty() ? SweepPanel::tr("Recorded earlier") : SweepPanel::tr("Recorded on %1").arg(toQt(where))) +
            "; " + text;
    return sweep.isOutOfDate() ? SweepPanel::tr("Out of date: the source or the launch has changed. %1").arg(text)
                               : text;
}

}  // namespace

SweepPanel::SweepPanel(Document& document)
    : BuildPanel(document, "sweep", tr("Sweep")),
      sweeps_(new QComboBox),
      run_(new QPushButton),
      timed_(new QCheckBox(tr("Time"))),
      tabs_(new QTabBar),
      controls_(new PlotControls),
      useCap_(new QPushButton),
      pages_(new QStackedWidget),
      plot_(new PlotPage),
      grid_(new SweepTableView(tr("Toolkits by target"))),
      table_(new SweepTableView(tr("Points of the sweep"))) {
    sweeps_->setAccessibleName(tr("Saved sweep"));
    sweeps_->setPlaceholderText(tr("not saved"));
    sweeps_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* edit = new QPushButton(tr("Set up\u2026"));
    auto* all = new QPushButton(tr("All targets"));
    all->setToolTip(tr("Sweep this kernel over every target of the toolkit (Ctrl+T)"));
    auto* open = iconButton("open", tr("Add results from a file"));
    auto* save = iconButton("save", tr("Export as PNG, SVG, CSV or JSON"));
    state_->setObjectName("sweepState");
    header()->setSpacing(5);
    for (QWidget* control : std::initializer_list<QWidget*>{sweeps_, run_, edit, all, timed_})
        header()->addWidget(control);
    header()->addWidget(state_, 1);
    header()->addWidget(open);
    header()->addWidget(save);
    setContent(makeContent());

    LiveSweep* sweep = &document.sweep;
    connect(sweeps_, &QComboBox::activated, this, [this, sweep] {
        controls_->forget();
        const QVariant name = sweeps_->currentData();
        name.isValid() ? sweep->chooseSaved(name.toString().toStdString()) : static_cast<void>(sweep->chooseLastRun());
    });
    connect(run_, &QPushButton::clicked, this,
            [this, sweep] { sweep->isRunning() ? sweep->stop() : run(sweep->spec()); });
    connect(edit, &QPushButton::clicked, this, &SweepPanel::editSweep);
    connect(all, &QPushButton::clicked, this, &SweepPanel::sweepAllTargets);
    connect(timed_, &QCheckBox::clicked, sweep, &LiveSweep::setTimesPoints);
    connect(open, &QToolButton::clicked, this, &SweepPanel::askForResults);
    connect(save, &QToolButton::clicked, this, &SweepPanel::askWhereToExport);
    connect(sweep, &LiveSweep::resultsChanged, this, [this, save] {
        showSweeps();
        showResults();
        save->setEnabled(shown_ != nullptr);
    });
    connect(sweep, &LiveSweep::stateChanged, this, &SweepPanel::showState);
    connect(&document.source, &SourceFile::projectChanged, this, &SweepPanel::showSweeps);
    connect(&document.source, &SourceFile::opened, this, [this] {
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
    for (const QString& title : {tr("Plot"), tr("Grid"), tr("Table")}) tabs_->addTab(title);
    auto* bar = new QFrame;
    bar->setObjectName("panelHeader");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 3, 6, 3);
    row->addWidget(tabs_);
    row->addWidget(controls_);
    row->addStretch();
    row->addWidget(useCap_);
    // So that three charts do not force the window higher.
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(plot_);
    scroll->setFocusPolicy(Qt::NoFocus);
    plot_->setObjectName("panelBody");
    plot_->setAttribute(Qt::WA_StyledBackground);
    for (QWidget* page : std::initializer_list<QWidget*>{scroll, grid_, table_}) pages_->addWidget(page);
    auto* content = new QWidget;
    content->setFocusProxy(tabs_);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(bar);
    caption_->setContentsMargins(12, 4, 12, 0);
    column->addWidget(caption_);
    column->addWidget(pages_, 1);
    connect(tabs_, &QTabBar::currentChanged, this, &SweepPanel::showResults);
    connect(controls_, &PlotControls::changed, this, &SweepPanel::showResults);
    connect(useCap_, &QPushButton::clicked, this, [this] { choose(fastest_, {}); });
    connect(plot_, &PlotPage::clicked, this, &SweepPanel::choose);
    for (const SweepTableView* view : {grid_, table_})
        connect(view, &SweepTableView::chosen, this, &SweepPanel::choose);
    return content;
}

void SweepPanel::sweepAllTargets() {
    run({.axes = {{axis::target, {axis::all}}}});
}

void SweepPanel::editSweep() {
    auto* dialog = new SweepDialog(document_, window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &SweepDialog::runRequested, this, &SweepPanel::run);
    dialog->open();
}

void SweepPanel::run(const SweepSpec& spec) {
    const auto plan = document_.sweep.plan(spec);
    if (plan && plan->points.size() > sweep_size_to_ask_at &&
        QMessageBox::question(this, tr("A large sweep"),
                              tr("This sweep has %1 points. Go ahead?").arg(plan->points.size())) != QMessageBox::Yes)
        return;
    controls_->forget();
    chosen_.reset();
    // A copy, because `spec` may be the one that is replaced.
    document_.sweep.start(SweepSpec(spec));
}

void SweepPanel::askForResults() {
    const QString folder =
        document_.source.isUntitled() ? QString() : pathText(document_.source.snapshot().path.parent_path());
    for (const QString& path : QFileDialog::getOpenFileNames(this, tr("Add results"), folder, tr("Results (*.json)"))) {
        const auto added = document_.sweep.addResults(toPath(path));
        tell(added);
        if (!added) return;
    }
}

void SweepPanel::askWhereToExport() {
    if (!shown_) return;
    const std::string& name = document_.sweep.spec().name;
    const fs::path suggested = results_path_for(document_.source.snapshot().path, name.empty() ? "sweep" : name);
    const QString chosen =
        QFileDialog::getSaveFileName(this, tr("Export: the name's ending chooses the format"),
                                     pathText(document_.source.isUntitled() ? suggested.filename() : suggested),
                                     tr("Results, tables and pictures (*.json *.csv *.png *.svg)"));
    if (!chosen.isEmpty()) tell(exportTo(toPath(chosen)), tr("Wrote %1").arg(chosen));
}

Result<> SweepPanel::exportTo(const fs::path& path) {
    const std::string ending = to_lower(path.extension().string());
    if (ending == ".json" || ending == ".csv") return save_results(path, shown_->results);
    if (ending != ".png" && ending != ".svg")
        return fail(ErrorKind::bad_input, "the name must end in .json, .csv, .png or .svg");
    tabs_->setCurrentIndex(plot);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    return plot_->exportTo(path);
}

void SweepPanel::tell(const Result<>& outcome, const QString& otherwise) {
    state_->setText(outcome ? otherwise : sentence(outcome.error().message));
    state_->setTone(outcome ? Tone::muted : Tone::error);
}

void SweepPanel::choose(const SweepRow* row, Qt::KeyboardModifiers modifiers) {
    const auto keptAlive = shown_;
    const auto& rows = shown_->table.rows;
    const auto first = std::ranges::find(rows, chosen_, &SweepRow::at);
    if ((modifiers & (Qt::ControlModifier | Qt::ShiftModifier)) != 0 && first != rows.end() && &*first != row) {
        tell(comparePoints(document_, *first, *row));
        return;
    }
    chosen_ = row->at;
    plot_->setChosen(row);
    tell(openPoint(document_, *row), row->point->at.contains(axis::block)
                                         ? tr("To run with that block, put it into the launch")
                                         : tr("Ctrl+click another point to compare"));
}

void SweepPanel::showSweeps() {
    const LiveSweep& sweep = document_.sweep;
    sweeps_->clear();
    for (const SweepSpec& saved : document_.source.project().sweeps)
        sweeps_->addItem(toQt(saved.name), toQt(saved.name));
    const int index = sweeps_->findData(toQt(sweep.spec().name));
    if (sweep.hasLastRun()) sweeps_->addItem(tr("last run"));
    sweeps_->setCurrentIndex(index < 0 && sweep.shown() && sweep.hasLastRun() ? sweeps_->count() - 1 : index);
    sweeps_->setVisible(sweeps_->count() > 0);
}

void SweepPanel::showState() {
    const LiveSweep& sweep = document_.sweep;
    run_->setText(sweep.isRunning() ? tr("Stop") : tr("Run"));
    run_->setVisible(!sweep.spec().axes.empty());
    timed_->setEnabled(sweep.canTime() && !sweep.isRunning());
    timed_->setChecked(sweep.timesPoints());
    timed_->setToolTip(sweep.canTime() ? tr("Also run each point on the GPU") : tr("Timing needs a GPU and a launch"));
    const QString caption = shown_ ? captionOf(sweep, *shown_) : QString();
    plot_->setCaption(caption, sweep.isOutOfDate() ? Tone::warning : Tone::normal);
    caption_->setText(caption);
    caption_->setTone(sweep.isOutOfDate() ? Tone::warning : Tone::normal);
    const bool wasRunning = std::exchange(wasRunning_, sweep.isRunning());
    const std::size_t done = shown_ ? shown_->results.points.size() : 0;
    if (sweep.isRunning()) {
        tell({}, tr("%1 of %2").arg(done).arg(sweep.pointsPlanned()));
    } else if (wasRunning) {
        tell({}, sweep.shown() && sweep.shown()->results.is_complete ? QString() : tr("Stopped"));
    }
}

/// Of the series of the GPU in use, or else of the first.
void SweepPanel::offerFastestCap(const SweepPlot& shown) {
    const auto& gpu = document_.machine.gpu();
    auto series = std::ranges::find_if(
        shown.series, [&](const SweepPlot::Series& each) { return gpu && *gpu && contains(each.name, (*gpu)->name); });
    if (series == shown.series.end()) series = shown.series.begin();
    const bool isOfCaps = shown.x_title == axis::title(axis::register_cap) && !shown.series.empty();
    fastest_ = isOfCaps ? fastest(series->rows) : nullptr;
    useCap_->setVisible(fastest_ != nullptr);
    if (fastest_ == nullptr) return;
    useCap_->setText(tr("Use %1").arg(toQt(axis::label(axis::register_cap, fastest_->value(axis::register_cap)))));
    useCap_->setToolTip(plainTooltip(
        tr("The least time of %1. A click on any bar puts that one's cap into the flags.").arg(toQt(series->name))));
}

void SweepPanel::showResults() {
    const LiveSweep& sweep = document_.sweep;
    const auto earlier = std::exchange(shown_, sweep.shown());
    const int page = tabs_->currentIndex();
    std::vector<SweepPlot> plots;
    if (shown_) controls_->offer(shown_->table, page == grid);
    for (const PlotChoice& choice : shown_ ? controls_->choices() : std::vector<PlotChoice>{})
        plots.push_back(make_plot(shown_->table, choice));
    plot_->setPlots(shown_ ? &shown_->table : nullptr, page == plot ? plots : std::vector<SweepPlot>{});
    shown_&& page == grid ? grid_->showGrid(plots.front()) : grid_->clear();
    shown_&& page == table ? table_->showRows(shown_->table) : table_->clear();
    pages_->setCurrentIndex(page);
    caption_->setVisible(page != plot);
    controls_->setVisible(page != table);
    offerFastestCap(page == plot && !plots.empty() ? plots.front() : SweepPlot{});
    showState();
    if (shown_) {
        const auto chosen = std::ranges::find(shown_->table.rows, chosen_, &SweepRow::at);
        plot_->setChosen(chosen != shown_->table.rows.end() ? &*chosen : nullptr);
        showContent();
    } else if (sweep.error()) {
        showEmpty(tr("No sweep"), sentence(sweep.error()->message), {tr("Set up\u2026"), [this] { editSweep(); }});
    } else {
        showEmpty(sweep.isRunning() ? tr("Sweeping\u2026") : tr("No results yet"),
                  tr("A sweep builds and times this kernel over targets, toolkits, register caps, defines, block sizes "
                     "and more."));
    }
}

}  // namespace warpbench::gui
