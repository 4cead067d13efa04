#include "shell/instances_dialog.hpp"

#include "compile/instances.hpp"
#include "project/source_writer.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"
#include "widgets/theme.hpp"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QVBoxLayout>

namespace warpbench::gui {

InstancesDialog::InstancesDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), instances_(new QPlainTextEdit) {
    setWindowTitle(tr("Template instances"));
    resize(720, 440);
    for (const auto& build : {document.builds.shown(), document.builds.latest()}) {
        if (build && !build->templates.empty()) templates_ = build->templates;
    }
    auto* model = new RowsModel({tr("Template"), tr("Place")}, 2, this);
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
    instances_->setPlainText(toQt(join(document.source.snapshot().instances, "\n")));
    problem_->setObjectName("instanceProblem");
    problem_->setWordWrap(true);
    problem_->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setToolTip(tr("Ctrl+Enter"));
    auto* hint =
        new Label(Tone::muted, tr("Instances to compile, one a line, such as tile<float, 8>. They are kept in %1.")
                                   .arg(pathText(document.source.project().path.filename())));
    hint->setWordWrap(true);

    auto* column = new QVBoxLayout(this);
    column->addWidget(new Label(Tone::muted, templates_.empty()
                                                 ? tr("No kernel template was found in this file or its headers.")
                                                 : tr("Choose a template to start an instance of it.")));
    column->addWidget(table, 1);
    column->addWidget(hint);
    column->addWidget(instances_, 1);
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
    instances_->setFocus();
    if (templates_.size() == 1 && instances_->toPlainText().isEmpty()) startInstance(templates_.front());
}

void InstancesDialog::startInstance(const KernelTemplate& chosen) {
    QStringList lines = instances_->toPlainText().split('\n', Qt::SkipEmptyParts);
    // One that was started and left as it is makes way.
    lines.removeIf([this](const QString& line) {
        return std::ranges::count(templates_, line.toStdString(), &KernelTemplate::text) > 0;
    });
    instances_->setPlainText((lines << toQt(chosen.text())).join('\n'));
    QTextCursor cursor = instances_->textCursor();
    cursor.movePosition(QTextCursor::End);
    cursor.movePosition(QTextCursor::Left);
    cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, static_cast<int>(toQt(chosen.parameters).size()));
    instances_->setTextCursor(cursor);
    instances_->setFocus();
}

void InstancesDialog::accept() {
    std::vector<std::string> instances;
    for (const QString& line : instances_->toPlainText().split('\n')) {
        const std::string name = qualified_instance(line.toStdString(), templates_);
        const bool isUnfilled = std::ranges::count(templates_, name, &KernelTemplate::text) > 0;
        if (!name.empty() && !isUnfilled && std::ranges::count(instances, name) == 0) instances.push_back(name);
    }
    SourceFile& source = document_.source;
    const auto saved = instances == source.project().instances ? Result<>() : source.editProject([&](std::string text) {
        return with_instances(std::move(text), source.project().path, instances);
    });
    if (!saved) {
        problem_->setText(sentence(saved.error().message));
        problem_->show();
        return;
    }
    source.forgetTriedInstances();
    document_.builds.chooseNextNewKernel();
    QDialog::accept();
}

}  // namespace warpbench::gui
