#include "panels/sweep/sweep_dialog.hpp"

#include "files/source_file.hpp"
#include "launch_form/form_text.hpp"
#include "parse/template_arguments.hpp"
#include "project/sweep_table.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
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
      conditions_(new QPlainTextEdit),
      cache_(new QComboBox),
      trace_(new QCheckBox(tr("Trace each point"))),
      seconds_(new QSpinBox),
      resumes_(new QCheckBox(tr("Resume the last search"))),
      name_(codeField(tr("Name of the sweep"), tr("needed only to save the sweep"))),
      save_(new QPushButton(tr("Save"))),
      tune_(new QPushButton(tr("Tune"))),
      run_(new QPushButton(tr("Run"))),
      traceChoice_(original_.trace) {
    setWindowTitle(tr("Sweep"));
    resize(720, 0);
    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    addTemplateFields(*form);
    addOtherAxes(*form);
    addChoices(*form);
    status_->setObjectName("sweepStatus");
    status_->setWordWrap(true);
    status_->setMinimumHeight(2 * fontMetrics().height());
    auto* cancel = new QPushButton(tr("Cancel"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(status_, 1);
    for (QPushButton* button : {cancel, save_, tune_, run_}) buttons->addWidget(button, 0, Qt::AlignBottom);
    auto* column = new QVBoxLayout(this);
    column->setSpacing(10);
    column->addWidget(
        new Label(Tone::muted,
                  tr("List the values to try. Each combination is a point. Empty fields keep the current setting.")));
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
    connect(tune_, &QPushButton::clicked, this, [this] {
        accept();
        emit searchRequested(entered().value(),
                             {{.seconds = static_cast<double>(seconds_->value())}, resumes_->isChecked()});
    });
    validate();
}

QLineEdit* SweepDialog::addField(const std::string& key, const QString& title, const QString& example) {
    QLineEdit* field = codeField(title, example);
    fields_.emplace_back(key, field);
    field->setText(fieldText(original_, key));
    connect(field, &QLineEdit::textChanged, this, &SweepDialog::validate);
    return field;
}

/// Each parameter of the template gets a field, which shows the value of the instance in use while it is empty.
void SweepDialog::addTemplateFields(QFormLayout& form) {
    const auto swept = sweep_.templateFor(original_);
    std::vector<TemplateArgument> shown;
    for (const TemplateParameter& each : swept ? parameters_of(swept->kernel) : std::vector<TemplateParameter>()) {
        const auto inUse = std::ranges::find(swept->arguments, each.name, &TemplateArgument::name);
        if (!each.is_pack)
            shown.push_back({each.name, inUse != swept->arguments.end() ? inUse->value : each.default_value});
    }
    // A saved sweep may name a parameter that the template no longer has. It gets a field too, so that it is seen.
    for (const SweepAxis& each : original_.axes) {
        const std::string name = axis::title(each.key);
        const bool isShown = std::ranges::count(shown, name, &TemplateArgument::name) > 0;
        if (each.key.starts_with(axis::template_parameter) && !isShown) shown.push_back({name, ""});
    }
    if (shown.empty()) return;

    constexpr int columns = 3;
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(8);
    grid->setVerticalSpacing(4);
    for (int i = 0; const auto& [name, value] : shown) {
        QLineEdit* field = addField(axis::template_parameter + name, tr("Values of %1").arg(toQt(name)), toQt(value));
        grid->addWidget(new Label(Tone::bright, toQt(name)), i / columns, 2 * (i % columns), Qt::AlignRight);
        grid->addWidget(field, i / columns, (2 * (i % columns)) + 1);
        ++i;
    }
    form.addRow(tr("Template"), grid);
}

void SweepDialog::addOtherAxes(QFormLayout& form) {
    const auto addRow = [&](const std::string& key, const QString& title, const QString& example) {
        form.addRow(title, addField(key, title, example));
    };
    addRow(axis::target, tr("Targets"), "all, or sm_80, sm_90");
    addRow(axis::toolkit, tr("Toolkits"), "all, or 12.4, 13.0");
    addRow(axis::register_cap, tr("Register caps"), "32, 64, none");
    addRow(axis::flags, tr("Sets of flags"), "| --use_fast_math | -G");
    addRow(axis::define, tr("Defines"), "TILE=8,16 UNROLL=1,4");
    addRow(axis::kernel, tr("Kernels"), "simple, tile<float, 8>");
    addRow(axis::block, tr("Blocks"), "128, 256, 16x16");
    addRow(axis::parameter, tr("Parameters"), "N=1024,8192");
    addRow(axis::gpu, tr("GPUs"), "local, lab:1");
}

void SweepDialog::addChoices(QFormLayout& form) {
    conditions_->setAccessibleName(tr("Conditions"));
    conditions_->setFont(Appearance::fixedFont());
    conditions_->setPlaceholderText(tr("one condition per line, such as BM * BK >= 1024"));
    conditions_->setPlainText(toQt(join(original_.conditions, "\n")));
    conditions_->setTabChangesFocus(true);
    const int lines = std::clamp(static_cast<int>(original_.conditions.size()), 2, 4);
    conditions_->setFixedHeight((lines * conditions_->fontMetrics().lineSpacing()) + 16);
    form.addRow(tr("Only where"), conditions_);

    cache_->setAccessibleName(tr("L2 cache"));
    cache_->addItems({tr("cold"), tr("warm")});
    cache_->setCurrentIndex(static_cast<int>(original_.cache));
    trace_->setToolTip(
        tr("Count global sectors and shared passes, and look for races and overruns. Tune always does this."));
    seconds_->setAccessibleName(tr("Time for the search"));
    seconds_->setRange(1, 604800);
    seconds_->setSuffix(tr(" s"));
    seconds_->setValue(qRound(sweep_.searchChoice().budget.seconds));
    resumes_->setChecked(true);
    const auto addPair = [&form](const QString& title, QWidget* first, QWidget* second) {
        auto* row = new QHBoxLayout;
        row->setSpacing(12);
        first->setMinimumWidth(110);
        row->addWidget(first);
        row->addWidget(second, 1);
        form.addRow(title, row);
    };
    addPair(tr("L2"), cache_, trace_);
    addPair(tr("Tune for"), seconds_, resumes_);
    name_->setText(toQt(original_.name));
    form.addRow(tr("Name"), name_);

    connect(conditions_, &QPlainTextEdit::textChanged, this, &SweepDialog::validate);
    connect(trace_, &QCheckBox::clicked, this, [this](bool on) { traceChoice_ = on; });
}

Result<SweepSpec> SweepDialog::entered() const {
    SweepSpec spec{textIn(*name_), {}, original_.launch, static_cast<CacheState>(cache_->currentIndex())};
    for (const auto& [key, field] : fields_) {
        for (const auto& each : axesInField(key, *field)) {
            WB_CHECK(each);
            if (spec.find(each->key) != nullptr)
                return fail(ErrorKind::bad_input, "{} is listed twice", axis::title(each->key));
            spec.axes.push_back(*each);
        }
    }
    for (const QString& line : conditions_->toPlainText().split('\n')) {
        if (!line.trimmed().isEmpty()) spec.conditions.push_back(line.trimmed().toStdString());
    }
    spec.trace = traceChoice_;
    if (spec.axes.empty()) return fail(ErrorKind::bad_input, "enter values in at least one field");
    return spec;
}

void SweepDialog::validate() {
    const auto spec = entered();
    const auto job = spec.and_then([this](const SweepSpec& each) { return sweep_.job(each); });
    if (job) {
        // The points are counted on a lane, because testing the conditions on a million combinations takes seconds.
        const auto count = [job = *job](const std::stop_token& stop) {
            return plan_points(job, stop).map([](const SweepPlan& plan) { return plan.space.size(); });
        };
        counting_.submit(count, [this](const Result<std::size_t>& points) { showCount(points); });
        run_->setEnabled(true);
    } else {
        counting_.cancel();
        showCount(fail(job.error()));
    }
    if (spec) trace_->setChecked(spec->is_traced());
    const bool replacesAnother = spec && spec->name != original_.name && source_.project().sweep(spec->name);
    save_->setText(replacesAnother ? tr("Replace") : tr("Save"));
    save_->setEnabled(spec && !spec->name.empty());
}

void SweepDialog::showCount(const Result<std::size_t>& points) {
    const bool isTooLargeToRun = points && *points > max_sweep_size;
    QString text = points ? toQt(count_of(*points, "point")) : sentence(points.error().message);
    if (isTooLargeToRun) text += tr(": too many for Run, so use Tune");
    const bool isBlank = std::ranges::all_of(fields_, [](const auto& field) { return field.second->text().isEmpty(); });
    status_->setText(text);
    status_->setTone(points || isBlank ? Tone::muted : Tone::error);
    run_->setEnabled(points && !isTooLargeToRun);
    tune_->setEnabled(points && sweep_.canTime());
    tune_->setToolTip(sweep_.canTime() ? tr("Search for the fastest point, then check its outputs and time it again")
                                       : tr("Tuning needs a GPU and a launch"));
}

void SweepDialog::save() {
    // The counting is cancelled, because its result would replace the message below.
    counting_.cancel();
    const SweepSpec spec = entered().value();
    const auto saved = source_.editProject(
        [&](std::string text) { return with_sweep(std::move(text), source_.project().path, spec); });
    status_->setText(saved ? tr("Saved in the project file.") : sentence(saved.error().message));
    status_->setTone(saved ? Tone::accent : Tone::error);
    if (saved) original_ = spec;
}

}  // namespace warpbench::gui
