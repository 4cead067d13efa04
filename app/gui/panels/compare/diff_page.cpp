#include "panels/compare/diff_page.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "inspect/constant_names.hpp"
#include "live/live_comparison.hpp"
#include "report/comparison/diff_text.hpp"
#include "support/text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// Returns the line of A's source that matches a line of B's, or 0 if there is none.
int partnerInA(const KernelPair& pair, int lineOfB) {
    const auto found =
        std::ranges::find_if(*pair.a_to_b, [lineOfB](const auto& partners) { return partners.second == lineOfB; });
    return found == pair.a_to_b->end() ? 0 : found->first;
}

using AlignedPtx = Result<std::shared_ptr<const ListingDiff>>;

/// Returns the source line that one half of a row came from, or 0 if it has none.
int sourceLineOfCell(const std::vector<DiffLine>& lines, const std::optional<DiffCell>& cell) {
    return cell ? lines[cell->line].source_line : 0;
}

QString quotedSourceLine(const ComparedKernel& kernel, int number) {
    const auto lines = split_lines(kernel.text());
    if (number < 1 || std::cmp_greater(number, lines.size())) return {};
    return DiffPage::tr("line %1:  %2").arg(number).arg(toQt(trim(lines[static_cast<std::size_t>(number) - 1])));
}

std::shared_ptr<const ConstantNames> constantNamesOf(const ComparedKernel& side) {
    return std::make_shared<const ConstantNames>(side.build, side.kernel.name, side.kernel.module,
                                                 ListingLanguage::sass);
}

}  // namespace

DiffPage::DiffPage(const SourceFile& source, Navigator& navigator, const LiveComparison& comparison)
    : source_(source), navigator_(navigator), comparison_(comparison) {
    viewer_->setAccessibleName(tr("Side by side"));
    auto* footer = new QFrame;
    footer->setObjectName("panelFooter");
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(8, 3, 8, 3);
    row->setSpacing(24);
    for (ElidedLabel* label : footers_) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(label, 1);
    }
    footers_[0]->setObjectName("sourceOfA");
    footers_[1]->setObjectName("sourceOfB");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(viewer_);
    column->addWidget(footer);
    setFocusProxy(viewer_);

    connect(&comparison_, &LiveComparison::changed, this, &DiffPage::refresh);
    connect(&source_, &SourceFile::snapshotChanged, this, &DiffPage::lightLinkedRows);
    connect(&source_, &SourceFile::activeChanged, this, &DiffPage::lightLinkedRows);
    connect(&navigator_, &Navigator::linkedLineChanged, this, [this] {
        lightLinkedRows();
        if (editorLineOfRow() != navigator_.linkedLine()) viewer_->revealLitRows();
    });
    connect(viewer_, &DiffViewer::rowChosen, this, [this] {
        showSourceOfRow();
        if (const int line = editorLineOfRow()) navigator_.linkLine(line);
    });
    connect(viewer_, &DiffViewer::rowActivated, this, [this] {
        if (const int line = builtLineOfRow())
            navigator_.show(liveKernel().build, {fileInView(), line}, Navigator::Intent::edit);
    });
}

void DiffPage::setView(DiffView view) {
    view_ = view;
    refresh();
}

void DiffPage::refresh() {
    const KernelPair* pair = comparison_.pair();
    if (pair == nullptr || view_ != DiffView::ptx) {
        ptxLane_.cancel();
        ptxOf_ = nullptr;
        showDiff(pair != nullptr ? pair->diff(view_) : nullptr);
    } else if (ptxOf_ != pair->b) {
        alignPtx(*pair);
    }
}

void DiffPage::alignPtx(const KernelPair& pair) {
    ptxOf_ = pair.b;
    if (viewer_->diff() && viewer_->diff()->view != view_) showDiff(nullptr);
    // The job captures the comparison only to keep the pair and its builds alive.
    const auto work = [aligned = &pair, comparison = comparison_.comparison()](const std::stop_token& /*stop*/) {
        return AlignedPtx(aligned->diff(DiffView::ptx));
    };
    ptxLane_.submit(work, [this](const AlignedPtx& diff) {
        showDiff(diff.value_or(nullptr));
        if (!diff) footers_[0]->setText(sentence(diff.error().message));
    });
}

void DiffPage::showDiff(std::shared_ptr<const ListingDiff> diff) {
    if (!diff || diff->view != DiffView::sass) {
        viewer_->setNames(nullptr, nullptr);
    } else if (diff != viewer_->diff()) {
        viewer_->setNames(constantNamesOf(*comparison_.pair()->a), constantNamesOf(*comparison_.pair()->b));
    }
    viewer_->setDiff(std::move(diff));
    lightLinkedRows();
    showSourceOfRow();
}

void DiffPage::showInstruction(Side side, std::uint32_t address) {
    const auto& diff = viewer_->diff();
    if (!diff) return;
    const auto& lines = side == Side::a ? diff->a : diff->b;
    const auto found = std::ranges::find_if(diff->rows, [&](const DiffRow& row) {
        const auto& cell = side == Side::a ? row.a : row.b;
        if (!cell) return false;
        const DiffLine& line = lines[cell->line];
        return !line.in_callee && line.address == address;
    });
    if (found != diff->rows.end()) viewer_->goToRow(static_cast<std::size_t>(found - diff->rows.begin()));
}

bool DiffPage::showSourceLine(Side side, const Place& place) {
    const KernelPair* pair = comparison_.pair();
    const auto& diff = viewer_->diff();
    if (pair == nullptr || !diff || diff->view != DiffView::source) return false;
    // The diff shows each kernel's own file, unless only another file was edited.
    const bool showsAnotherFile = pair->source_file != pair->b->file;
    const fs::path& shown = showsAnotherFile ? pair->source_file : pair->of(side).file;
    if (place.file != shown.native()) return false;
    const auto found = std::ranges::find(diff->rows, place.line, [&](const DiffRow& row) {
        return side == Side::a ? sourceLineOfCell(diff->a, row.a) : sourceLineOfCell(diff->b, row.b);
    });
    if (found == diff->rows.end()) return false;
    viewer_->goToRow(static_cast<std::size_t>(found - diff->rows.begin()));
    return true;
}

const ComparedKernel& DiffPage::liveKernel() const {
    return comparison_.pair()->of(comparison_.liveSide());
}

const fs::path& DiffPage::fileInView() const {
    const KernelPair& pair = *comparison_.pair();
    const bool showsAnotherFile = view_ == DiffView::source && pair.source_file != pair.b->file;
    return showsAnotherFile ? pair.source_file : liveKernel().file;
}

void DiffPage::lightLinkedRows() {
    const KernelPair* pair = comparison_.pair();
    if (pair == nullptr) return;
    int line = 0;
    if (source_.active().path == fileInView())
        line = navigator_.toEditor(liveKernel().build).backward(navigator_.linkedLine());

    bool isOfA = comparison_.liveSide() == Side::a;
    if (fileInView() != liveKernel().file) {
        viewer_->setLitLines(isOfA ? line : 0, isOfA ? 0 : line);
        return;
    }
    // Two kernels of one build are both in the editor, so the line may belong to either.
    if (&pair->a->build == &pair->b->build)
        isOfA = std::ranges::count(pair->source_diff->a, line, &DiffLine::source_line) > 0;
    if (isOfA) {
        viewer_->setLitLines(line, pair->sides().in_b(line));
    } else {
        viewer_->setLitLines(partnerInA(*pair, line), line);
    }
}

int DiffPage::editorLineOfRow() const {
    const int line = builtLineOfRow();
    if (line == 0 || source_.active().path != fileInView()) return 0;
    return navigator_.toEditor(liveKernel().build).forward(line);
}

int DiffPage::builtLineOfRow() const {
    const KernelPair* pair = comparison_.pair();
    const DiffRow* row = viewer_->currentRow();
    if (pair == nullptr || row == nullptr) return 0;
    const int a = sourceLineOfCell(viewer_->diff()->a, row->a);
    const int b = sourceLineOfCell(viewer_->diff()->b, row->b);
    // A row that has a line only on the baseline's side leads to the matching line of the live side.
    if (comparison_.liveSide() == Side::a) return a == 0 && b != 0 ? partnerInA(*pair, b) : a;
    return b != 0 ? b : pair->sides().in_b(a);
}

void DiffPage::showSourceOfRow() {
    const KernelPair* pair = comparison_.pair();
    const DiffRow* row = viewer_->currentRow();
    const auto& diff = viewer_->diff();
    if (pair == nullptr || row == nullptr || view_ == DiffView::source) {
        footers_[0]->setText(tallyText());
        footers_[1]->hide();
        return;
    }
    footers_[0]->setText(quotedSourceLine(*pair->a, sourceLineOfCell(diff->a, row->a)));
    footers_[1]->setText(quotedSourceLine(*pair->b, sourceLineOfCell(diff->b, row->b)));
    footers_[1]->show();
}

QString DiffPage::tallyText() const {
    const bool hasPair = comparison_.pair() != nullptr;
    if (!viewer_->diff()) return hasPair && view_ == DiffView::sass ? tr("SASS needs nvdisasm") : QString();
    QString tally = toQt(tally_text(*viewer_->diff()));
    if (hasPair && view_ == DiffView::source) return pathText(fileInView().filename()) + ": " + tally;
    return tally;
}

}  // namespace warpbench::gui
