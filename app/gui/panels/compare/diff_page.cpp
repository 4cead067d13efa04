#include "compare/diff_page.hpp"

#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <algorithm>

namespace warpbench::gui {
namespace {

int partnerInA(const KernelPair& pair, int lineOfB) {
    const auto found =
        std::ranges::find_if(*pair.a_to_b, [lineOfB](const auto& partners) { return partners.second == lineOfB; });
    return found == pair.a_to_b->end() ? 0 : found->first;
}

}  // namespace

DiffPage::DiffPage(Document& document) : document_(document) {
    viewer_->setAccessibleName(tr("Side by side"));
    auto* footer = new QFrame;
    footer->setObjectName("panelFooter");
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(8, 3, 8, 3);
    row->setSpacing(24);
    for (ElidedLabel* source : sources_) {
        source->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(source, 1);
    }
    sources_[0]->setObjectName("sourceOfA");
    sources_[1]->setObjectName("sourceOfB");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(viewer_);
    column->addWidget(footer);
    setFocusProxy(viewer_);

    connect(&document.comparison, &LiveComparison::changed, this, &DiffPage::refresh);
    connect(&document.source, &SourceFile::snapshotChanged, this, &DiffPage::lightLinkedRows);
    connect(&document.source, &SourceFile::activeChanged, this, &DiffPage::lightLinkedRows);
    connect(&document, &Document::linkedLineChanged, this, [this] {
        lightLinkedRows();
        if (editorLineOfRow() != document_.linkedLine()) viewer_->revealLitRows();
    });
    connect(viewer_, &DiffViewer::rowChosen, this, [this] {
        showSourceOfRow();
        if (const int line = editorLineOfRow()) document_.linkLine(line);
    });
    connect(viewer_, &DiffViewer::rowActivated, this, [this] {
        if (const int line = builtLineOfRow())
            document_.show(liveSide().build, {fileInView(), line}, Document::Intent::edit);
    });
}

void DiffPage::setView(DiffView view) {
    view_ = view;
    refresh();
}

void DiffPage::refresh() {
    const KernelPair* pair = document_.comparison.pair();
    if (pair == nullptr || view_ != DiffView::ptx) {
        ptxLane_.cancel();
        ptxOf_ = nullptr;
        showDiff(pair != nullptr ? pair->diff(view_) : nullptr);
    } else if (std::exchange(ptxOf_, pair->b) != pair->b) {
        if (viewer_->diff() && viewer_->diff()->view != view_) showDiff(nullptr);
        // The comparison keeps the builds alive that the pair points into.
        ptxLane_.submit([pair, comparison = document_.comparison.comparison()](
                            const std::stop_token& /*stop*/) { return pair->diff(DiffView::ptx); },
                        [this](std::shared_ptr<const ListingDiff> diff) { showDiff(std::move(diff)); });
    }
}

void DiffPage::showDiff(std::shared_ptr<const ListingDiff> diff) {
    viewer_->setDiff(std::move(diff));
    lightLinkedRows();
    showSourceOfRow();
}

void DiffPage::showInstruction(bool ofA, std::uint32_t address) {
    const auto& diff = viewer_->diff();
    if (!diff) return;
    const auto found = std::ranges::find_if(diff->rows, [&](const DiffRow& row) {
        const auto& cell = ofA ? row.a : row.b;
        const DiffLine* line = cell ? &(ofA ? diff->a : diff->b)[cell->line] : nullptr;
        return line != nullptr && !line->in_callee && line->address == address;
    });
    if (found != diff->rows.end()) viewer_->goToRow(static_cast<std::size_t>(found - diff->rows.begin()));
}

const Side& DiffPage::liveSide() const {
    const KernelPair& pair = *document_.comparison.pair();
    return *(document_.comparison.liveIsA() ? pair.a : pair.b);
}

const fs::path& DiffPage::fileInView() const {
    const KernelPair& pair = *document_.comparison.pair();
    return view_ == DiffView::source && pair.source_file != pair.b->file ? pair.source_file : liveSide().file;
}

void DiffPage::lightLinkedRows() {
    const KernelPair* pair = document_.comparison.pair();
    if (pair == nullptr) return;
    const int line = document_.source.active().path == fileInView()
                         ? document_.toEditor(liveSide().build).backward(document_.linkedLine())
                         : 0;
    if (fileInView() != liveSide().file) {
        viewer_->setLitLines(document_.comparison.liveIsA() ? line : 0, document_.comparison.liveIsA() ? 0 : line);
        return;
    }
    // Two kernels of one build are both in the editor.
    const bool bothLive = &pair->a->build == &pair->b->build;
    const bool inA = bothLive ? std::ranges::count(pair->source_diff->a, line, &DiffLine::source_line) > 0
                              : document_.comparison.liveIsA();
    viewer_->setLitLines(inA ? line : partnerInA(*pair, line), inA ? pair->sides().in_b(line) : line);
}

int DiffPage::editorLineOfRow() const {
    const int line = builtLineOfRow();
    return line != 0 && document_.source.active().path == fileInView()
               ? document_.toEditor(liveSide().build).forward(line)
               : 0;
}

int DiffPage::builtLineOfRow() const {
    const KernelPair* pair = document_.comparison.pair();
    const DiffRow* row = viewer_->currentRow();
    if (pair == nullptr || row == nullptr) return 0;
    const int a = row->a ? viewer_->diff()->a[row->a->line].source_line : 0;
    const int b = row->b ? viewer_->diff()->b[row->b->line].source_line : 0;
    if (document_.comparison.liveIsA()) return a != 0 || b == 0 ? a : partnerInA(*pair, b);
    return b != 0 ? b : pair->sides().in_b(a);
}

void DiffPage::showSourceOfRow() {
    const KernelPair* pair = document_.comparison.pair();
    const DiffRow* row = viewer_->currentRow();
    const auto& diff = viewer_->diff();
    if (pair == nullptr || row == nullptr || view_ == DiffView::source) {
        const bool noSass = pair != nullptr && view_ == DiffView::sass;
        const QString file =
            pair != nullptr && view_ == DiffView::source ? pathText(fileInView().filename()) + ": " : QString();
        sources_[0]->setText(diff ? file + toQt(tally_text(*diff)) : (noSass ? tr("SASS needs nvdisasm") : QString()));
        sources_[1]->hide();
        return;
    }
    const auto sourceOf = [](const Side& side, const std::vector<DiffLine>& lines,
                             const std::optional<DiffCell>& cell) {
        const int number = cell ? lines[cell->line].source_line : 0;
        const auto text = split_lines(side.text());
        if (number < 1 || std::cmp_greater(number, text.size())) return QString();
        return tr("line %1:  %2").arg(number).arg(toQt(trim(text[static_cast<std::size_t>(number) - 1])));
    };
    sources_[0]->setText(sourceOf(*pair->a, diff->a, row->a));
    sources_[1]->setText(sourceOf(*pair->b, diff->b, row->b));
    sources_[1]->show();
}

}  // namespace warpbench::gui
