#include "timing/timing_panel.hpp"

#include "report/timing_words.hpp"
#include "timing/gpu_picker.hpp"
#include "timing/outcome_view.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

namespace warpbench::gui {
namespace {

QString runningText(const Machine& machine) {
    return machine.gpuProgress().isEmpty() ? TimingPanel::tr("Running\u2026") : machine.gpuProgress();
}

}  // namespace

TimingPanel::TimingPanel(Document& document)
    : BuildPanel(document, "timing", tr("Timing")),
      launch_(new QComboBox),
      edit_(new QPushButton(tr("Edit\u2026"))),
      cache_(new QComboBox),
      parameters_(new QLineEdit),
      afterEveryBuild_(new QCheckBox(tr("Run after every build"))),
      printed_(new QPushButton(tr("Printed\u2026"))),
      saveOutputs_(iconButton("save", tr("Run, and save the outputs as .npy files"))),
      view_(new OutcomeView) {
    edit_->setToolTip(tr("Edit the launch (Ctrl+Shift+F5)"));
    printed_->setToolTip(tr("All that the kernel printed"));
    launch_->setAccessibleName(tr("Launch"));
    launch_->setToolTip(tr("The launch, from the project file"));
    launch_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    cache_->setAccessibleName(tr("L2 cache"));
    cache_->setToolTip(tr("Cold: L2 is flushed before every sample. Warm: it keeps what the last launch left."));
    cache_->addItems({tr("L2 cold"), tr("L2 warm")});
    parameters_->setAccessibleName(tr("Parameters"));
    parameters_->setToolTip(tr("Other values for the launch's parameters, such as N=1024. Enter runs."));
    parameters_->setFont(Appearance::fixedFont());
    parameters_->setMaximumWidth(320);
    state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header()->addWidget(launch_);
    header()->addWidget(edit_);
    header()->addWidget(cache_);
    header()->addWidget(parameters_, 1);
    header()->addWidget(afterEveryBuild_);
    header()->addWidget(state_, 1);
    header()->addWidget(printed_);
    header()->addWidget(saveOutputs_);
    header()->addWidget(new GpuPicker(document));
    setContent(view_);

    LiveTiming* timing = &document.timing;
    connect(launch_, &QComboBox::textActivated, timing,
            [timing](const QString& name) { timing->setLaunch(name.toStdString()); });
    connect(cache_, &QComboBox::activated, timing,
            [timing](int index) { timing->setCache(static_cast<CacheState>(index)); });
    connect(afterEveryBuild_, &QCheckBox::clicked, timing, &LiveTiming::setRunsAfterEveryBuild);
    connect(parameters_, &QLineEdit::textEdited, timing, &LiveTiming::setParameters);
    connect(parameters_, &QLineEdit::returnPressed, timing, &LiveTiming::run);
    connect(edit_, &QPushButton::clicked, &document, &Document::launchFormRequested);
    connect(printed_, &QPushButton::clicked, this, &TimingPanel::showPrinted);
    connect(saveOutputs_, &QToolButton::clicked, this, &TimingPanel::saveOutputs);
    const auto refresh = [this] {
        refreshControls();
        refreshBody();
    };
    connect(timing, &LiveTiming::changed, this, refresh);
    refresh();
}

void TimingPanel::refreshControls() {
    const LiveTiming& timing = document_.timing;
    QStringList names;
    for (const auto& launch : timing.launches()) names << toQt(launch.name);
    if (!launch_->view()->isVisible()) {
        launch_->clear();
        launch_->addItems(names);
        if (const auto launch = timing.launch()) launch_->setCurrentText(toQt(launch->name));
    }
    launch_->setVisible(!names.isEmpty());
    cache_->setCurrentIndex(static_cast<int>(timing.cache()));
    afterEveryBuild_->setChecked(timing.runsAfterEveryBuild());
    const QString defaults = toQt(parameters_text(document_.source.project().parameters));
    parameters_->setPlaceholderText(defaults.isEmpty() ? tr("no parameters") : defaults);
    if (parameters_->text() != timing.parameters()) parameters_->setText(timing.parameters());

    edit_->setVisible(!names.isEmpty());
    const auto& gpu = document_.machine.gpu();
    saveOutputs_->setEnabled(!names.isEmpty() && gpu && *gpu);

    const QString printed = printedText();
    printed_->setVisible(!printed.isEmpty());
    const auto launch = timing.launch();
    QString state = printed.section('\n', 0, 0);
    if (launch && launch->is_guess) state = tr("This launch is a guess: it runs only when you ask");
    if (timing.isOutOfDate()) state = tr("Stale: something has changed since this run");
    const bool warns = timing.isOutOfDate() || (launch && launch->is_guess);
    state_->setText(timing.isRunning() ? runningText(document_.machine) : state);
    state_->setTone(warns && !timing.isRunning() ? Tone::warning : Tone::muted);
}

QString TimingPanel::printedText() const {
    const auto outcome = document_.timing.outcome();
    if (!outcome) return {};
    QStringList parts;
    const auto& sides = outcome->timing.sides();
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const QString who = sides.size() == 1 ? tr("The kernel") : QString(QChar("AB"[side]));
        if (!sides[side].kernel_output.empty())
            parts << tr("%1 printed: %2").arg(who, toQt(sides[side].kernel_output).trimmed());
    }
    return parts.join("\n\n");
}

void TimingPanel::showPrinted() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Printed by one launch"));
    auto* text = new QPlainTextEdit(printedText());
    text->setReadOnly(true);
    text->setFont(Appearance::fixedFont());
    text->setAccessibleName(dialog->windowTitle());
    (new QVBoxLayout(dialog))->addWidget(text);
    dialog->resize(720, 440);
    dialog->show();
}

void TimingPanel::saveOutputs() {
    const SourceFile& source = document_.source;
    const QString folder = QFileDialog::getExistingDirectory(
        this, tr("The folder for the outputs"),
        source.isUntitled() ? QString() : pathText(source.project().path.parent_path()));
    if (!folder.isEmpty()) document_.timing.runAndSaveOutputs(toPath(folder));
}

void TimingPanel::refreshBody() {
    LiveTiming* timing = &document_.timing;
    const auto& gpu = document_.machine.gpu();
    const Offer run{tr("Run (F5)"), [timing] { timing->run(); }};
    if (!gpu || !*gpu) {
        showWhyNoGpu();
    } else if (showWhyNoFunction()) {
        return;
    } else if (!timing->launch()) {
        showWhyNoLaunch();
    } else if (const auto& error = timing->error()) {
        const Offer edit{tr("Edit the launch\u2026"), [this] { emit document_.launchFormRequested(); }};
        showEmpty(tr("The run failed"), sentence(error->message), error->kind == ErrorKind::bad_input ? edit : run);
    } else if (const auto outcome = timing->outcome()) {
        view_->setOutcome(outcome, timing->isOutOfDate());
        showContent();
    } else if (timing->isRunning()) {
        showEmpty(runningText(document_.machine), {}, {tr("Stop"), [timing] { timing->stop(); }});
    } else {
        showEmpty(tr("Not timed yet"),
                  tr("Run launches %1 on %2. With a baseline pinned, it checks the outputs against that and says which "
                     "is faster.")
                      .arg(toQt(document_.builds.function()->short_name), toQt((*gpu)->name)),
                  run);
    }
}

void TimingPanel::showWhyNoGpu() {
    Machine* machine = &document_.machine;
    const bool isLocal = machine->gpuChoice().connection.is_local();
    if (!machine->gpu()) {
        showEmpty(tr("Looking for a GPU\u2026"), machine->gpuProgress(),
                  isLocal ? Offer{} : Offer{tr("Cancel"), [machine] { machine->stopFindingGpu(); }});
    } else if (isLocal) {
        showEmpty(tr("Timing needs an NVIDIA GPU"), sentence(machine->gpu()->error().message) + '.',
                  {tr("Use a GPU on another machine\u2026"), [this] { emit document_.connectionsRequested(); }});
    } else {
        showEmpty(tr("No GPU at %1").arg(toQt(machine->gpuChoice().name())), sentence(machine->gpu()->error().message),
                  {tr("Try again"), [machine] { machine->findGpu(); }});
    }
}

void TimingPanel::showWhyNoLaunch() {
    const Function& function = *document_.builds.function();
    const QString name = toQt(function.short_name);
    if (!document_.builds.shown()->is_kernel(function)) {
        showEmpty(tr("%1 is a device function").arg(name), tr("Choose a kernel to time."));
        return;
    }
    showEmpty(tr("%1 has no launch").arg(name),
              tr("A launch gives the grid, the block and the arguments. Warpbench proposes one from the kernel's "
                 "parameters, for you to correct."),
              {tr("Set up a launch\u2026"), [this] { emit document_.launchFormRequested(); }});
}

}  // namespace warpbench::gui
