#include "panels/resources/problems_panel.hpp"

#include "document/navigator.hpp"
#include "live/live_build.hpp"
#include "report/build/text_report.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QToolButton>

namespace warpbench::gui {

ProblemsPanel::ProblemsPanel(const LiveBuild& builds, Navigator& navigator)
    : Panel("problems", tr("Problems")), builds_(builds), navigator_(navigator) {
    table_->setModel(model_);
    table_->horizontalHeader()->hide();
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(ProblemsModel::messageColumn, QHeaderView::Stretch);
    setContent(table_);
    auto* copyButton = iconButton("copy", tr("Copy all problems"));
    header()->addWidget(summary_, 1);
    header()->addWidget(copyButton);

    connect(copyButton, &QToolButton::clicked, this, &ProblemsPanel::copy);
    connect(table_, &QAbstractItemView::clicked, this, &ProblemsPanel::goTo);
    connect(table_, &QAbstractItemView::activated, this, &ProblemsPanel::goTo);
    connect(&builds_, &LiveBuild::finished, this, &ProblemsPanel::refresh);
    refresh();
}

void ProblemsPanel::refresh() {
    model_->setDiagnostics(builds_.diagnostics());
    const auto& diagnostics = model_->diagnostics();
    QStringList counts;
    for (const auto severity : {Severity::error, Severity::warning, Severity::note}) {
        if (const auto number = count(diagnostics, severity)) counts << toQt(count_of(number, to_string(severity)));
    }
    summary_->setText(counts.join(", "));
    // The title does not count notes, because they only inform, such as the note on where the flags come from.
    const auto problems = count(diagnostics, Severity::error) + count(diagnostics, Severity::warning);
    setWindowTitle(problems == 0 ? tr("Problems") : tr("Problems (%1)").arg(problems));
    if (diagnostics.empty()) {
        showEmpty(builds_.latest() ? tr("No errors or warnings") : tr("Building\u2026"));
    } else {
        showContent();
    }
}

void ProblemsPanel::goTo(const QModelIndex& index) {
    const Diagnostic problem = model_->diagnostics().at(static_cast<std::size_t>(index.row()));
    if (const auto build = builds_.latest())
        navigator_.show(*build, {problem.file, problem.line, problem.source_line}, Navigator::Intent::edit,
                        problem.column);
}

void ProblemsPanel::goToNext() {
    show();
    raise();
    if (model_->rowCount() == 0) return;
    table_->selectRow((table_->currentIndex().row() + 1) % model_->rowCount());
    goTo(table_->currentIndex());
}

void ProblemsPanel::copy() const {
    QGuiApplication::clipboard()->setText(toQt(diagnostics_text(model_->diagnostics())));
}

}  // namespace warpbench::gui
