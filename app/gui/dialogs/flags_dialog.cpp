#include "shell/flags_dialog.hpp"

#include "project/source_writer.hpp"
#include "support/shell_words.hpp"
#include "widgets/strings.hpp"
#include "widgets/table.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QVBoxLayout>

namespace warpbench::gui {

FlagsDialog::FlagsDialog(Document& document, QWidget* parent) : QDialog(parent), document_(document) {
    setWindowTitle(tr("Flags in use"));
    resize(820, 480);
    origin_->setObjectName("flagsOrigin");
    origin_->setWordWrap(true);
    origin_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* table = new Table(tr("Flags in use"));
    table->setModel(model_);
    table->setTextElideMode(Qt::ElideMiddle);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    table->horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    const auto add = [&](const QString& text, const auto& act) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ResetRole);
        button->setAutoDefault(false);
        button->setEnabled(!document.source.isUntitled() && !document.source.snapshot().is_compiled);
        button->setToolTip(tr("The choice is kept in the project file"));
        connect(button, &QPushButton::clicked, this, act);
    };
    add(tr("Choose a database\u2026"), [this] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Choose a compile database"),
                                                          pathText(document_.source.snapshot().path.parent_path()),
                                                          tr("Compile databases (*.json)"));
        if (!path.isEmpty()) useDatabase(toPath(path));
    });
    add(tr("Use the nearest"), [this] { useDatabase(std::nullopt); });
    add(tr("Use none"), [this] { useDatabase(fs::path()); });

    auto* column = new QVBoxLayout(this);
    column->addWidget(origin_);
    column->addWidget(table, 1);
    column->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&document.config, &ConfigChoice::changed, this, &FlagsDialog::refresh);
    refresh();
}

void FlagsDialog::refresh() {
    const Project& project = document_.source.project();
    const ImportedConfig& imported = project.imported;
    const auto spec = document_.context.isReady() ? document_.config.spec() : ConfigSpec{};
    QString text = project.compile_commands ? tr("No compile database is used.")
                                            : tr("No compile_commands.json with this file was found near it.");
    if (!imported.entry.empty())
        text =
            tr("From the command for %1 in %2").arg(pathText(imported.entry.filename()), pathText(imported.database));
    if (!spec || !imported.problem.empty()) text = sentence(spec ? imported.problem : spec.error().message);
    origin_->setText(text);

    std::vector<std::vector<RowsModel::Cell>> rows;
    const ConfigSpec used = spec.value_or(imported.config);
    const Target target = document_.config.target();
    for (const Flag& flag : read_flags(used.flags, project.path.parent_path()).value_or(std::vector<Flag>{})) {
        const bool isOther = flag.role == FlagRole::target && std::ranges::count(targets_in({&flag, 1}), target) == 0;
        rows.push_back(
            {{toQt(join_shell_words(flag.words()))}, {isOther ? tr("Offered as another target") : tr("Used")}});
    }
    for (const auto& [name, value] : used.defines)
        rows.push_back({{toQt(fmt::format("-D{}={}", name, value))}, {tr("Used")}});
    for (const auto* dropped : {&imported.dropped, &used.dropped}) {
        for (const auto& [words, reason] : *dropped)
            rows.push_back(
                {{.text = toQt(words), .quiet = true}, {.text = tr("Left out: %1").arg(toQt(reason)), .quiet = true}});
    }
    model_->setRows(std::move(rows));
}

void FlagsDialog::useDatabase(const std::optional<fs::path>& database) {
    SourceFile& source = document_.source;
    if (source.project().compile_commands == database) return;
    const auto saved = source.editProject(
        [&](std::string text) { return with_compile_commands(std::move(text), source.project().path, database); });
    if (!saved) origin_->setText(sentence(saved.error().message));
}

}  // namespace warpbench::gui
