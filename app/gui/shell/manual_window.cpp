#include "shell/manual_window.hpp"

#include "shell/manual_results.hpp"
#include "widgets/icons.hpp"
#include "widgets/labels.hpp"
#include "widgets/list_search_field.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QListWidget>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextDocument>
#include <QTextTable>
#include <QUrl>

namespace warpbench::gui {
namespace {

void restyleBlocks(QTextDocument& document) {
    QTextCharFormat code;
    code.setFontFamilies({Appearance::fixedFont().family()});
    code.setFontPointSize(document.defaultFont().pointSizeF() * 0.88);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeFence);
        if (format.headingLevel() > 1) format.setTopMargin(22);
        if (isCode) format.setBackground(QGuiApplication::palette().window());
        cursor.setBlockFormat(format);
        for (const auto& [start, length, run] : block.textFormats()) {
            if (!isCode && !run.fontFixedPitch()) continue;
            cursor.setPosition(block.position() + start);
            cursor.setPosition(block.position() + start + length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(code);
        }
    }
}

void restyleTables(QTextDocument& document) {
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr) continue;
        QTextTableFormat format = table->format();
        format.setBorderCollapse(true);
        format.setBorderBrush(QGuiApplication::palette().placeholderText());
        format.setCellPadding(5);
        table->setFormat(format);
    }
}

}  // namespace

ManualWindow::ManualWindow(QWidget& parent)
    : QDialog(&parent),
      browser_(new QTextBrowser),
      pages_(new QListWidget),
      results_(new ManualResults),
      searchField_(new ListSearchField(*results_)),
      resultCount_(new ElidedLabel(Tone::muted)) {
    setWindowTitle(tr("Warpbench manual"));
    setAttribute(Qt::WA_DeleteOnClose);
    browser_->setAccessibleName(tr("Page"));
    browser_->setOpenLinks(false);
    auto* columns = new QHBoxLayout(this);
    columns->addWidget(makeSideColumn());
    columns->addWidget(browser_, 1);
    resize(QSize(1140, 800).boundedTo(parent.size() * 0.92));

    connect(browser_, &QTextBrowser::anchorClicked, this, &ManualWindow::load);
    connect(pages_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { load(item->data(Qt::UserRole).toString()); });
    connect(searchField_, &QLineEdit::textChanged, this, &ManualWindow::search);
    connect(searchField_, &QLineEdit::returnPressed, this, [this] { stepThroughResults(1); });
    connect(results_, &QListWidget::currentRowChanged, this, &ManualWindow::showResult);
    // The reader may have scrolled away from the current result, and click it to get back.
    connect(results_, &QListWidget::clicked, this, [this](const QModelIndex& index) { showResult(index.row()); });
    new QShortcut(QKeySequence("Ctrl+F"), this, this, &ManualWindow::focusSearch);
    new QShortcut(QKeySequence("F3"), this, this, [this] { stepThroughResults(1); });
    new QShortcut(QKeySequence("Shift+F3"), this, this, [this] { stepThroughResults(-1); });
}

/// The results stand in place of the pages while there is something in the search box.
QWidget* ManualWindow::makeSideColumn() {
    searchField_->setAccessibleName(tr("Search the manual"));
    searchField_->setPlaceholderText(tr("Search all pages (Ctrl+F)"));
    searchField_->addAction(icon("search"), QLineEdit::LeadingPosition)->setText(tr("Search"));
    pages_->setAccessibleName(tr("Pages"));
    for (const ManualPage& page : manualPages()) {
        auto* item = new QListWidgetItem(page.title, pages_);
        item->setData(Qt::UserRole, page.file);
    }

    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().averageCharWidth() * 40);
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(searchField_);
    column->addWidget(pages_, 1);
    column->addWidget(resultCount_);
    column->addWidget(results_, 1);
    resultCount_->hide();
    results_->hide();
    return side;
}

ManualWindow& ManualWindow::presented(QWidget& parent) {
    auto* window = parent.findChild<ManualWindow*>();
    if (window == nullptr) window = new ManualWindow(parent);
    window->show();
    window->raise();
    window->activateWindow();
    return *window;
}

void ManualWindow::showPage(QWidget& parent, const QString& page) {
    ManualWindow& window = presented(parent);
    window.searchField_->clear();
    window.browser_->setFocus();
    window.load(page);
}

void ManualWindow::showSearch(QWidget& parent) {
    ManualWindow& window = presented(parent);
    if (window.shownFile_.isEmpty()) window.loadFile("tour.md");
    window.focusSearch();
}

void ManualWindow::keyPressEvent(QKeyEvent* event) {
    // Esc ends a search before it closes the window.
    if (event->matches(QKeySequence::Cancel) && !searchField_->text().isEmpty()) {
        searchField_->clear();
        browser_->setFocus();
    } else {
        QDialog::keyPressEvent(event);
    }
}

void ManualWindow::focusSearch() {
    searchField_->setFocus();
    searchField_->selectAll();
}

void ManualWindow::search(const QString& typed) {
    // A search needs two letters, because a single letter is in nearly every passage.
    const bool isSearching = typed.trimmed().size() > 1;
    const QString sought = isSearching ? typed : QString();
    if (!search_) search_.emplace();
    results_->setMatches(search_->find(sought), withAnyWord(sought));
    const int count = results_->count();
    resultCount_->setText(count == 0 ? tr("No passage has all these words.") : tr("Passages found: %1").arg(count));
    pages_->setVisible(!isSearching);
    resultCount_->setVisible(isSearching);
    results_->setVisible(isSearching);

    if (count > 0) {
        results_->setCurrentRow(0);
        return;
    }
    QTextCursor cursor = browser_->textCursor();
    cursor.clearSelection();
    const int scrolled = browser_->verticalScrollBar()->value();
    browser_->setTextCursor(cursor);
    browser_->verticalScrollBar()->setValue(scrolled);
    browser_->setExtraSelections({});
}

void ManualWindow::stepThroughResults(int step) {
    const int count = results_->count();
    if (count > 0) results_->setCurrentRow((results_->currentRow() + step + count) % count);
}

void ManualWindow::showResult(int row) {
    if (row < 0) return;
    const ManualMatch& match = results_->matchAt(row);
    if (match.file != shownFile_) loadFile(match.file);
    lightWords();

    QTextCursor cursor(browser_->document());
    cursor.setPosition(match.position);
    cursor.setPosition(match.position + match.length, QTextCursor::KeepAnchor);
    browser_->setTextCursor(cursor);
    // The match is scrolled to a third of the way down, so that the start of its passage is in sight above it.
    QScrollBar* bar = browser_->verticalScrollBar();
    bar->setValue(bar->value() + browser_->cursorRect().top() - (browser_->viewport()->height() / 3));
}

void ManualWindow::lightWords() {
    QList<QTextEdit::ExtraSelection> lit;
    // Unlike the plain text, the raw text has one character for each position in the document.
    for (const auto& word : results_->words().globalMatch(browser_->document()->toRawText())) {
        QTextEdit::ExtraSelection selection{QTextCursor(browser_->document()), {}};
        selection.cursor.setPosition(static_cast<int>(word.capturedStart()));
        selection.cursor.setPosition(static_cast<int>(word.capturedEnd()), QTextCursor::KeepAnchor);
        selection.format.setBackground(theme().match);
        lit.append(selection);
    }
    browser_->setExtraSelections(lit);
}

void ManualWindow::loadFile(const QString& file) {
    shownFile_ = file;
    browser_->setExtraSelections({});
    // The page is styled before the browser gets it, which would lay it out again after each change.
    auto* document = new QTextDocument(this);
    document->setDefaultFont(browser_->font());
    document->setUndoRedoEnabled(false);
    document->setMarkdown(manualMarkdown(file));
    // Qt's own look for Markdown is cramped, and has no theme.
    document->setDocumentMargin(18);
    restyleBlocks(*document);
    restyleTables(*document);
    browser_->setDocument(document);
    delete shownPage_;
    shownPage_ = document;

    const QSignalBlocker quiet(pages_);
    for (int row = 0; row < pages_->count(); ++row) {
        if (pages_->item(row)->data(Qt::UserRole) == file) pages_->setCurrentRow(row);
    }
}

void ManualWindow::load(const QUrl& link) {
    if (!link.path().isEmpty()) loadFile(link.path());
    for (QTextBlock block = browser_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || block.text().toLower().replace(' ', '-') != link.fragment())
            continue;
        // Scrolling up from the end brings the heading to the top.
        browser_->moveCursor(QTextCursor::End);
        browser_->setTextCursor(QTextCursor(block));
    }
}

}  // namespace warpbench::gui
