#include "shell/panels.hpp"

#include "shell/document.hpp"

#include <QStringEncoder>
#include <QStyle>
#include <QTabBar>
#include <QTabWidget>
#include <algorithm>

namespace warpbench::gui {
namespace {

BuildPanel::Sources buildSourcesOf(Document& document) {
    return {.source = document.source,
            .config = document.config,
            .builds = document.builds,
            .kernel = document.kernel,
            .inspections = document.inspections,
            .provisional = document.provisional,
            .navigator = document.navigator,
            .requests = document.requests};
}

ComparePanel* makeComparePanel(Document& document) {
    return new ComparePanel(buildSourcesOf(document), {.machine = document.machine,
                                                       .kernelChoice = document.kernelChoice,
                                                       .baseline = document.baseline,
                                                       .comparison = document.comparison,
                                                       .timing = document.timing,
                                                       .profile = document.profile});
}

HistoryPanel* makeHistoryPanel(Document& document) {
    return new HistoryPanel(HistoryPanel::Sources{.source = document.source,
                                                  .navigator = document.navigator,
                                                  .builds = document.builds,
                                                  .kernel = document.kernel,
                                                  .history = document.history,
                                                  .times = document.times,
                                                  .baseline = document.baseline});
}

SweepPanel* makeSweepPanel(Document& document) {
    const PointActions points(PointActions::Sources{.source = document.source,
                                                    .machine = document.machine,
                                                    .config = document.config,
                                                    .kernelChoice = document.kernelChoice,
                                                    .launch = document.launch,
                                                    .builds = document.builds,
                                                    .baseline = document.baseline,
                                                    .comparison = document.comparison,
                                                    .sweep = document.sweep});
    return new SweepPanel(document.source, document.machine, document.sweep, points);
}

}  // namespace

Panels::Panels(Document& document, QMainWindow& window)
    : sass(new ListingPanel(buildSourcesOf(document), document.pressure, document.profile, document.trace,
                            ListingLanguage::sass)),
      ptx(new ListingPanel(buildSourcesOf(document), document.pressure, document.profile, document.trace,
                           ListingLanguage::ptx)),
      findings(new FindingsPanel(buildSourcesOf(document), document.source, document.kernelChoice, document.findings,
                                 document.trace)),
      problems(new ProblemsPanel(document.builds, document.navigator)),
      kernels(new KernelsPanel(buildSourcesOf(document), document.kernelChoice, document.occupancy)),
      occupancy(new OccupancyPanel(buildSourcesOf(document), document.launch, document.occupancy)),
      mix(new MixPanel(buildSourcesOf(document))),
      timing(
          new TimingPanel(buildSourcesOf(document), document.machine, document.launch, document.plan, document.timing)),
      compare(makeComparePanel(document)),
      history(makeHistoryPanel(document)),
      sweep(makeSweepPanel(document)),
      profile(new ProfilePanel(buildSourcesOf(document), document.machine, document.config, document.kernelChoice,
                               document.profile)),
      project(new ProjectPanel(document.projectChoice, document.project, document.requests)),
      program(new ProgramPanel(document.program, document.machine, document.requests)),
      window_(window),
      maximizer_(window, all()),
      editorRoom_(window) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    connect(&maximizer_, &Maximizer::maximizedChanged, &editorRoom_, &EditorRoom::setPaused);
    // These are queued, because a dock says that it moved before its neighbours know.
    for (Panel* panel : all()) {
        connect(panel, &QDockWidget::dockLocationChanged, this, &Panels::updateTitles, Qt::QueuedConnection);
        connect(panel, &QDockWidget::topLevelChanged, this, &Panels::updateTitles, Qt::QueuedConnection);
        connect(panel, &QDockWidget::visibilityChanged, this, &Panels::updateTitles, Qt::QueuedConnection);
    }
}

void Panels::dock(Panel* panel, Qt::DockWidgetArea area, Panel* tabbedWith) {
    window_.removeDockWidget(panel);
    panel->setFloating(false);
    window_.addDockWidget(area, panel);
    if (tabbedWith != nullptr && tabbedWith != panel) window_.tabifyDockWidget(tabbedWith, panel);
    panel->show();
}

void Panels::resetLayout() {
    maximizer_.restore();
    // All panels are removed first, and each comes back as a tab. If they stood side by side even for a moment, they
    // would force the window wider.
    for (Panel* panel : all()) window_.removeDockWidget(panel);
    for (Panel* panel : all()) {
        if (panel == sass || panel == ptx || panel == compare || panel == sweep) {
            dock(panel, Qt::RightDockWidgetArea, sass);
        } else {
            dock(panel, Qt::BottomDockWidgetArea, findings);
        }
    }
    sass->raise();
    kernels->raise();
    window_.resizeDocks({sass}, {qRound(window_.width() * usualShareOfSass)}, Qt::Horizontal);
    window_.resizeDocks({kernels}, {window_.height() / 4}, Qt::Vertical);
}

bool Panels::isPtxBesideSass() const {
    const auto isDocked = [](const Panel* panel) { return !panel->isHidden() && !panel->isFloating(); };
    return isDocked(ptx) && isDocked(sass) && window_.dockWidgetArea(ptx) == window_.dockWidgetArea(sass) &&
           !window_.tabifiedDockWidgets(sass).contains(ptx);
}

void Panels::togglePtxBesideSass() {
    maximizer_.restore();
    if (isPtxBesideSass()) {
        placePtxBehindSass();
    } else {
        placePtxBesideSass();
    }
    sass->raise();
}

void Panels::placePtxBesideSass() {
    const int besideEditor = window_.width() - window_.centralWidget()->width();
    const int separator = window_.style()->pixelMetric(QStyle::PM_DockWidgetSeparatorExtent, nullptr, &window_);
    if (besideEditor > 0) shareOfSassAlone_ = static_cast<double>(besideEditor - separator) / window_.width();

    // A dock can be split only while it is not tabbed with others.
    const std::vector<Panel*> tabs = takeTabsOfSass();
    window_.removeDockWidget(sass);
    dock(ptx, Qt::RightDockWidgetArea);
    dock(sass, Qt::RightDockWidgetArea);
    window_.splitDockWidget(ptx, sass, Qt::Horizontal);
    addTabsToSass(tabs);
    window_.resizeDocks({ptx, sass}, {window_.width() * 3 / 10, window_.width() / 3}, Qt::Horizontal);
}

void Panels::placePtxBehindSass() {
    std::vector<Panel*> tabs = takeTabsOfSass();
    tabs.insert(tabs.begin(), ptx);
    addTabsToSass(tabs);
    window_.resizeDocks({sass}, {qRound(window_.width() * shareOfSassAlone_)}, Qt::Horizontal);
}

/// Takes the open panels that are tabs beside the SASS out of the window, apart from the PTX, and returns them.
std::vector<Panel*> Panels::takeTabsOfSass() {
    std::vector<Panel*> tabs;
    for (QDockWidget* each : window_.tabifiedDockWidgets(sass)) {
        if (each == ptx || each->isHidden()) continue;
        tabs.push_back(qobject_cast<Panel*>(each));
        window_.removeDockWidget(each);
    }
    return tabs;
}

void Panels::addTabsToSass(const std::vector<Panel*>& tabs) {
    for (Panel* panel : tabs) dock(panel, window_.dockWidgetArea(sass), sass);
}

void Panels::tabThoseMissingFrom(const QByteArray& layout) {
    for (const auto& [panel, neighbour] :
         {std::pair<Panel*, Panel*>{sweep, sass}, {profile, kernels}, {project, kernels}, {program, kernels}}) {
        // A stored layout holds the name of each dock that it knows in big-endian UTF-16.
        const QByteArray name = QStringEncoder(QStringEncoder::Utf16BE)(panel->objectName());
        if (layout.contains(name) || neighbour->isFloating() || window_.tabifiedDockWidgets(neighbour).contains(panel))
            continue;
        dock(panel, window_.dockWidgetArea(neighbour), neighbour);
        neighbour->raise();
    }
}

void Panels::present(Panel* panel) {
    panel->show();
    panel->raise();
}

void Panels::revealWithRoom(Panel* panel) {
    panel->reveal();
    const int roomyHeight = window_.height() * 2 / 5;
    if (!panel->isFloating() && panel->height() < roomyHeight)
        window_.resizeDocks({panel}, {roomyHeight}, Qt::Vertical);
}

void Panels::updateTitles() {
    for (Panel* panel : all()) {
        panel->setTabbed(std::ranges::any_of(window_.tabifiedDockWidgets(panel),
                                             [](const QDockWidget* other) { return !other->isHidden(); }));
    }
    // QMainWindow makes tab bars as it needs them.
    for (const QTabBar* bar : window_.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
        connect(bar, &QTabBar::tabBarDoubleClicked, this, &Panels::maximizeTab, Qt::UniqueConnection);
}

void Panels::maximizeTab(int index) {
    const QString title = qobject_cast<QTabBar*>(sender())->tabText(index);
    for (Panel* panel : all()) {
        if (panel->windowTitle() != title) continue;
        // This is queued, because the tab bar is still handling the click, and maximising takes its tabs away.
        QMetaObject::invokeMethod(this, [this, panel] { maximizer_.toggle(*panel); }, Qt::QueuedConnection);
    }
}

}  // namespace warpbench::gui
