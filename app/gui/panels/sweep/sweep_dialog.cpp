#include "panels/sweep/sweep_dialog.hpp"

#include "files/source_file.hpp"
#include "launch_form/form_text.hpp"
#include "live/live_sweep.hpp"
#include "project/sweep_table.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// A field may hold several axes, as "TILE=8,16 UNROLL=1,4" does.
QString fieldText(const SweepSpec& spec, const std::string& key) {
    QStringList parts;
    for (const SweepAxis& each : spec.axes) {
        if (key.ends_with('.') && each.key.starts_with(key))
            parts << toQt(axis::title(each.key) + '=' + join(each.values, ","));
        if (each.key == key) parts << toQt(join(each.values, key == axis::flags ? " | " : ", "));
    }
    return parts.join(' ').trimmed();
}

std::vector<Result<SweepAxis>> axesInField(const std::string& key, const QLineEdit& field) {
    std::vector<Result<SweepAxis>> axes;
    const std::string text = textIn(field);
    if (key.ends_with('.')) {
        for (const auto& assignment : splitAssignments(field.text())) axes.push_back(make_named_axis(key, assignment));
    } else if (!text.empty() && key == axis::flags) {
        const auto sets = split(text, '|');
        axes.push_back(make_axis(key, std::vector<std::string>(sets.begin(), sets.end())));
    } else if (!text.empty()) {
        axes.push_back(make_axis(key, split_list(text)));
    }
    return axes;
}

}  // namespace

SweepDialog::SweepDialog(SourceFile& source, const LiveSweep& sweep, QWidget* parent)
    : QDialog(parent),
      source_(source),
      sweep_(sweep),
      original_(sweep_.spec()),
      cache_(new QComboBox),
      name_(codeField(tr("Name of the sweep"), tr("to save it under"))),
      save_(new QPushButton(tr("Save"))),
      run_(new QPushButton(tr("Run"))) {
    setWindowTitle(tr("Sweep"));
    resize(680, 0);
    auto* form = new QFormLayout;
    form->setVerticalSpacing(5);
    const auto addField = [&](const std::string& key, const QString& title, const QString& example) {
        QLineEdit* field = codeField(title, example);
        fields_.emplace_back(key, field);
        field->setText(fieldText(original_, key));
        form->addRow(title, field);
        connect(field, &QLineEdit::textChanged, this, &SweepDialog::validate);
    };
    addField(axis::target, tr("Targets"), "all, or sm_80, sm_90");
    addField(axis::toolkit, tr("Toolkits"), "all, or 12.4, 13.0");
    addField(axis::register_cap, tr("Register caps"), "32, 64, none");
    addField(axis::flags, tr("Sets of flags"), "| --use_fast_math | -G");
    addField(axis::define, tr("Defines"), "TILE=8,16 UNROLL=1,4");
    addField(axis::kernel, tr("Kernels"), "simple, tile<float, 8>");
    addField(axis::block, tr("Blocks"), "128, 256, 16x16");
    addField(axis::parameter, tr("Parameters"), "N=1024,8192");
    addField(axis::gpu, tr("GPUs"), "local, lab:1");
    cache_->setAccessibleName(tr("L2 cache"));
    cache_->addItems({tr("cold"), tr("warm")});
    cache_->setCurrentIndex(static_cast<int>(original_.cache));
    form->addRow(tr("L2"), cache_);
    name_->setText(toQt(original_.name));
    form->addRow(tr("Name"), name_);
    status_->setObjectName("sweepStatus");
    status_->setWordWrap(true);
    status_->setMinimumHeight(2 * fontMetrics().height());
    auto* cancel = new QPushButton(tr("Cancel"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(status_, 1);
    for (QPushButton* button : {cancel, save_, run_}) buttons->addWidget(button, 0, Qt::AlignBottom);
    auto* column = new QVBoxLayout(this);
    column->setSpacing(10);
    column->addWidget(
        new Label(Tone::muted, tr("Every combination is a point. What is left empty stays as it is in the window.")));
    column->addLayout(form);
    column->addLayout(buttons);

    run_->setDefault(true);
    connect(name_, &QLineEdit::textChanged, this, &SweepDialog::validate);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(save_, &QPushButton::clicked, this, &SweepDialog::save);
    connect(run_, &QPushButton::clicked, this, [this] {
        accept();
        emit runRequested(entered().value());
    });
    validate();
}

Result<SweepSpec> SweepDialog::entered() const {
    SweepSpec spec{textIn(*name_), {}, original_.launch, static_cast<CacheState>(cache_->currentIndex())};
    for (const auto& [key, field] : fields_) {
        for (const auto& each : axesInField(key, *field)) {
            WB_CHECK(each);
            if (spec.find(each->key) != nullptr)
                return fail(ErrorKind::bad_input, "{} is there twice", axis::title(each->key));
            spec.axes.push_back(*each);
        }
    }
    if (spec.axes.empty()) return fail(ErrorKind::bad_input, "give at least one list of values");
    return spec;
}

void SweepDialog::validate() {
    const auto spec = entered();
    const auto plan = spec.and_then([this](const SweepSpec& each) { return sweep_.plan(each); });
    status_->setText(plan ? toQt(count_of(plan->points.size(), "point")) : sentence(plan.error().message));
    const bool isBlank = std::ranges::all_of(fields_, [](const auto& field) { return field.second->text().isEmpty(); });
    status_->setTone(plan || isBlank ? Tone::muted : Tone::error);
    run_->setEnabled(plan.has_value());
    const bool takesAnother = spec && spec->name != original_.name && source_.project().sweep(spec->name);
    save_->setText(takesAnother ? tr("Replace") : tr("Save"));
    save_->setEnabled(spec && !spec->name.empty());
}

void SweepDialog::save() {
    const SweepSpec spec = entered().value();
    const auto saved = source_.editProject(
        [&](std::string text) { return with_sweep(std::move(text), source_.project().path, spec); });
    status_->setText(saved ? tr("Saved in the project file.") : sentence(saved.error().message));
    status_->setTone(saved ? Tone::accent : Tone::error);
    if (saved) original_ = spec;
}

}  // namespace warpbench::gui
