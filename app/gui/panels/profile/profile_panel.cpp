#include "profile/profile_panel.hpp"

#include "profile/profile_view.hpp"
#include "project/stored_profiles.hpp"
#include "report/profile_words.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QPushButton>
#include <QToolButton>

namespace warpbench::gui {
namespace {

QString runningText(const Machine& machine) {
    return (machine.gpuProgress().isEmpty() ? ProfilePanel::tr("Profiling") : machine.gpuProgress()) + QChar(0x2026);
}

QString headlineFor(ErrorKind kind) {
    if (kind == ErrorKind::missing_profiler) return ProfilePanel::tr("Profiling needs Nsight Compute");
    if (kind == ErrorKind::counters_denied) return ProfilePanel::tr("The GPU's counters cannot be read");
    if (kind == ErrorKind::counters_unsupported) return ProfilePanel::tr("This GPU cannot be profiled");
    return ProfilePanel::tr("There is no profile");
}

}  // namespace

ProfilePanel::ProfilePanel(Document& document)
    : BuildPanel(document, "profile", tr("Profile")),
      run_(new QPushButton),
      rebuild_(new QPushButton),
      heat_(new QCheckBox(tr("Heat map"))),
      saveResults_(iconButton("save", tr("Add the profile to a results file"))),
      saveReport_(new QPushButton(tr("Save .ncu-rep\u2026"))),
      view_(new ProfileView(document)) {
    auto* open = iconButton("open", tr("Read profiles from a results file"));
    state_->setObjectName("profileState");
    heat_->setToolTip(tr("Show the samples in the editor's margin and in the SASS"));
    saveReport_->setToolTip(tr("The whole report, to open in Nsight Compute"));
    header()->addWidget(run_);
    header()->addWidget(state_, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{rebuild_, heat_, saveReport_, open, saveResults_})
        header()->addWidget(control);
    setContent(view_);

    LiveProfile* profile = &document.profile;
    connect(run_, &QPushButton::clicked, profile,
            [profile] { profile->isRunning() ? profile->stop() : profile->run(); });
    connect(rebuild_, &QPushButton::clicked, this, &ProfilePanel::buildAsProfiled);
    connect(heat_, &QCheckBox::clicked, profile, &LiveProfile::setShowsHeat);
    connect(open, &QToolButton::clicked, this, &ProfilePanel::askForResults);
    connect(saveResults_, &QToolButton::clicked, this, &ProfilePanel::askWhereToSaveResults);
    connect(saveReport_, &QPushButton::clicked, this, &ProfilePanel::askWhereToSaveReport);
    connect(profile, &LiveProfile::changed, this, &ProfilePanel::refresh);
    connect(profile, &LiveProfile::stateChanged, this, &ProfilePanel::showState);
    connect(this, &QDockWidget::visibilityChanged, this, [this, profile](bool visible) {
        inSight_ = visible;
        if (visible) profile->recall();
        showState();
    });
    connect(&document.source, &SourceFile::opened, this, [this, profile] {
        awaitedStep_ = 0;
        if (inSight_) profile->recall();
    });
}

void ProfilePanel::refresh() {
    if (document_.profile.shown().profile) view_->showProfile();
    showState();
}

void ProfilePanel::showState() {
    const LiveProfile& live = document_.profile;
    const auto& profile = live.shown().profile;
    if (awaitedStep_ != 0 && !live.isLooking()) {
        const int step = std::exchange(awaitedStep_, 0);
        live.reading() ? view_->goToHotSpot(step) : reveal();
    }
    // This is told of every build, which should not wait for a panel that nobody sees.
    if (!inSight_) return;
    run_->setText(live.isRunning() ? tr("Stop") : tr("Profile"));
    heat_->setChecked(live.showsHeat());
    heat_->setVisible(live.reading() != nullptr);
    saveResults_->setEnabled(profile != nullptr);
    saveReport_->setVisible(profile && !live.shown().isRecorded());
    const auto& build = document_.builds.shown();
    const bool hasOtherTools = profile && !live.reading() && build && !build->modules && !profile->toolkit.empty() &&
                               (profile->toolkit != build->toolkit_version || profile->target != build->config.target);
    rebuild_->setVisible(hasOtherTools);
    if (hasOtherTools)
        rebuild_->setText(tr("Build with CUDA %1 for %2").arg(toQt(profile->toolkit), toQt(profile->target.name())));
    if (!profile) {
        state_->clear();
        showWhyNone();
        return;
    }

    QStringList warnings;
    if (live.error()) warnings << sentence(live.error()->message);
    if (!live.whyStale().isEmpty()) warnings << tr("Stale: %1").arg(live.whyStale());
    if (const std::string caveat = sampling_caveat(*profile); !caveat.empty()) warnings << toQt(caveat);
    state_->setTone(warnings.isEmpty() || live.isRunning() ? Tone::muted : Tone::warning);
    warnings
        << (live.shown().isRecorded() ? tr("Recorded on %1") : tr("Measured on %1")).arg(toQt(origin_text(*profile)));
    state_->setText(live.isRunning() ? runningText(document_.machine) : warnings.join(". "));
    showContent();
}

void ProfilePanel::showWhyNone() {
    LiveProfile* profile = &document_.profile;
    const auto& gpu = document_.machine.gpu();
    const Function* function = document_.builds.function();
    if (profile->isRunning()) {
        showEmpty(runningText(document_.machine), {}, {tr("Stop"), [profile] { profile->stop(); }});
    } else if (const auto& error = profile->error(); error && error->kind != ErrorKind::missing_gpu) {
        showEmpty(headlineFor(error->kind), sentence(error->message) + '.',
                  {tr("Try again"), [profile] { profile->run(); }});
    } else if (showWhyNoFunction()) {
        return;
    } else if (error || (gpu && !*gpu)) {
        showEmpty(
            tr("Profiling needs a GPU that can run this build"),
            tr("%1. The gemv example has recorded profiles.").arg(sentence((error ? *error : gpu->error()).message)),
            {tr("Use a GPU on another machine\u2026"), [this] { emit document_.connectionsRequested(); }});
    } else if (!document_.builds.shown()->is_kernel(*function)) {
        showEmpty(tr("%1 is a device function").arg(toQt(function->short_name)), tr("Profile a kernel that calls it."));
    } else {
        showEmpty(tr("%1 has not been profiled").arg(toQt(function->short_name)),
                  tr("Nsight Compute counts one launch, and the lines where warps wait light up."),
                  {tr("Profile (F4)"), [profile] { profile->run(); }});
    }
}

void ProfilePanel::goToHotSpot(int step) {
    awaitedStep_ = step;
    document_.profile.recall();
    document_.profile.setShowsHeat(true);
    showState();
}

void ProfilePanel::buildAsProfiled() {
    const auto profile = document_.profile.shown().profile;
    document_.config.setTarget(profile->target);
    if (const Toolkit* toolkit = find_toolkit(*document_.machine.toolkits(), profile->toolkit)) {
        document_.config.setToolkit(toolkit->root);
    } else {
        emit document_.installRequested(toQt(profile->toolkit));
    }
}

QString ProfilePanel::suggestedPath(const fs::path& path) const {
    return pathText(document_.source.isUntitled() ? path.filename() : path);
}

void ProfilePanel::askForResults() {
    const QString path = QFileDialog::getOpenFileName(
        this, tr("Read profiles"), suggestedPath(document_.source.snapshot().path.parent_path() / ""),
        tr("Results (*.json)"));
    if (!path.isEmpty()) tell(document_.profile.addResults(toPath(path)));
}

void ProfilePanel::askWhereToSaveResults() {
    if (!document_.profile.shown().profile) return;
    // The file keeps what else it holds, so there is nothing to confirm.
    const QString path =
        QFileDialog::getSaveFileName(this, tr("Add the profile to a results file"),
                                     suggestedPath(profiles_path_for(document_.source.snapshot().path)),
                                     tr("Results (*.json)"), nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) tell(document_.profile.saveResults(toPath(path)), tr("Wrote %1").arg(path));
}

void ProfilePanel::askWhereToSaveReport() {
    const auto report = document_.profile.shown().report;
    if (!report) return;
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Save the report"),
        suggestedPath(fs::path(document_.source.snapshot().path).replace_extension(".ncu-rep")),
        tr("Nsight Compute reports (*.ncu-rep)"));
    if (!path.isEmpty()) tell(write_file(toPath(path), *report), tr("Wrote %1").arg(path));
}

void ProfilePanel::tell(const Result<>& outcome, const QString& otherwise) {
    if (!outcome) emit document_.failed(sentence(outcome.error().message));
    if (outcome && !otherwise.isEmpty()) state_->setText(otherwise);
}

}  // namespace warpbench::gui
