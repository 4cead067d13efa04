#include "compare/compare_panel.hpp"

#include "compare/pairs_page.hpp"
#include "compare/sides_bar.hpp"
#include "compare/summary_page.hpp"
#include "report/comparison_text.hpp"
#include "report/comparison_words.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace warpbench::gui {

ComparePanel::ComparePanel(Document& document)
    : BuildPanel(document, "compare", tr("Compare")),
      sides_(new SidesBar(document)),
      tabs_(new QTabBar),
      pages_(new QStackedWidget),
      summary_(new SummaryPage(document)),
      diff_(new DiffPage(document)),
      pairs_(new PairsPage(document)) {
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
    column->addWidget(sides_);
    column->addWidget(pages_, 1);
    setContent(content);
    state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    state_->setContentsMargins(0, 0, 8, 0);
    header()->setSpacing(4);
    header()->addWidget(tabs_);
    header()->addWidget(state_, 1);
    header()->addWidget(staleMark());

    connect(tabs_, &QTabBar::currentChanged, this, &ComparePanel::refresh);
    connect(pairs_, &QAbstractItemView::activated, this, [this] { showPage(Page::summary); });
    connect(summary_, &SummaryPage::instructionRequested, this, [this](bool ofA, std::uint32_t address) {
        showPage(Page::sass);
        diff_->showInstruction(ofA, address);
        diff_->setFocus();
    });
    connect(&document.comparison, &LiveComparison::changed, this, &ComparePanel::refresh);
    connect(&document.baseline, &LiveBaseline::choiceChanged, this, &ComparePanel::refresh);
    connect(&document.builds, &LiveBuild::finished, this, &ComparePanel::refresh);
    connect(&document.comparison, &LiveComparison::stateChanged, this, &ComparePanel::showState);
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
    const LiveComparison& live = document_.comparison;
    if (!live.comparison()) return {};
    Comparison whole = *live.comparison();
    KernelPair* chosen = live.pair() != nullptr
                             ? &whole.pairs.at(static_cast<std::size_t>(live.pair() - live.comparison()->pairs.data()))
                             : nullptr;
    if (chosen != nullptr) std::tie(chosen->profile_a, chosen->profile_b) = document_.profile.sides();
    return toQt(comparison_markdown(whole, folds_, pages_->currentWidget() == pairs_ ? nullptr : chosen));
}

void ComparePanel::refresh() {
    const LiveComparison& live = document_.comparison;
    tabs_->setVisible(document_.baseline.isSet());
    showState();
    if (!document_.baseline.isSet()) {
        showEmpty(tr("No baseline"),
                  tr("Pin this build, then edit or change the config to see what differs, and why. The Baseline menu "
                     "also has a second config, another kernel and another file."),
                  {tr("Pin as baseline"), [this] { document_.baseline.pin(); }});
        return;
    }
    if (showWhyNoFunction()) return;
    const auto page = static_cast<Page>(tabs_->currentIndex());
    QWidget* shown = page == Page::summary ? static_cast<QWidget*>(summary_) : diff_;
    if (page == Page::kernels) shown = pairs_;
    if (shown == diff_)
        diff_->setView(page == Page::source ? DiffView::source : (page == Page::ptx ? DiffView::ptx : DiffView::sass));
    if (!live.comparison()) {
        reason_->setText(live.error() ? (document_.baseline.error() ? tr("The baseline did not build.\n") : QString()) +
                                            sentence(live.error()->message)
                                      : tr("Comparing\u2026"));
        shown = reason_;
    } else if (live.pair() == nullptr && page != Page::kernels) {
        reason_->setText(tr("%1 is not a kernel of both sides. The Kernels page lists those that are.")
                             .arg(toQt(document_.builds.function()->short_name)));
        shown = reason_;
    }
    pages_->setCurrentWidget(shown);
    pages_->parentWidget()->setFocusProxy(shown);
    showContent();
}

void ComparePanel::showState() {
    const LiveComparison& live = document_.comparison;
    const KernelPair* pair = live.pair();
    state_->setText(live.isComparing() && live.comparison()
                        ? tr("updating\u2026")
                        : (pair != nullptr && tabs_->currentIndex() != 0
                               ? tr("Verdict: %1").arg(toQt(title_of(pair->code.kind)).toLower())
                               : QString()));
}

}  // namespace warpbench::gui
