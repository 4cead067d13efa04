#include "shell/panels.hpp"

#include "shell/document.hpp"

#include <QCoreApplication>
#include <QStringEncoder>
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
      window_(window) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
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
    // Each becomes a tab at once. Side by side, even for a moment, they would force the window wider.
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
    window_.resizeDocks({sass}, {window_.width() * 45 / 100}, Qt::Horizontal);
    window_.resizeDocks({kernels}, {window_.height() / 4}, Qt::Vertical);
}

void Panels::placePtxBesideSass() {
    window_.removeDockWidget(compare);
    window_.removeDockWidget(sweep);
    dock(ptx, Qt::RightDockWidgetArea);
    dock(sass, Qt::RightDockWidgetArea);
    window_.splitDockWidget(ptx, sass, Qt::Horizontal);
    dock(compare, Qt::RightDockWidgetArea, sass);
    dock(sweep, Qt::RightDockWidgetArea, sass);
    sass->raise();
    window_.resizeDocks({ptx, sass}, {window_.width() * 3 / 10, window_.width() / 3}, Qt::Horizontal);
}

void Panels::tabThoseMissingFrom(const QByteArray& layout) {
    for (const auto& [panel, neighbour] : {std::pair<Panel*, Panel*>{sweep, sass}, {profile, kernels}}) {
        const QByteArray name = QStringEncoder(QStringEncoder::Utf16BE)(panel->objectName());
        if (layout.contains(name) || neighbour->isFloating() || window_.tabifiedDockWidgets(neighbour).contains(panel))
            continue;
        dock(panel, window_.dockWidgetArea(neighbour), neighbour);
        neighbour->raise();
    }
}

void Panels::present(Panel* panel, Room room) {
    panel->show();
    panel->raise();
    const int wanted = window_.width() * 60 / 100;
    if (room != Room::widen || panel->isFloating() || panel->width() >= wanted) return;
    if (widthBeforeWidening_ == 0) widthBeforeWidening_ = sass->width();
    window_.resizeDocks({panel}, {wanted}, Qt::Horizontal);
}

void Panels::backToListing() {
    sass->raise();
    if (widthBeforeWidening_ == 0) return;
    // A panel that was just emptied holds its least width until it is laid out again.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    window_.resizeDocks({sass}, {widthBeforeWidening_}, Qt::Horizontal);
    widthBeforeWidening_ = 0;
}

void Panels::updateTitles() {
    for (Panel* panel : all()) {
        panel->setTabbed(std::ranges::any_of(window_.tabifiedDockWidgets(panel),
                                             [](const QDockWidget* other) { return !other->isHidden(); }));
    }
}

}  // namespace warpbench::gui
