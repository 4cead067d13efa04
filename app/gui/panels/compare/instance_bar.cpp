#include "panels/compare/instance_bar.hpp"

#include "compile/instances.hpp"
#include "live/live_baseline.hpp"
#include "live/live_kernel.hpp"
#include "parse/pairing.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStringList>
#include <algorithm>

namespace warpbench::gui {

InstanceBar::InstanceBar(LiveBaseline& baseline, const LiveKernel& kernel)
    : baseline_(baseline), kernel_(kernel), instance_(new QLineEdit) {
    setObjectName("panelHeader");
    instance_->setAccessibleName(tr("The baseline's instance"));
    instance_->setFont(Appearance::fixedFont());
    problem_->setObjectName("baselineInstanceProblem");
    problem_->setWordWrap(true);
    problem_->hide();
    auto* use = new QPushButton(tr("Use this instance"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 3, 8, 4);
    grid->addWidget(new Label(Tone::muted, tr("Baseline's instance")), 0, 0);
    grid->addWidget(instance_, 0, 1);
    grid->addWidget(use, 0, 2);
    grid->addWidget(problem_, 1, 0, 1, 3);

    connect(use, &QPushButton::clicked, this, &InstanceBar::apply);
    connect(instance_, &QLineEdit::returnPressed, this, &InstanceBar::apply);
    connect(&baseline_, &LiveBaseline::changed, this, &InstanceBar::refresh);
    connect(&kernel_, &LiveKernel::changed, this, &InstanceBar::refresh);
    refresh();
}

void InstanceBar::refresh() {
    const auto* file = std::get_if<AnotherFile>(&baseline_.choice());
    const fs::path path = file != nullptr ? file->path : fs::path();
    if (path != file_) {
        file_ = path;
        templates_.clear();
        instance_->clear();
        problem_->hide();
    }
    const auto inspection = file != nullptr ? baseline_.inspection() : nullptr;
    if (inspection) templates_ = inspection->build->templates;

    const Function* kernel = kernel_.kernel();
    const bool isNamed = file != nullptr && !file->instance.empty();
    const bool lacksPartner = inspection && kernel != nullptr && !templates_.empty() &&
                              pair_by_name({kernel, 1}, inspection->build->kernels).pairs.empty();
    setVisible(isNamed || lacksPartner);
    if (isHidden()) return;

    QStringList names;
    for (const KernelTemplate& each : templates_) names << toQt(each.text());
    instance_->setToolTip(plainTooltip(names.join('\n')));
    if (instance_->isModified()) return;
    const QString proposed = toQt(isNamed ? file->instance : instance_like(*kernel, templates_));
    if (instance_->text() != proposed) instance_->setText(proposed);
}

void InstanceBar::apply() {
    const std::string instance = qualified_instance(instance_->text().toStdString(), templates_);
    Result<> usable = check_instance(instance);
    if (std::ranges::count(templates_, instance, &KernelTemplate::text) > 0)
        usable = fail(ErrorKind::bad_input, "replace the template's parameters with actual types or values");
    problem_->setText(usable ? QString() : sentence(usable.error().message));
    problem_->setVisible(!usable);
    if (!usable) return;
    instance_->setModified(false);
    baseline_.choose(AnotherFile{file_, instance});
}

}  // namespace warpbench::gui
