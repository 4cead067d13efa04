#include "panels/profile/profile_panel.hpp"

#include "document/config_choice.hpp"
#include "document/kernel_choice.hpp"
#include "document/machine.hpp"
#include "document/requests.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_kernel.hpp"
#include "live/live_profile.hpp"
#include "panels/profile/profile_view.hpp"
#include "report/profile/profile_words.hpp"
#include "results/stored_profiles.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QPushButton>
#include <QToolButton>

namespace warpbench::gui {
namespace {

QString profilingText(const Machine& machine) {
    return (machine.gpuProgress().isEmpty() ? ProfilePanel::tr("Profiling") : machine.gpuProgress()) + QChar(0x2026);
}

QString headlineFor(ErrorKind kind) {
    if (kind == ErrorKind::missing_profiler) return ProfilePanel::tr("Profiling needs Nsight Compute");
    if (kind == ErrorKind::counters_denied) return ProfilePanel::tr("The GPU's counters cannot be read");
    if (kind == ErrorKind::counters_unsupported) return ProfilePanel::tr("This GPU cannot be profiled");
    return ProfilePanel::tr("There is no profile");
}

}  // namespace

ProfilePanel::ProfilePanel(const BuildPanel::Sources& common, const Machine& machine, ConfigChoice& config,
                           KernelChoice& kernelChoice, LiveProfile& profile)
    : BuildPanel(common, "profile", tr("Profile")),
      machine_(machine),
      config_(config),
      profile_(profile),
      run_(new QPushButton),
      rebuild_(new QPushButton),
      heat_(new QCheckBox(tr("Heat map"))),
      saveResults_(iconButton("save", tr("Add the profile to a results file"))),
      saveReport_(new QPushButton(tr("Save .ncu-rep\u2026"))),
      view_(new ProfileView(kernelChoice, navigator_, inspections_, profile)) {
    auto* open = iconButton("open", tr("Read profiles from a results file"));
    state_->setObjectName("profileState");
    heat_->setToolTip(tr("Show the samples in the editor's margin and in the SASS"));
    saveReport_->setToolTip(tr("Save the full report, to open it in Nsight Compute"));
    header()->addWidget(run_);
    header()->addWidget(state_, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{rebuild_, heat_, saveReport_, open, saveResults_})
        header()->addWidget(control);
    setContent(view_);

    connect(run_, &QPushButton::clicked, this, [this] {
        if (profile_.isRunning()) {
            profile_.stop();
        } else {
            profile_.run();
        }
    });
    connect(rebuild_, &QPushButton::clicked, this, &ProfilePanel::buildAsProfiled);
    connect(heat_, &QCheckBox::clicked, &profile_, &LiveProfile::setShowsHeat);
    connect(open, &QToolButton::clicked, this, &ProfilePanel::askForResults);
    connect(saveResults_, &QToolButton::clicked, this, &ProfilePanel::askWhereToSaveResults);
    connect(saveReport_, &QPushButton::clicked, this, &ProfilePanel::askWhereToSaveReport);
    connect(&profile_, &LiveProfile::changed, this, &ProfilePanel::refresh);
    connect(&profile_, &LiveProfile::stateChanged, this, &ProfilePanel::showState);
    connect(this, &QDockWidget::visibilityChanged, this, [this](bool visible) {
        inSight_ = visible;
        if (visible) profile_.recall();
        showState();
    });
    connect(&source_, &SourceFile::opened, this, [this] {
        awaitedStep_ = 0;
        if (inSight_) profile_.recall();
    });
}

void ProfilePanel::refresh() {
    if (profile_.shown().profile) view_->showProfile();
    showState();
}

void ProfilePanel::showState() {
    const auto& profile = profile_.shown().profile;
    if (awaitedStep_ != 0 && !profile_.isLooking()) {
        const int step = awaitedStep_;
        awaitedStep_ = 0;
        if (profile_.profiled()) {
            view_->goToHotSpot(step);
        } else {
            reveal();
        }
    }
    // This function is called for every build, which should not wait for a panel that nobody sees.
    if (!inSight_) return;
    run_->setText(profile_.isRunning() ? tr("Stop") : tr("Profile"));
    heat_->setChecked(profile_.showsHeat());
    heat_->setVisible(profile_.profiled() != nullptr);
    saveResults_->setEnabled(profile != nullptr);
    saveReport_->setVisible(profile && !profile_.shown().isRecorded());
    const bool hasOtherTools = wasProfiledWithOtherTools();
    rebuild_->setVisible(hasOtherTools);
    if (hasOtherTools)
        rebuild_->setText(tr("Build with CUDA %1 for %2").arg(toQt(profile->toolkit), toQt(profile->target.name())));
    if (!profile) {
        state_->clear();
        showWhyNone();
        return;
    }

    QStringList warnings;
    if (profile_.error()) warnings << sentence(profile_.error()->message);
    if (!profile_.whyStale().isEmpty()) warnings << tr("Stale: %1").arg(profile_.whyStale());
    if (const std::string caveat = sampling_caveat(*profile); !caveat.empty()) warnings << toQt(caveat);
    state_->setTone(warnings.isEmpty() || profile_.isRunning() ? Tone::muted : Tone::warning);
    warnings << (profile_.shown().isRecorded() ? tr("Recorded on %1") : tr("Measured on %1"))
                    .arg(toQt(origin_text(*profile)));
    state_->setText(profile_.isRunning() ? profilingText(machine_) : warnings.join(". "));
    showContent();
}

bool ProfilePanel::wasProfiledWithOtherTools() const {
    const auto& profile = profile_.shown().profile;
    if (!profile || profile->toolkit.empty() || profile_.profiled()) return false;
    const auto& build = builds_.shown();
    if (!build || !build->snapshot.traits().is_source) return false;
    return profile->toolkit != build->toolkit_version || profile->target != build->config.target;
}

void ProfilePanel::showWhyNone() {
    const auto& gpu = machine_.gpu();
    const Function* function = kernel_.function();
    if (profile_.isRunning()) {
        showEmpty(profilingText(machine_), {}, {tr("Stop"), [this] { profile_.stop(); }});
    } else if (const auto& error = profile_.error(); error && error->kind != ErrorKind::missing_gpu) {
        showEmpty(headlineFor(error->kind), sentence(error->message) + '.',
                  {tr("Try again"), [this] { profile_.run(); }});
    } else if (showWhyNoFunction()) {
        return;
    } else if (error || (gpu && !*gpu)) {
        showEmpty(
            tr("Profiling needs a GPU that can run this build"),
            tr("%1. The gemv example has recorded profiles.").arg(sentence((error ? *error : gpu->error()).message)),
            {tr("Use a GPU on another machine\u2026"), [this] { emit requests_.connectionsRequested(); }});
    } else if (kernel_.kernel() == nullptr) {
        showEmpty(tr("%1 is a device function").arg(toQt(function->short_name)), tr("Profile a kernel that calls it."));
    } else {
        showEmpty(tr("%1 has not been profiled").arg(toQt(function->short_name)),
                  tr("Profile one launch with Nsight Compute to see its counters here, and the lines where warps wait "
                     "in the editor."),
                  {tr("Profile (F4)"), [this] { profile_.run(); }});
    }
}

void ProfilePanel::goToHotSpot(int step) {
    awaitedStep_ = step;
    profile_.recall();
    profile_.setShowsHeat(true);
    showState();
}

void ProfilePanel::buildAsProfiled() {
    const auto profile = profile_.shown().profile;
    config_.setTarget(profile->target);
    if (const Toolkit* toolkit = find_toolkit(*machine_.toolkits(), profile->toolkit)) {
        config_.setToolkit(toolkit->root);
    } else {
        emit requests_.installRequested(toQt(profile->toolkit));
    }
}

QString ProfilePanel::suggestedPath(const fs::path& path) const {
    return pathText(source_.isUntitled() ? path.filename() : path);
}

void ProfilePanel::askForResults() {
    const QString path = QFileDialog::getOpenFileName(
        this, tr("Read profiles"), suggestedPath(source_.snapshot().path.parent_path() / ""), tr("Results (*.json)"));
    if (!path.isEmpty()) tell(profile_.addResults(toPath(path)));
}

void ProfilePanel::askWhereToSaveResults() {
    if (!profile_.shown().profile) return;
    // The profile is added to the file and overwrites nothing else, so the dialog asks for no confirmation.
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Add the profile to a results file"), suggestedPath(profiles_path_for(source_.snapshot().path)),
        tr("Results (*.json)"), nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) tell(profile_.saveResults(toPath(path)), tr("Wrote %1").arg(path));
}

void ProfilePanel::askWhereToSaveReport() {
    const auto report = profile_.shown().report;
    if (!report) return;
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Save the report"), suggestedPath(fs::path(source_.snapshot().path).replace_extension(".ncu-rep")),
        tr("Nsight Compute reports (*.ncu-rep)"));
    if (!path.isEmpty()) tell(write_file(toPath(path), *report), tr("Wrote %1").arg(path));
}

void ProfilePanel::tell(const Result<>& outcome, const QString& success) {
    if (!outcome) {
        emit requests_.failed(sentence(outcome.error().message));
    } else if (!success.isEmpty()) {
        state_->setText(success);
    }
}

}  // namespace warpbench::gui
