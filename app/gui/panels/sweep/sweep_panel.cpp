#include "panels/sweep/sweep_panel.hpp"

#include "document/machine.hpp"
#include "files/source_file.hpp"
#include "live/live_sweep.hpp"
#include "panels/sweep/plot_controls.hpp"
#include "panels/sweep/plot_page.hpp"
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
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

QString captionOf(const LiveSweep& sweep, const ShownSweep& shown) {
    std::vector<std::string> common;
    for (const auto& [key, value] : shown.table.rows.front().at) {
        if (shown.table.find(key) == nullptr && !value.empty()) common.push_back(axis::label(key, value));
    }
    const std::string where = recorded_on_text(shown.results);
    QString text = toQt(join(common, ", "));
    if (sweep.isRecorded()) {
        const QString origin =
            where.empty() ? SweepPanel::tr("Recorded earlier") : SweepPanel::tr("Recorded on %1").arg(toQt(where));
        text = origin + "; " + text;
    }
    if (sweep.isOutOfDate()) return SweepPanel::tr("Out of date: the source or the launch has changed. %1").arg(text);
    return text;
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
    // The plot scrolls, so that three charts do not force the window higher.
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
    for (const SweepTableView* view : {grid_, table_})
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
    dialog->open();
}

void SweepPanel::run(const SweepSpec& spec) {
    const auto plan = sweep_.plan(spec);
    if (plan && plan->points.size() > sweep_size_to_ask_at) {
        const QString question = tr("This sweep has %1 points. Go ahead?").arg(plan->points.size());
        if (QMessageBox::question(this, tr("A large sweep"), question) != QMessageBox::Yes) return;
    }
    controls_->forget();
    chosen_.reset();
    // The sweep gets a copy, because `spec` may be the one that is replaced.
    sweep_.start(SweepSpec(spec));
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
        QFileDialog::getSaveFileName(this, tr("Export: the name's ending chooses the format"),
                                     pathText(source_.isUntitled() ? suggested.filename() : suggested),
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

void SweepPanel::tell(const Result<>& outcome, const QString& success) {
    state_->setText(outcome ? success : sentence(outcome.error().message));
    state_->setTone(outcome ? Tone::muted : Tone::error);
}

void SweepPanel::choose(const SweepRow* row, Qt::KeyboardModifiers modifiers) {
    const auto keptAlive = shown_;
    const auto& rows = shown_->table.rows;
    const auto first = std::ranges::find(rows, chosen_, &SweepRow::at);
    if ((modifiers & (Qt::ControlModifier | Qt::ShiftModifier)) != 0 && first != rows.end() && &*first != row) {
        tell(points_.compare(*first, *row));
        return;
    }
    chosen_ = row->at;
    plot_->setChosen(row);
    tell(points_.open(*row), row->point->at.contains(axis::block) ? tr("To run with that block, put it into the launch")
                                                                  : tr("Ctrl+click another point to compare"));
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
    timed_->setEnabled(sweep_.canTime() && !sweep_.isRunning());
    timed_->setChecked(sweep_.timesPoints());
    timed_->setToolTip(sweep_.canTime() ? tr("Also run each point on the GPU") : tr("Timing needs a GPU and a launch"));
    whyNoTimes_->setText(sweep_.whyNoTimes());
    whyNoTimes_->setVisible(!whyNoTimes_->text().isEmpty());
    const QString caption = shown_ ? captionOf(sweep_, *shown_) : QString();
    plot_->setCaption(caption, sweep_.isOutOfDate() ? Tone::warning : Tone::normal);
    caption_->setText(caption);
    caption_->setTone(sweep_.isOutOfDate() ? Tone::warning : Tone::normal);
    const bool wasRunning = std::exchange(wasRunning_, sweep_.isRunning());
    const std::size_t done = shown_ ? shown_->results.points.size() : 0;
    if (sweep_.isRunning()) {
        tell({}, tr("%1 of %2").arg(done).arg(sweep_.pointsPlanned()));
    } else if (wasRunning) {
        tell({}, sweep_.shown() && sweep_.shown()->results.is_complete ? QString() : tr("Stopped"));
    }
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
    useCap_->setToolTip(plainTooltip(
        tr("The least time of %1. A click on any bar puts that one's cap into the flags.").arg(toQt(series->name))));
}

void SweepPanel::showResults() {
    // The pages point into the earlier results until they have been filled again.
    const auto earlier = std::exchange(shown_, sweep_.shown());
    const int page = tabs_->currentIndex();
    std::vector<SweepPlot> plots;
    if (shown_) {
        controls_->offer(shown_->table, page == grid ? PlotControls::Page::grid : PlotControls::Page::plot);
        for (const PlotChoice& choice : controls_->choices()) plots.push_back(make_plot(shown_->table, choice));
    }
    plot_->setPlots(shown_ ? &shown_->table : nullptr, page == plot ? plots : std::vector<SweepPlot>{});
    if (shown_ && page == grid) {
        grid_->showGrid(plots.front());
    } else {
        grid_->clear();
    }
    if (shown_ && page == table) {
        table_->showRows(shown_->table);
    } else {
        table_->clear();
    }
    pages_->setCurrentIndex(page);
    caption_->setVisible(page != plot);
    controls_->setVisible(page != table);
    offerFastestCap(page == plot && !plots.empty() ? plots.front() : SweepPlot{});
    showState();
    if (shown_) {
        const auto chosen = std::ranges::find(shown_->table.rows, chosen_, &SweepRow::at);
        plot_->setChosen(chosen != shown_->table.rows.end() ? &*chosen : nullptr);
        showContent();
    } else if (sweep_.error()) {
        showEmpty(tr("No sweep"), sentence(sweep_.error()->message), {tr("Set up\u2026"), [this] { editSweep(); }});
    } else {
        showEmpty(sweep_.isRunning() ? tr("Sweeping\u2026") : tr("No results yet"),
                  tr("A sweep builds and times this kernel over targets, toolkits, register caps, defines, block sizes "
                     "and more."));
    }
}

}  // namespace warpbench::gui
