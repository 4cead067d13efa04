#include "panels/compare/compare_panel.hpp"

#include "document/navigator.hpp"
#include "live/live_baseline.hpp"
#include "live/live_build.hpp"
#include "live/live_comparison.hpp"
#include "live/live_kernel.hpp"
#include "panels/compare/instance_bar.hpp"
#include "panels/compare/pairs_page.hpp"
#include "panels/compare/sides_bar.hpp"
#include "panels/compare/summary_page.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/comparison/comparison_words.hpp"
#include "widgets/strings.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace warpbench::gui {
namespace {

DiffView viewOf(ComparePanel::Page page) {
    if (page == ComparePanel::Page::source) return DiffView::source;
    return page == ComparePanel::Page::ptx ? DiffView::ptx : DiffView::sass;
}

}  // namespace

ComparePanel::ComparePanel(const BuildPanel::Sources& common, const Sources& sources)
    : BuildPanel(common, "compare", tr("Compare")),
      baseline_(sources.baseline),
      comparison_(sources.comparison),
      sides_(new SidesBar(source_, sources.machine, baseline_, comparison_)),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      summary_(new SummaryPage(navigator_, comparison_, sources.timing, sources.profile)),
      diff_(new DiffPage(source_, navigator_, comparison_)),
      pairs_(new PairsPage(sources.kernelChoice, comparison_)) {
    tabs_->setAccessibleName(tr("Pages of the comparison"));
    tabs_->setObjectName("pageTabs");
    tabs_->setUsesScrollButtons(false);
    for (const QString& title : {tr("Summary"), tr("Source"), tr("PTX"), tr("SASS"), tr("Kernels")})
        tabs_->addTab(title);
    reason_->setObjectName("compareReason");
    reason_->setAlignment(Qt::AlignCenter);
    reason_->setWordWrap(true);
    reason_->setMargin(24);
    for (QWidget* page : std::initializer_list<QWidget*>{summary_, diff_, pairs_, reason_}) pages_->addWidget(page);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(new InstanceBar(baseline_, kernel_));
    column->addWidget(sides_);
    column->addWidget(pages_, 1);
    setContent(content);
    header()->setSpacing(4);
    header()->addWidget(tabs_);
    header()->addStretch();
    header()->addWidget(staleMark());

    connect(tabs_, &QTabBar::currentChanged, this, &ComparePanel::refresh);
    connect(pairs_, &QAbstractItemView::activated, this, [this] { showPage(Page::summary); });
    connect(summary_, &SummaryPage::instructionRequested, this, [this](Side side, std::uint32_t address) {
        showPage(Page::sass);
        diff_->showInstruction(side, address);
        diff_->setFocus();
    });
    connect(summary_, &SummaryPage::baselineLineRequested, this, &ComparePanel::showBaselineLine);
    connect(&comparison_, &LiveComparison::changed, this, &ComparePanel::refresh);
    connect(&baseline_, &LiveBaseline::choiceChanged, this, &ComparePanel::refresh);
    connect(&baseline_, &LiveBaseline::changed, this, [this] {
        if (comparison_.pair() == nullptr) refresh();
    });
    connect(&builds_, &LiveBuild::finished, this, &ComparePanel::refresh);
    connect(&comparison_, &LiveComparison::stateChanged, this, &ComparePanel::showState);
    refresh();
}

void ComparePanel::addControls(QMenu* baselines, const QList<QAction*>& actions) {
    auto* chooser = new QToolButton;
    chooser->setText(tr("Baseline \u25BE"));
    chooser->setMenu(baselines);
    chooser->setPopupMode(QToolButton::InstantPopup);
    header()->addWidget(chooser);
    for (QAction* action : actions) {
        QToolButton* button = iconButton("copy", action->iconText());
        button->setDefaultAction(action);
        header()->addWidget(button);
    }
}

void ComparePanel::showPage(Page page) {
    tabs_->setCurrentIndex(static_cast<int>(page));
}

/// Shows a line of the baseline on the Source page, which has the baseline's own text. If that page lacks the line, it
/// is shown in the editor instead.
void ComparePanel::showBaselineLine(const Place& place) {
    const KernelPair* pair = comparison_.pair();
    if (pair == nullptr) return;
    const Side side = other_than(comparison_.liveSide());
    showPage(Page::source);
    if (diff_->showSourceLine(side, place)) {
        diff_->setFocus();
    } else {
        showPage(Page::summary);
        navigator_.show(pair->of(side).build, place, Navigator::Intent::edit);
    }
}

void ComparePanel::goToChange(DiffViewer::Direction direction) {
    show();
    raise();
    if (pages_->currentWidget() != diff_) showPage(Page::sass);
    diff_->viewer().goToChange(direction);
}

void ComparePanel::setFolds(const FoldOptions& folds) {
    folds_ = folds;
    diff_->viewer().setFolds(folds);
}

void ComparePanel::focusBaselineFlags() {
    sides_->focusFlags();
}

QString ComparePanel::markdown() const {
    if (!comparison_.comparison()) return {};
    // The report is made from a copy, in which the chosen pair gets the times and profiles that the summary shows.
    Comparison whole = *comparison_.comparison();
    KernelPair* chosen = nullptr;
    if (const KernelPair* pair = comparison_.pair()) {
        const auto index = static_cast<std::size_t>(pair - comparison_.comparison()->pairs.data());
        chosen = &whole.pairs.at(index);
        if (const KernelPair* measured = summary_->shownPair()) *chosen = *measured;
    }
    return toQt(
        comparison_markdown(whole, folds_, PageLength::brief, pages_->currentWidget() == pairs_ ? nullptr : chosen));
}

void ComparePanel::refresh() {
    tabs_->setVisible(baseline_.isSet());
    showState();
    if (!baseline_.isSet()) {
        showEmpty(
            tr("No baseline"),
            tr("Pin this build, then edit the source or the flags. This panel will show what changed, and why. Use the "
               "Baseline menu to compare with a second config, another kernel, another file or a git revision."),
            {tr("Pin as baseline"), [this] { baseline_.pin(); }});
        return;
    }
    if (showWhyNoFunction()) return;
    const auto page = static_cast<Page>(tabs_->currentIndex());
    QWidget* shown = diff_;
    if (page == Page::summary) {
        shown = summary_;
    } else if (page == Page::kernels) {
        shown = pairs_;
    } else {
        diff_->setView(viewOf(page));
    }

    if (const QString needed = whyAnInstanceIsNeeded(); !needed.isEmpty()) {
        reason_->setText(needed);
        shown = reason_;
    } else if (!comparison_.comparison()) {
        reason_->setText(whyNoComparison());
        shown = reason_;
    } else if (comparison_.pair() == nullptr && page != Page::kernels) {
        reason_->setText(
            tr("%1 is not a kernel that both sides have. See this panel's Kernels tab for those that can be compared.")
                .arg(toQt(kernel_.function()->short_name)));
        shown = reason_;
    }
    pages_->setCurrentWidget(shown);
    pages_->parentWidget()->setFocusProxy(shown);
    showContent();
}

QString ComparePanel::whyNoComparison() const {
    if (!comparison_.error()) return tr("Comparing\u2026");
    QString reason = sentence(comparison_.error()->message);
    if (!baseline_.error()) return reason;
    const bool isRevision = std::holds_alternative<GitRevision>(baseline_.choice());
    if (isRevision && baseline_.error()->kind != ErrorKind::compile_error)
        return tr("This revision cannot be used as the baseline.\n") + reason;
    return tr("The baseline did not build.\n") + reason;
}

/// The text is empty unless the baseline is a file that has templates and no kernel.
QString ComparePanel::whyAnInstanceIsNeeded() const {
    const auto inspection = baseline_.inspection();
    if (!std::holds_alternative<AnotherFile>(baseline_.choice()) || !inspection) return {};
    const Build& build = *inspection->build;
    if (!build.kernels.empty() || build.templates.empty()) return {};
    return tr("%1 has only templates, which produce no code until they are instantiated.\nEnter an instance of %2 "
              "above.")
        .arg(pathText(build.snapshot.path.filename()), toQt(build.templates.front().text()));
}

void ComparePanel::showState() {
    const KernelPair* pair = comparison_.pair();
    const bool showsSummary = static_cast<Page>(tabs_->currentIndex()) == Page::summary;
    QString state;
    if (comparison_.isComparing() && comparison_.comparison()) {
        state = tr("updating\u2026");
    } else if (pair != nullptr && !showsSummary) {
        state = tr("Verdict: %1").arg(toQt(title_of(pair->code.kind)).toLower());
    }
    sides_->showState(state);
}

}  // namespace warpbench::gui
