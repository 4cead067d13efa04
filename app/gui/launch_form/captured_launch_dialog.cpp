#include "launch_form/captured_launch_dialog.hpp"

#include "document/launch_choice.hpp"
#include "launch/captured_launch.hpp"
#include "live/live_timing.hpp"
#include "measure/launch_fit.hpp"
#include "report/program/program_words.hpp"
#include "support/shell_words.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace warpbench::gui {
namespace {

QLineEdit* addShapeField(QFormLayout& form, const QString& name, const std::vector<std::string>& written,
                         const std::vector<std::string>& captured) {
    auto* field = new QLineEdit(toQt(join(written, ", ")));
    field->setAccessibleName(name);
    field->setFont(Appearance::fixedFont());
    field->setPlaceholderText(CapturedLaunchDialog::tr("%1, as captured").arg(toQt(join(captured, ", "))));
    form.addRow(new Label(Tone::muted, name), field);
    return field;
}

std::vector<std::string> sidesInField(const QLineEdit& field) {
    const std::string text = field.text().trimmed().toStdString();
    return text.empty() ? std::vector<std::string>() : split_list(text);
}

}  // namespace

CapturedLaunchDialog::CapturedLaunchDialog(const LaunchDialog::Sources& sources, Function kernel, LaunchSpec launch,
                                           const Capture& capture, QWidget* parent)
    : QDialog(parent),
      sources_(sources),
      kernel_(std::move(kernel)),
      launch_(std::move(launch)),
      toolkit_(sources.builds.toolkit()),
      build_(sources.builds.shown()) {
    constexpr std::size_t mostTypes = 12;
    setWindowTitle(tr("Launch of %1").arg(toQt(kernel_.label)));
    setMinimumWidth(620);
    auto* form = new QFormLayout(this);
    auto* origin =
        new Label(Tone::normal, tr("The arguments, the data and the expected result were captured from %1, on %2.")
                                    .arg(toQt(join_shell_words(capture.command)), toQt(capture.gpu)));
    origin->setWordWrap(true);
    form->addRow(origin);
    grid_ = addShapeField(*form, tr("Grid"), launch_.grid, side_expressions(capture.shape.grid));
    block_ = addShapeField(*form, tr("Block"), launch_.block, side_expressions(capture.shape.block));
    shared_ = addShapeField(*form, tr("Dynamic shared"), {launch_.dynamic_shared},
                            {std::to_string(capture.shape.dynamic_shared_bytes)});
    for (QLineEdit* field : {grid_, block_, shared_})
        connect(field, &QLineEdit::textChanged, this, &CapturedLaunchDialog::validate);

    std::size_t unlisted = 0;
    Capture typed = capture;
    std::ignore = set_buffer_types(typed, launch_.types);
    for (std::size_t i = 0; i < capture.buffers.size(); ++i) {
        const CapturedBuffer& buffer = capture.buffers[i];
        if (!buffer.is_changed()) continue;
        if (types_.size() == mostTypes) {
            ++unlisted;
            if (typed.buffers[i].type != buffer.type) unlistedTypes_[buffer.name] = typed.buffers[i].type;
            continue;
        }
        auto* box = new QComboBox;
        box->setAccessibleName(tr("Type of %1").arg(toQt(buffer.name)));
        box->addItem(tr("%1, as captured").arg(toQt(to_string(buffer.type))));
        for (const std::string_view name : scalar_type_names) box->addItem(toQt(name));
        if (typed.buffers[i].type != buffer.type) box->setCurrentText(toQt(to_string(typed.buffers[i].type)));
        connect(box, &QComboBox::currentIndexChanged, this, &CapturedLaunchDialog::validate);
        form->addRow(
            new Label(Tone::muted, tr("Type of %1 (%2)").arg(toQt(buffer.name), toQt(size_text(buffer.bytes)))), box);
        types_[buffer.name] = box;
    }
    if (unlisted > 0)
        form->addRow(
            new Label(Tone::muted, tr("The types of %1 more outputs can be set in the project file.").arg(unlisted)));
    status_->setObjectName("launchStatus");
    status_->setWordWrap(true);
    form->addRow(status_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    save_ = buttons->addButton(tr("Save"), QDialogButtonBox::ActionRole);
    run_ = buttons->addButton(tr("Save and run"), QDialogButtonBox::ActionRole);
    form->addRow(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(save_, &QPushButton::clicked, this, [this] {
        if (save()) accept();
    });
    connect(run_, &QPushButton::clicked, this, [this] {
        if (!save()) return;
        sources_.timing.run();
        accept();
    });
    validate();
}

LaunchSpec CapturedLaunchDialog::edited() const {
    LaunchSpec launch = launch_;
    launch.grid = sidesInField(*grid_);
    launch.block = sidesInField(*block_);
    launch.dynamic_shared = shared_->text().trimmed().toStdString();
    launch.types.erase(all_outputs);
    const auto forgetTypeOf = [&launch](const std::string& buffer) {
        launch.types.erase(buffer);
        // The project file may name the buffer "argument 2" by its number alone.
        launch.types.erase(std::string(after(buffer, "argument ")));
    };
    for (const auto& [buffer, type] : unlistedTypes_) {
        forgetTypeOf(buffer);
        launch.types[buffer] = type;
    }
    for (const auto& [buffer, box] : types_) {
        forgetTypeOf(buffer);
        if (box->currentIndex() > 0) launch.types[buffer] = static_cast<ScalarType>(box->currentIndex() - 1);
    }
    return launch;
}

Result<Launch> CapturedLaunchDialog::check() const {
    WB_TRY(toTime, plan_launch(toolkit_, build_, sources_.source.project(), {applied_to(edited(), kernel_)}, {}));
    std::optional<Gpu> gpu;
    if (const Gpu* usable = sources_.machine.usableGpu()) gpu = *usable;
    auto launch = make_launch(toTime, gpu);
    // The message starts with the launch's name in quotes, which is cut off.
    if (!launch) return fail(launch.error().kind, "{}", after(launch.error().message, "': "));
    WB_CHECK(check_launch_fits(*launch, kernel_, gpu ? gpu->target : build_->config.target));
    return launch;
}

void CapturedLaunchDialog::validate() {
    const auto launch = check();
    status_->setText(launch ? tr("The launch fits the kernel: %1").arg(toQt(shape_text(*launch)))
                            : sentence(launch.error().message));
    status_->setTone(launch ? Tone::muted : Tone::error);
    save_->setEnabled(check_draft(sources_.source.project(), {edited()}).has_value());
    run_->setEnabled(launch && sources_.machine.usableGpu() != nullptr);
}

bool CapturedLaunchDialog::save() {
    SourceFile& source = sources_.source;
    const auto saved = source.editProject(
        [&](std::string text) { return with_launch(std::move(text), source.project().path, {edited()}); });
    if (saved) return true;
    status_->setText(sentence(saved.error().message));
    status_->setTone(Tone::error);
    return false;
}

}  // namespace warpbench::gui
