#include "shell/main_window.hpp"

#include "capture/capture_file.hpp"
#include "dialogs/connections_dialog.hpp"
#include "dialogs/flags_dialog.hpp"
#include "dialogs/instances_dialog.hpp"
#include "dialogs/toolkits_dialog.hpp"
#include "launch_form/captured_launch_dialog.hpp"
#include "launch_form/launch_dialog.hpp"
#include "logs/log_window.hpp"
#include "panels/editor/editor_pane.hpp"
#include "panels/editor/editor_tabs.hpp"
#include "panels/resources/resource_strip.hpp"
#include "panels/sweep/sweep_panel.hpp"
#include "project/config_spec.hpp"
#include "project/source.hpp"
#include "shell/config_bar.hpp"
#include "shell/includer_finder.hpp"
#include "shell/kernel_follower.hpp"
#include "shell/menus.hpp"
#include "shell/notices.hpp"
#include "shell/open_tabs.hpp"
#include "shell/panels.hpp"
#include "shell/preferences.hpp"
#include "shell/project_opening.hpp"
#include "shell/source_memory.hpp"
#include "shell/status_bar.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QCloseEvent>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QToolBar>
#include <QUrl>
#include <QVBoxLayout>

namespace warpbench::gui {
namespace {

using SettingKey = WindowSettings::Key;

void openDialog(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QString droppedFile(const QMimeData& data) {
    return data.hasUrls() ? data.urls().value(0).toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(Command runner) : document_(std::move(runner)), files_(document_.source, settings_, this) {
    applyLooks(settings_);
    document_.clangd.setEnabled(usesClangd(settings_));
    setWindowIcon(icon("warpbench"));
    setAcceptDrops(true);
    // The default context menu would offer to hide the bars, with no way back.
    setContextMenuPolicy(Qt::NoContextMenu);

    addEditor();
    addBars();
    panels_ = std::make_unique<Panels>(document_, *this);
    follower_ = std::make_unique<KernelFollower>(document_, *editorPane_);
    memory_ = std::make_unique<SourceMemory>(document_, *editorPane_);
    includerFinder_ = std::make_unique<IncluderFinder>(document_);
    addMenusAndButtons(*this);
    restoreLayout();
    connectParts();
    connectProject();
    restoreGpu();
    editorPane_->setFocus();
    if (!settings_.refusal().isEmpty()) notices_->announce(settings_.refusal());
}

void MainWindow::addEditor() {
    editorPane_ = new EditorPane({.source = document_.source,
                                  .config = document_.config,
                                  .navigator = document_.navigator,
                                  .requests = document_.requests,
                                  .clangd = document_.clangd,
                                  .builds = document_.builds,
                                  .kernel = document_.kernel,
                                  .inspections = document_.inspections,
                                  .pressure = document_.pressure,
                                  .findings = document_.findings,
                                  .profile = document_.profile,
                                  .trace = document_.trace});
    notices_ = new Notices(Notices::Sources{.source = document_.source,
                                            .recovery = document_.recovery,
                                            .machine = document_.machine,
                                            .config = document_.config,
                                            .builds = document_.builds,
                                            .navigator = document_.navigator,
                                            .requests = document_.requests,
                                            .files = files_});
    connect(notices_, &Notices::answered, this, [this] { editorPane_->setFocus(); });

    auto* center = new QWidget;
    auto* column = new QVBoxLayout(center);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(notices_);
    column->addWidget(editorPane_, 1);
    setCentralWidget(center);
}

void MainWindow::addBars() {
    configBar_ = new ConfigBar(ConfigBar::Sources{document_.source, document_.machine, document_.config});
    addToolBar(configBar_);
    addToolBarBreak();

    QToolBar* strip = addToolBar(tr("Figures"));
    strip->setObjectName("stripBar");
    strip->setMovable(false);
    // The margins cannot come from the style sheet. A tool bar reads them only when its style changes, which happened
    // before it had its object name.
    strip->layout()->setContentsMargins(0, 0, 0, 0);
    strip_ = new ResourceStrip(document_.kernelChoice, document_.builds, document_.kernel, document_.provisional,
                               document_.occupancy, document_.trace, document_.timing);
    strip->addWidget(strip_);

    setStatusBar(
        new StatusBar(document_.source, document_.machine, document_.builds, document_.clangd, editorPane_->editor()));
}

void MainWindow::restoreLayout() {
    if (!restoreGeometry(settings_.value(SettingKey::geometry).toByteArray())) {
        const QSize roomy(1500, 940);
        resize(screen()->availableSize().boundedTo(roomy));
        // The frame would not fit around a window as large as the screen.
        if (size() != roomy) setWindowState(Qt::WindowMaximized);
    }
    const QByteArray docks = settings_.value(SettingKey::docks).toByteArray();
    panels_->resetLayout();
    restoreState(docks);
    panels_->tabThoseMissingFrom(docks);
}

void MainWindow::connectParts() {
    connect(&document_.source, &SourceFile::stateChanged, this, &MainWindow::showTitle);
    for (const auto changed : {&SourceFile::opened, &SourceFile::activeChanged})
        connect(&document_.source, changed, this, [this] { rememberTabs(settings_, document_.source, *editorPane_); });
    connect(configBar_, &ConfigBar::manageToolkitsRequested, this, &MainWindow::showToolkits);
    connect(configBar_, &ConfigBar::flagDetailsRequested, this, &MainWindow::showFlags);
    connect(&editorPane_->tabs(), &EditorTabs::closeRequested, &files_, &FileCommands::close);
    connect(includerFinder_.get(), &IncluderFinder::switched, notices_, &Notices::announceForThisSource);
    connect(panels_->sweep, &SweepPanel::announced, notices_, &Notices::announceForThisSource);
    connect(&files_, &FileCommands::logRequested, this,
            [this](const QString& path) { showLogs().nextPane().open(toPath(path)); });

    const Requests* requests = &document_.requests;
    connect(requests, &Requests::installRequested, this, [this](const QString& release, const QString& package) {
        showToolkits();
        toolkitsDialog_->install(release, package);
    });
    connect(requests, &Requests::instancesRequested, this, &MainWindow::editInstances);
    connect(requests, &Requests::launchFormRequested, this, &MainWindow::editLaunch);
    connect(requests, &Requests::connectionsRequested, this, &MainWindow::showConnections);
}

void MainWindow::connectProject() {
    ProjectChoice* choice = &document_.projectChoice;
    connect(&document_.requests, &Requests::folderRequested, &files_, &FileCommands::chooseAndOpenFolder);
    connect(&files_, &FileCommands::projectRequested, this, [this, choice](const QString& path) {
        choice->open(absolute_path(toPath(path)));
        panels_->revealWithRoom(panels_->project);
    });
    connect(choice, &ProjectChoice::listed, this, [this, choice] {
        if (choice->project()) settings_.addRecentFolder(pathText(choice->path()));
    });
    connect(panels_->project, &ProjectPanel::rowOpened, this,
            [this](const ProjectRow& row) { openProjectRow(*this, row); });
}

MainWindow::~MainWindow() {
    // A logout ends the window without closing it.
    std::ignore = without_exceptions([this]() -> Result<> {
        rememberTabs(settings_, document_.source, *editorPane_);
        memory_->remember();
        return {};
    });

    // The widgets observe the document, so they are deleted first. QWidget would delete them only after the document.
    document_.clangd.setEnabled(false);
    includerFinder_.reset();
    memory_.reset();
    follower_.reset();
    panels_.reset();
    for (QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (qobject_cast<QDockWidget*>(child) != nullptr || qobject_cast<QDialog*>(child) != nullptr) delete child;
    }
    delete takeCentralWidget();
}

void MainWindow::start(const QString& path) {
    if (is_whole_project(toPath(path)) || is_log_file(toPath(path))) {
        start();
        // These open once the window is shown, so that a log comes up in front of it and a project's table gets room.
        QMetaObject::invokeMethod(this, [this, path] { files_.open(path); }, Qt::QueuedConnection);
        return;
    }
    reopenTabs(settings_, document_.source);
    const QStringList header = lastHeader(settings_);
    const QString wanted = path.isEmpty() ? lastSource(settings_, document_.source) : path;
    if (wanted.isEmpty()) {
        startWithExample("gemv");
        return;
    }
    if (const auto opened = document_.source.open(toPath(wanted)); !opened) {
        notices_->announce(sentence(opened.error().message));
        document_.source.openNew();
    } else if (!memory_->hasRecalled() && settings_.recentFiles().value(0) == settings_.value(SettingKey::flagsFile)) {
        // The first release kept the flags of its last file among the window's settings.
        document_.config.setFlags(settings_.value(SettingKey::flags).toString());
    }
    restoreConfig();
    if (path.isEmpty()) showHeader(header, document_.source, *editorPane_);
}

void MainWindow::startWithExample(const QString& name) {
    reopenTabs(settings_, document_.source);
    document_.source.openExample(name);
    restoreConfig();
}

/// A source that is new to the window gets what was picked last time, unless its project file asks for something else.
void MainWindow::restoreConfig() {
    if (memory_->hasRecalled()) return;
    const ConfigSpec asked = document_.source.project().config("").value();
    if (asked.toolkit.empty()) document_.config.setToolkit(toPath(settings_.value(SettingKey::toolkit).toString()));
    const auto target = Target::parse(settings_.value(SettingKey::target).toString().toStdString());
    if (target && requested_targets(asked, document_.source.snapshot().path.parent_path()).empty())
        document_.config.setTarget(*target);
}

void MainWindow::restoreGpu() {
    const auto choice =
        choose_gpu(document_.machine.connections(), settings_.value(SettingKey::gpu).toString().toStdString());
    if (choice && *choice != GpuChoice{}) document_.machine.chooseGpu(*choice);
}

void MainWindow::announce(const QString& text) {
    notices_->announce(text);
}

void MainWindow::editLaunch() {
    panels_->timing->reveal();
    const Function* kernel = document_.kernel.kernel();
    if (kernel == nullptr) return;

    const LaunchDialog::Sources sources{.source = document_.source,
                                        .machine = document_.machine,
                                        .launch = document_.launch,
                                        .builds = document_.builds,
                                        .timing = document_.timing};
    const auto own = document_.launch.launchOf(*kernel);
    if (!own || own->capture.empty()) {
        openDialog(new LaunchDialog(sources, *kernel, this));
    } else if (const auto reader = CaptureReader::open(own->capture_path())) {
        const LaunchSpec& written = *document_.source.project().launch(own->name).value();
        openDialog(new CapturedLaunchDialog(sources, *kernel, written, reader->capture(), this));
    } else {
        notices_->announceForThisSource(sentence(reader.error().message));
    }
}

void MainWindow::editInstances() {
    if (!document_.source.snapshot().traits().is_cuda) {
        announce(tr("Template instances can be added only to a CUDA source."));
        return;
    }
    openDialog(new InstancesDialog(document_.source, document_.kernelChoice, document_.builds, this));
}

void MainWindow::showFlags() {
    openDialog(new FlagsDialog(document_.source, document_.config, this));
}

void MainWindow::showConnections() {
    openDialog(new ConnectionsDialog(document_.machine, this));
}

void MainWindow::showPreferences() {
    openDialog(new PreferencesDialog(settings_, document_.clangd, this));
}

LogWindow& MainWindow::showLogs() {
    if (logWindow_ == nullptr) logWindow_ = new LogWindow(this);
    logWindow_->show();
    logWindow_->raise();
    logWindow_->activateWindow();
    return *logWindow_;
}

void MainWindow::rememberState() {
    const ConfigChoice& config = document_.config;
    settings_.setValue(SettingKey::geometry, saveGeometry());
    settings_.setValue(SettingKey::docks, panels_->maximizer().normalLayout());
    settings_.setValue(SettingKey::theme, Appearance::instance().themeName());
    settings_.setValue(SettingKey::zoom, Appearance::instance().zoom());
    settings_.setValue(SettingKey::toolkit, pathText(config.pickedToolkit()));
    settings_.setValue(SettingKey::target, config.pickedTarget() ? toQt(config.pickedTarget()->name()) : QString());
    settings_.setValue(SettingKey::gpu, toQt(document_.machine.gpuChoice().name()));
}

void MainWindow::showToolkits() {
    if (toolkitsDialog_ == nullptr) toolkitsDialog_ = new ToolkitsDialog(document_.machine, this);
    toolkitsDialog_->show();
    toolkitsDialog_->raise();
}

void MainWindow::showTitle() {
    setWindowTitle(tr("%1[*] \u2013 Warpbench").arg(document_.source.name()));
    setWindowModified(document_.source.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_.mayDropAllTexts());
    if (!event->isAccepted()) return;
    document_.recovery.abandonChanges();
    rememberState();
}

void MainWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        document_.source.checkDisk();
        document_.context.lookAgain();
        document_.projectChoice.lookAgain();
        document_.baseline.lookAgain();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // The file is opened after the drop has ended, because opening may ask a question.
    QMetaObject::invokeMethod(
        this, [this, path = droppedFile(*event->mimeData())] { files_.open(path); }, Qt::QueuedConnection);
    event->acceptProposedAction();
}

}  // namespace warpbench::gui
