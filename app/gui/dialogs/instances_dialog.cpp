#include "dialogs/instances_dialog.hpp"

#include "compile/instances.hpp"
#include "dialogs/argument_fields.hpp"
#include "document/kernel_choice.hpp"
#include "live/live_build.hpp"
#include "parse/template_arguments.hpp"
#include "project/source_writer.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"
#include "widgets/theme.hpp"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QTextBlock>
#include <QTextCursor>
#include <QVBoxLayout>
#include <algorithm>

namespace warpbench::gui {

InstancesDialog::InstancesDialog(SourceFile& source, KernelChoice& kernelChoice, const LiveBuild& builds,
                                 QWidget* parent)
    : QDialog(parent),
      source_(source),
      kernelChoice_(kernelChoice),
      storedAtStart_(source.project().instances),
      instances_(new QPlainTextEdit),
      arguments_(new ArgumentFields) {
    setWindowTitle(tr("Template instances"));
    resize(720, 440);
    for (const auto& build : {builds.shown(), builds.latest()}) {
        if (build && !build->templates.empty()) templates_ = build->templates;
    }
    auto* model = new RowsModel({tr("Template"), tr("Location")}, 2, this);
    std::vector<std::vector<RowsModel::Cell>> rows;
    rows.reserve(templates_.size());
    for (const KernelTemplate& each : templates_) {
        rows.push_back(
            {{toQt(each.text())},
             {.text = pathText(fs::path(each.file).filename()) + ':' + QString::number(each.line), .quiet = true}});
    }
    model->setRows(std::move(rows));
    auto* table = new Table(tr("Templates"));
    table->setModel(model);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    table->horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    instances_->setAccessibleName(tr("Instances"));
    instances_->setFont(Appearance::fixedFont());
    instances_->setTabChangesFocus(true);
    instances_->setPlainText(toQt(join(source.snapshot().instances, "\n")));
    problem_->setObjectName("instanceProblem");
    problem_->setWordWrap(true);
    problem_->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setToolTip(tr("Ctrl+Enter"));
    auto* hint = new Label(Tone::muted, tr("List the instances to compile, one per line, such as tile<float, 8>. They "
                                           "are saved in %1. The fields below edit the line that the cursor is on.")
                                            .arg(pathText(source.project().path.filename())));
    hint->setWordWrap(true);

    auto* column = new QVBoxLayout(this);
    column->addWidget(new Label(Tone::muted, templates_.empty()
                                                 ? tr("No kernel template was found in this file or its headers.")
                                                 : tr("Choose a template to add an instance of it.")));
    column->addWidget(table, 1);
    column->addWidget(hint);
    column->addWidget(instances_, 1);
    column->addWidget(arguments_);
    column->addWidget(problem_);
    column->addWidget(buttons);

    const auto start = [this](const QModelIndex& index) {
        startInstance(templates_.at(static_cast<std::size_t>(index.row())));
    };
    connect(table, &QAbstractItemView::clicked, this, start);
    connect(table, &QAbstractItemView::activated, this, start);
    connect(buttons, &QDialogButtonBox::accepted, this, &InstancesDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(new QShortcut(Qt::CTRL | Qt::Key_Return, this), &QShortcut::activated, this, &InstancesDialog::accept);
    connect(instances_, &QPlainTextEdit::cursorPositionChanged, this, &InstancesDialog::showCurrentLine);
    connect(instances_, &QPlainTextEdit::textChanged, this, &InstancesDialog::showCurrentLine);
    connect(arguments_, &ArgumentFields::edited, this, &InstancesDialog::replaceCurrentLine);
    showCurrentLine();
    instances_->setFocus();
    if (templates_.size() == 1 && instances_->toPlainText().isEmpty()) startInstance(templates_.front());
}

void InstancesDialog::startInstance(const KernelTemplate& chosen) {
    QStringList lines = instances_->toPlainText().split('\n', Qt::SkipEmptyParts);
    // A line that was added for a template, and never filled in, is dropped.
    lines.removeIf([this](const QString& line) { return isUnfilled(line.toStdString()); });
    lines.append(toQt(chosen.text()));
    instances_->setPlainText(lines.join('\n'));

    // The parameters, which end before the closing bracket, are selected so that typing replaces them.
    QTextCursor cursor = instances_->textCursor();
    cursor.movePosition(QTextCursor::End);
    cursor.movePosition(QTextCursor::Left);
    cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, static_cast<int>(toQt(chosen.parameters).size()));
    instances_->setTextCursor(cursor);
    instances_->setFocus();
}

void InstancesDialog::showCurrentLine() {
    if (isEditingInFields_) return;
    const std::string line = instances_->textCursor().block().text().trimmed().toStdString();
    const auto named =
        std::ranges::find_if(templates_, [&line](const KernelTemplate& each) { return is_named_by(each, line); });
    arguments_->setVisible(named != templates_.end());
    if (named == templates_.end()) return;
    arguments_->showInstance(*named, line);
    // The fields are made later than the buttons, and would otherwise come after them in the tab order.
    QWidget* previous = instances_;
    for (QLineEdit* field : arguments_->findChildren<QLineEdit*>()) {
        setTabOrder(previous, field);
        previous = field;
    }
}

void InstancesDialog::replaceCurrentLine(const QString& instance) {
    QTextCursor cursor = instances_->textCursor();
    cursor.movePosition(QTextCursor::StartOfBlock);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    isEditingInFields_ = true;
    cursor.insertText(instance);
    instances_->setTextCursor(cursor);
    isEditingInFields_ = false;
}

bool InstancesDialog::isUnfilled(const std::string& instance) const {
    return std::ranges::count(templates_, instance, &KernelTemplate::text) > 0;
}

std::vector<std::string> InstancesDialog::enteredInstances() const {
    std::vector<std::string> instances;
    for (const QString& line : instances_->toPlainText().split('\n')) {
        const std::string name = qualified_instance(line.toStdString(), templates_);
        if (name.empty() || isUnfilled(name)) continue;
        if (std::ranges::count(instances, name) == 0) instances.push_back(name);
    }
    return instances;
}

Result<> InstancesDialog::save(const std::vector<std::string>& instances) {
    if (instances == source_.project().instances) return {};
    return source_.editProject([&](std::string text) {
        return with_instances(std::move(text), source_.project().path, storedAtStart_, instances);
    });
}

void InstancesDialog::accept() {
    if (const auto saved = save(enteredInstances()); !saved) {
        problem_->setText(sentence(saved.error().message));
        problem_->show();
        return;
    }
    source_.forgetTriedInstances();
    kernelChoice_.chooseNextNewKernel();
    QDialog::accept();
}

}  // namespace warpbench::gui
