#include "panels/analysis/findings_panel.hpp"

#include "document/kernel_choice.hpp"
#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_findings.hpp"
#include "live/live_inspection.hpp"
#include "live/live_trace.hpp"
#include "model/line_map.hpp"
#include "report/build/findings_report.hpp"
#include "report/build/folded_report.hpp"
#include "report/profile/profile_words.hpp"
#include "report/trace/access_figures.hpp"
#include "report/trace/trace_words.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTextBrowser>
#include <QToolButton>
#include <QUrl>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// Says which functions share a finding, and what has silenced it.
QStringList remarksOn(const LiveFindings::Entry& entry, const Function& shown, const Project& project) {
    QStringList remarks;
    if (entry.members.size() > 1) {
        remarks << FindingsPanel::tr("%1 have this finding. It is shown here for %2.")
                       .arg(toQt(sharers_count_text(entry)), toQt(shown.label));
    }
    if (entry.silencedBy == SilencedBy::comment)
        remarks << FindingsPanel::tr("It is silenced by a \"warpbench: ignore\" comment at its line, or at the call.");
    if (entry.silencedBy == SilencedBy::project)
        remarks
            << FindingsPanel::tr("It is silenced by the key \"ignore\" in %1.").arg(pathText(project.path.filename()));
    return remarks;
}

/// Lays out a finding's message, advice and evidence. `trace` is the trace of the finding's function, and may be null.
QString detailHtml(const Finding& finding, const KernelTrace* trace, QStringList remarks) {
    constexpr std::size_t mostEvidenceRows = 200;
    const Theme& colors = theme();
    QString html = QStringLiteral(
                       "<p style='color:%1; margin:0 0 5px'>%2</p><p style='margin:0 0 5px'><span "
                       "style='color:%3'>%4</span> %5</p>")
                       .arg(colors.bright.name(), sentence(finding.message).toHtmlEscaped(), colors.accent.name(),
                            FindingsPanel::tr("Try:"), toQt(finding.advice).toHtmlEscaped());
    const bool hasTrace = finding.is_traced && trace != nullptr && trace->has_value();
    const std::string basis = hasTrace ? traced_with_text(*trace->value()) : measured_text(finding);
    if (!basis.empty()) remarks << sentence(basis);
    for (const QString& remark : remarks)
        html += QStringLiteral("<p style='color:%1; margin:0 0 5px'>%2</p>")
                    .arg(colors.muted.name(), remark.toHtmlEscaped());
    html += QStringLiteral("<table style='font-family:\"%1\"'>").arg(Appearance::fixedFont().family());
    const auto evidence = leading_evidence(finding, mostEvidenceRows);
    for (const Evidence& item : evidence) {
        html +=
            QStringLiteral(
                "<tr><td><a href='#%1' style='text-decoration:none'>%2</a>&nbsp;&nbsp;</td><td>%3&nbsp;&nbsp;</td><td "
                "style='color:%4; white-space:pre'>%5%6</td></tr>")
                .arg(QString::number(item.address), QStringLiteral("%1").arg(item.address, 4, 16, QChar('0')),
                     toQt(item.text).toHtmlEscaped(), colors.faint.name(), placeText(item.place).toHtmlEscaped(),
                     item.loop_depth > 0 ? FindingsPanel::tr(", loop depth %1").arg(item.loop_depth) : QString());
    }
    html += "</table>";
    if (finding.evidence.size() > mostEvidenceRows)
        html += FindingsPanel::tr("and %1 more").arg(finding.evidence.size() - mostEvidenceRows);
    return html;
}

}  // namespace

FindingsPanel::FindingsPanel(const BuildPanel::Sources& common, SourceFile& source, KernelChoice& kernelChoice,
                             const LiveFindings& findings, const LiveTrace& trace)
    : BuildPanel(common, "findings", tr("Findings")),
      kernelChoice_(kernelChoice),
      findings_(findings),
      trace_(trace),
      detail_(new QTextBrowser),
      silencedButton_(new QToolButton),
      ignoreActions_(source, findings_, navigator_, requests_) {
    sorted_->setSourceModel(model_);
    sorted_->setFilterRole(FindingsModel::filterRole);
    sorted_->showIn(*table_);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setSectionResizeMode(FindingsModel::messageColumn, QHeaderView::Stretch);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->addActions(ignoreActions_.actions());
    silencedButton_->setCheckable(true);
    silencedButton_->setAccessibleName(tr("Show silenced findings"));
    detail_->setAccessibleName(tr("Advice and evidence"));
    detail_->setOpenLinks(false);
    detail_->document()->setDocumentMargin(8);
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->addWidget(table_);
    halves->addWidget(detail_);
    halves->setSizes({5500, 4500});
    halves->setFocusProxy(table_);
    setContent(halves);
    auto* copyButton = iconButton("copy", tr("Copy all findings"));
    header()->addWidget(filter_, 1);
    header()->addWidget(summary_, 2);
    header()->addWidget(staleMark());
    header()->addWidget(silencedButton_);
    header()->addWidget(copyButton);

    connect(filter_, &QLineEdit::textChanged, this, &FindingsPanel::applyFilter);
    connect(&source_, &SourceFile::opened, filter_, &QLineEdit::clear);
    connect(silencedButton_, &QToolButton::toggled, this, &FindingsPanel::refresh);
    connect(copyButton, &QToolButton::clicked, this, &FindingsPanel::copy);
    connect(table_, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) { goTo(index.row()); });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!selected.isEmpty()) goTo(selected.first().top());
            });
    connect(table_, &QAbstractItemView::activated, this, [this](const QModelIndex& index) {
        const Place place = entryAt(index.row())->finding.place;
        if (const auto build = findings_.build()) navigator_.show(*build, place, Navigator::Intent::edit);
    });
    connect(detail_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        goTo(table_->currentIndex().row());
        emit navigator_.addressRequested(link.fragment().toUInt());
    });
    connect(&navigator_, &Navigator::findingRequested, this, [this](int entry) {
        show();
        raise();
        if (rowOf(entry) < 0) filter_->clear();
        goTo(rowOf(entry));
    });
    connect(&findings_, &LiveFindings::changed, this, &FindingsPanel::refresh);
    connect(&kernel_, &LiveKernel::changed, this, &FindingsPanel::refresh);
    connect(&kernel_, &LiveKernel::changed, this, &FindingsPanel::showDetail);
    connect(&builds_, &LiveBuild::finished, this, &FindingsPanel::refresh);
    connect(&trace_, &LiveTrace::changed, this, &FindingsPanel::showDetail);
    connect(&Appearance::instance(), &Appearance::changed, this, &FindingsPanel::showDetail);
    refresh();
}

const LiveFindings::Entry* FindingsPanel::entryAt(int row) const {
    const QModelIndex entry = sorted_->mapToSource(sorted_->index(row, 0));
    return entry.isValid() ? &model_->entries().at(static_cast<std::size_t>(entry.row())) : nullptr;
}

int FindingsPanel::rowOf(int entry) const {
    return sorted_->mapFromSource(model_->index(entry, 0)).row();
}

void FindingsPanel::applyFilter() {
    // Hiding the selected row moves the selection, and that must not count as the user's choice.
    const QScopedValueRollback guard(refreshing_, true);
    sorted_->setFilterRegularExpression(withAllWords(filter_->text()));
    table_->selectRow(0);
    visited_ = false;
    showDetail();
    refresh();
}

void FindingsPanel::replaceEntries(const std::vector<LiveFindings::Entry>& entries) {
    const QScopedValueRollback guard(refreshing_, true);
    auto same = entries.end();
    if (const LiveFindings::Entry* current = entryAt(table_->currentIndex().row()); visited_ && current != nullptr) {
        const LiveFindings::Entry& selected = *current;
        // An edit moves lines, so a finding that has no exact match is recognised by its rule and its function.
        const auto isAlike = [&selected](const LiveFindings::Entry& entry) {
            return entry.finding.id == selected.finding.id && entry.function.short_name == selected.function.short_name;
        };
        same = std::ranges::find(entries, selected);
        if (same == entries.end()) same = std::ranges::find_if(entries, isAlike);
    }
    model_->setEntries(entries);
    const int row = same == entries.end() ? -1 : rowOf(static_cast<int>(same - entries.begin()));
    table_->selectRow(std::max(row, 0));
    visited_ = row >= 0;
    showDetail();
}

void FindingsPanel::refresh() {
    // The silenced ones come last, so that a row of the model is also an index of `LiveFindings::entries`.
    std::vector<LiveFindings::Entry> entries = findings_.entries();
    if (silencedButton_->isChecked()) std::ranges::copy(findings_.silencedEntries(), std::back_inserter(entries));
    if (entries != model_->entries()) replaceEntries(entries);
    const auto& inspection = inspections_.current();
    table_->setColumnHidden(FindingsModel::functionColumn, !inspection || inspection->findings.size() < 2);
    table_->setColumnHidden(FindingsModel::profileColumn, std::ranges::all_of(entries, [](const auto& entry) {
                                return measured_text(entry.finding).empty();
                            }));
    showSummary();

    if (showWhyNoFunction()) return;
    if (sorted_->rowCount() > 0) {
        showContent();
    } else if (!entries.empty()) {
        showEmpty(tr("No finding matches the filter"), {}, {tr("Clear the filter"), [this] { filter_->clear(); }});
    } else if (!findings_.silenced().empty()) {
        showEmpty(toQt(silenced_text(findings_.silenced())), tr("There are no other findings.") + whatWasTraced(),
                  {tr("Show them"), [this] { silencedButton_->setChecked(true); }});
    } else if (!showWhyNoSass()) {
        showEmpty(tr("No findings"), tr("Warpbench found none of the problems that it checks for.") + whatWasTraced());
    }
}

void FindingsPanel::showSummary() {
    const auto& entries = findings_.entries();
    const auto& inspection = inspections_.current();
    QStringList counts;
    for (const auto severity : {Severity::warning, Severity::note}) {
        const auto number =
            std::ranges::count(entries, severity, [](const auto& entry) { return entry.finding.severity; });
        if (number > 0) counts << toQt(count_of(static_cast<std::size_t>(number), to_string(severity)));
    }
    if (sorted_->rowCount() < model_->rowCount()) counts << tr("%1 shown").arg(sorted_->rowCount());
    if (inspection && inspection->sass_error && !entries.empty()) counts << tr("not counting those that need SASS");
    if (findings_.isProvisional()) {
        counts << tr("provisional");
    } else if (inspection && (inspections_.isDisassembling() || trace_.isTracing())) {
        counts << tr("updating\u2026");
    }
    summary_->setText(counts.join(", "));
    setWindowTitle(entries.empty() ? tr("Findings") : tr("Findings (%1)").arg(entries.size()));

    const auto& silenced = findings_.silenced();
    silencedButton_->setVisible(!silenced.empty());
    silencedButton_->setText(tr("Show %1 silenced").arg(silenced.size()));
    silencedButton_->setToolTip(toQt(silenced_text(silenced)));
}

/// Says what the traces covered and what they missed, so that the user can judge an empty list of findings. Each
/// sentence starts on a line of its own.
QString FindingsPanel::whatWasTraced() const {
    QString text;
    const KernelTrace* chosen = trace_.ofChosen();
    if (chosen != nullptr && chosen->has_value()) {
        const TracedKernel& traced = *chosen->value();
        text += '\n' + tr("%1 was traced with %2.").arg(toQt(traced.kernel.label), toQt(traced_launch_text(traced)));
    }
    if (chosen != nullptr) {
        const std::string notTraced = not_traced_text(*chosen);
        if (!notTraced.empty()) text += '\n' + toQt(notTraced) + '.';
    }
    if (trace_.isTracing()) return text + '\n' + tr("Tracing\u2026");

    const auto& inspection = inspections_.current();
    if (!inspection) return text;
    const auto others = std::ranges::count_if(inspection->build->kernels, [&](const Function& kernel) {
        const KernelTrace* trace = trace_.of(kernel);
        return trace != nullptr && trace != chosen && !not_traced_text(*trace).empty();
    });
    if (others > 0)
        text += '\n' + tr("The trace is incomplete for %1. Choose a kernel to see what was not traced.")
                           .arg(toQt(count_of(static_cast<std::size_t>(others), "other kernel")));
    return text;
}

/// A finding that the chosen kernel shares is shown for that kernel, so that going to the finding does not switch to
/// another kernel.
FindingInFunction FindingsPanel::memberToShow(const LiveFindings::Entry& entry) const {
    const Function* chosen = kernel_.function();
    if (chosen != nullptr && chosen->name != entry.function.name) {
        for (const FindingInFunction* member : entry.members_on_its_line()) {
            if (member->function.name == chosen->name) return *member;
        }
    }
    return {entry.function, entry.finding};
}

void FindingsPanel::goTo(int row) {
    if (refreshing_ || entryAt(row) == nullptr) return;
    const QScopedValueRollback guard(refreshing_, true);
    const FindingInFunction entry = memberToShow(*entryAt(row));
    table_->selectRow(row);
    visited_ = true;
    showDetail();
    const auto build = findings_.build();
    kernelChoice_.choose(entry.function);
    if (build) navigator_.show(*build, entry.finding.place, Navigator::Intent::look);
    emit navigator_.evidenceShown(leading_evidence(entry.finding, entry.finding.evidence.size()));
}

void FindingsPanel::goToNext() {
    show();
    raise();
    if (sorted_->rowCount() == 0) return;
    int row = table_->currentIndex().row();
    if (visited_) ++row;
    goTo(row % sorted_->rowCount());
}

void FindingsPanel::showDetail() {
    const LiveFindings::Entry* entry = entryAt(table_->currentIndex().row());
    ignoreActions_.setFinding(entry);
    if (entry == nullptr) {
        detail_->clear();
        return;
    }
    const FindingInFunction shown = memberToShow(*entry);
    detail_->setHtml(
        detailHtml(shown.finding, trace_.of(shown.function), remarksOn(*entry, shown.function, source_.project())));
}

void FindingsPanel::copy() const {
    std::string text;
    for (const auto& entry : findings_.entries()) text += folded_finding_text(entry);
    if (!findings_.silenced().empty()) text += silenced_text(findings_.silenced()) + '\n';
    if (text.empty()) return;
    if (findings_.isProvisional())
        text.insert(0, "Provisional: the chosen kernel was built without the rest of its file.\n");
    QGuiApplication::clipboard()->setText(toQt(text));
}

}  // namespace warpbench::gui
