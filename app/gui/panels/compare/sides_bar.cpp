#include "panels/compare/sides_bar.hpp"

#include "document/machine.hpp"
#include "files/source_file.hpp"
#include "live/live_baseline.hpp"
#include "live/live_comparison.hpp"
#include "request/targets.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <fmt/format.h>

#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace warpbench::gui {

SidesBar::SidesBar(const SourceFile& source, const Machine& machine, LiveBaseline& baseline,
                   const LiveComparison& comparison)
    : source_(source),
      machine_(machine),
      baseline_(baseline),
      comparison_(comparison),
      toolkit_(new QComboBox),
      target_(new QComboBox),
      flags_(new QLineEdit) {
    setObjectName("panelHeader");
    toolkit_->setAccessibleName(tr("The baseline's toolkit"));
    target_->setAccessibleName(tr("The baseline's target"));
    flags_->setAccessibleName(tr("The baseline's flags"));
    flags_->setPlaceholderText(tr("the baseline's nvcc flags"));
    flags_->setFont(Appearance::fixedFont());
    auto* config = new QHBoxLayout(configRow_);
    config->setContentsMargins(0, 0, 0, 0);
    config->addWidget(new Label(Tone::muted, tr("Baseline")));
    for (QComboBox* picker : {toolkit_, target_}) {
        picker->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        config->addWidget(picker);
        connect(picker, &QComboBox::activated, this, &SidesBar::applyConfig);
    }
    config->addWidget(flags_, 1);
    connect(flags_, &QLineEdit::textEdited, this, &SidesBar::applyConfig);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 3, 8, 4);
    grid->setVerticalSpacing(4);
    grid->addWidget(configRow_, 0, 0, 1, 2);
    for (int side = 0; side < 2; ++side) {
        ElidedLabel* label = labels_.at(static_cast<std::size_t>(side));
        auto* letter = new Label(side == 0 ? Tone::error : Tone::accent, side == 0 ? "A" : "B");
        letter->emphasize(1, QFont::Bold);
        label->setObjectName("side" + letter->text());
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* half = new QHBoxLayout;
        half->setSpacing(6);
        half->addWidget(letter);
        half->addWidget(label, 1);
        // The state is inside B's half, so that B's name stays where it is when the state changes.
        if (side == 1) half->addWidget(state_);
        grid->addLayout(half, 1, side);
        grid->setColumnStretch(side, 1);
    }
    connect(&comparison_, &LiveComparison::changed, this, &SidesBar::showLabels);
    connect(&baseline_, &LiveBaseline::choiceChanged, this, &SidesBar::showConfig);
    connect(&machine_, &Machine::toolkitsChanged, this, &SidesBar::showConfig);
    showConfig();
}

void SidesBar::focusFlags() {
    flags_->setFocus();
}

void SidesBar::showState(const QString& state) {
    state_->setText(state);
}

void SidesBar::showLabels() {
    const auto& comparison = comparison_.comparison();
    auto [a, b] = comparison ? side_labels(comparison->factors) : std::pair<std::string, std::string>{};
    const auto* pinned = std::get_if<BuildHistory::Entry>(&baseline_.choice());
    const bool areTheSame = comparison && comparison->factors.empty();
    if (areTheSame && pinned != nullptr) {
        a = pinned->number > 0 ? pinned->name() + ", pinned" : pinned->name();
        b = "no changes yet: edit the source or the flags";
    } else if (areTheSame && baseline_.revision()) {
        a = baseline_.revision()->label;
        b = "no changes yet";
    }
    if (areTheSame && comparison_.liveSide() == Side::a) std::swap(a, b);
    labels_[0]->setText(toQt(a));
    labels_[1]->setText(toQt(b));
}

void SidesBar::showConfig() {
    const auto* second = std::get_if<SecondConfig>(&baseline_.choice());
    configRow_->setVisible(second != nullptr);
    if (second == nullptr) return;
    toolkit_->clear();
    target_->clear();
    for (const Toolkit& toolkit : machine_.toolkits()->toolkits) {
        toolkit_->addItem(tr("CUDA %1").arg(toQt(toolkit.version)), pathText(toolkit.root));
        if (toolkit.root != second->toolkit) continue;
        for (const Target target : toolkit.targets) target_->addItem(toQt(target.name()));
    }
    // A project file may name a toolkit or a target that is not in the lists.
    if (toolkit_->findData(pathText(second->toolkit)) < 0)
        toolkit_->addItem(pathText(second->toolkit.filename()), pathText(second->toolkit));
    if (target_->findText(toQt(second->target.name())) < 0) target_->addItem(toQt(second->target.name()));
    toolkit_->setCurrentIndex(toolkit_->findData(pathText(second->toolkit)));
    target_->setCurrentText(toQt(second->target.name()));
    if (flags_->text() != second->flags) flags_->setText(second->flags);
}

void SidesBar::applyConfig() {
    SecondConfig second{toPath(toolkit_->currentData().toString()),
                        Target::parse(target_->currentText().toStdString()).value(), flags_->text()};
    // As in the main field, a target in the flags moves the target with it.
    const fs::path folder = source_.snapshot().path.parent_path();
    const auto named =
        requested_targets(typed_config(second.flags.toStdString(), folder).value_or(ConfigSpec{}), folder);
    if (sender() == flags_ && !named.empty()) second.target = named.front();
    baseline_.choose(second);
}

}  // namespace warpbench::gui
