#include "editor/editor_pane.hpp"

#include "editor/compiled_page.hpp"
#include "widgets/strings.hpp"

#include <QHelpEvent>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QToolTip>
#include <QVBoxLayout>

namespace warpbench::gui {

using Sci = QsciScintillaBase;

EditorPane::EditorPane(Document& document)
    : document_(document),
      editor_(new CodeEditor),
      search_(*editor_),
      findBar_(new FindBar(search_, editor_)),
      margin_(new CostMargin(document, *editor_)),
      marginTitles_(margin_->makeTitles()),
      tabs_(new EditorTabs(document)),
      stack_(new QStackedWidget) {
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins(0, 0, 0, 0);
    whole->setSpacing(0);
    whole->addWidget(tabs_);
    whole->addWidget(stack_, 1);
    stack_->addWidget(new QWidget);
    stack_->addWidget(new CompiledPage(document));
    auto* column = new QVBoxLayout(stack_->widget(0));
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(findBar_);
    column->addWidget(marginTitles_);
    auto* row = new QHBoxLayout;
    row->addWidget(margin_);
    row->addWidget(editor_);
    column->addLayout(row);
    setFocusProxy(editor_);
    editor_->viewport()->installEventFilter(this);

    connect(editor_, &QsciScintilla::textChanged, this, &EditorPane::handOverText);

    SourceFile* source = &document.source;
    connect(source, &SourceFile::opened, this, [this] {
        pages_.clear();
        shownPath_.clear();
        showActiveTab();
    });
    connect(source, &SourceFile::activeChanged, this, &EditorPane::showActiveTab);
    connect(
        editor_, &CodeEditor::lineClicked, this,
        [this](int line) {
            if (!document_.includedAt(line).empty()) follow(line);
        },
        Qt::QueuedConnection);
    connect(source, &SourceFile::reloaded, this, [this] { takeText(&CodeEditor::replaceContents); });
    connect(source, &SourceFile::stateChanged, this, [this, source] {
        editor_->setPtx(source->activeTab() == 0 && source->snapshot().is_ptx());
        shownPath_ = source->active().path;
        std::erase_if(pages_, [source](const auto& page) { return !source->tabOf(page.first); });
    });
    // Queued, because Scintilla ignores what is asked of it while it reports a change.
    connect(source, &SourceFile::snapshotChanged, findBar_, &FindBar::recount, Qt::QueuedConnection);
    connect(&document.builds, &LiveBuild::finished, this, &EditorPane::showDiagnostics);

    connect(editor_, &QsciScintilla::cursorPositionChanged, this,
            [this] { document_.linkLine(editor_->currentLine()); });
    connect(&document, &Document::linkedLineChanged, this, [this] {
        if (editor_->currentLine() != document_.linkedLine()) editor_->goTo(document_.linkedLine());
    });
    connect(&document, &Document::editRequested, this, [this](int line, int column) {
        editor_->goTo(line, column);
        editor_->setFocus();
    });

    connect(findBar_, &FindBar::replaceRequested, this,
            [this](const QString& with) { findBar_->showResult(search_.replace(findBar_->query(), with)); });
    connect(findBar_, &FindBar::replaceAllRequested, this, [this](const QString& with) {
        // Once at the end, or every replacement would copy the whole text.
        holdText_ = true;
        findBar_->showResult(search_.replaceAll(findBar_->query(), with));
        holdText_ = false;
        handOverText();
    });
}

void EditorPane::showCostMargin(bool shown) {
    margin_->setVisible(shown);
    marginTitles_->setVisible(shown);
}

void EditorPane::handOverText() {
    if (!holdText_) document_.source.setText(std::string(editor_->contents()));
}

void EditorPane::takeText(void (CodeEditor::*how)(std::string_view)) {
    const QScopedValueRollback guard(holdText_, true);
    const TextFile& file = document_.source.active();
    editor_->setReadOnly(false);
    (editor_->*how)(file.content.text);
    editor_->setReadOnly(file.isReadOnly);
}

void EditorPane::showActiveTab() {
    const SourceFile& source = document_.source;
    if (!shownPath_.empty()) pages_[shownPath_] = editor_->page();
    shownPath_ = source.active().path;
    const auto known = pages_.extract(shownPath_);
    {
        const QScopedValueRollback guard(holdText_, true);
        editor_->showPage(known ? known.mapped() : CodeEditor::Page{});
    }
    takeText(known ? &CodeEditor::replaceContents : &CodeEditor::load);
    stack_->setCurrentIndex(source.snapshot().is_compiled && source.activeTab() == 0 ? 1 : 0);
    setFocusProxy(stack_->currentIndex() == 0 ? editor_ : stack_->currentWidget());
    document_.linkLine(editor_->currentLine());
    showDiagnostics();
    findBar_->recount();
}

void EditorPane::follow(int line) {
    const fs::path header = document_.includedAt(line);
    if (header.empty()) {
        document_.showChosenFunction();
    } else if (document_.openHeader(header)) {
        editor_->setFocus();
    }
}

int EditorPane::lineOf(const Diagnostic& diagnostic) const {
    return document_.builtLine({diagnostic.file, diagnostic.line, diagnostic.source_line});
}

void EditorPane::showDiagnostics() {
    const auto& build = document_.builds.latest();
    // Lines of an older text would land in the wrong places. The marks already there move with the edits.
    const std::string* built = build ? build->text_of(shownPath_) : nullptr;
    if (built != nullptr && *built != editor_->contents()) return;
    for (const auto squiggle : {CodeEditor::errorSquiggle, CodeEditor::warningSquiggle}) {
        editor_->send(Sci::SCI_SETINDICATORCURRENT, squiggle);
        editor_->send(Sci::SCI_INDICATORCLEARRANGE, 0, editor_->length());
    }
    editor_->markerDeleteAll(CodeEditor::errorMark);
    editor_->markerDeleteAll(CodeEditor::warningMark);
    for (const auto& diagnostic : document_.builds.diagnostics()) {
        if (lineOf(diagnostic) > 0 && diagnostic.severity != Severity::note) underline(diagnostic);
    }
}

void EditorPane::underline(const Diagnostic& diagnostic) {
    const int line = std::min(lineOf(diagnostic), editor_->lines()) - 1;
    long start = editor_->send(Sci::SCI_GETLINEINDENTPOSITION, line);
    long end = editor_->send(Sci::SCI_GETLINEENDPOSITION, line);
    const long pointed = editor_->send(Sci::SCI_POSITIONFROMLINE, line) + diagnostic.column - 1;
    if (diagnostic.column > 0 && diagnostic.file == shownPath_ && pointed < end) {
        start = pointed;
        end = std::max(editor_->send(Sci::SCI_WORDENDPOSITION, start, 1), editor_->send(Sci::SCI_POSITIONAFTER, start));
    }
    const bool error = diagnostic.severity == Severity::error;
    editor_->send(Sci::SCI_SETINDICATORCURRENT, error ? CodeEditor::errorSquiggle : CodeEditor::warningSquiggle);
    editor_->send(Sci::SCI_INDICATORFILLRANGE, start, end - start);
    if (error) editor_->markerDelete(line, CodeEditor::warningMark);
    if (editor_->markersAtLine(line) == 0)
        editor_->markerAdd(line, error ? CodeEditor::errorMark : CodeEditor::warningMark);
}

QString EditorPane::messagesAt(int line) const {
    QStringList messages;
    for (const auto& diagnostic : document_.builds.diagnostics()) {
        if (lineOf(diagnostic) == line)
            messages << toQt(fmt::format("{}: {}", to_string(diagnostic.severity), diagnostic.message));
    }
    if (const fs::path header = document_.includedAt(line); !header.empty())
        messages << tr("Ctrl+click or F12 opens %1").arg(pathText(header));
    return messages.join('\n');
}

bool EditorPane::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::eventFilter(watched, event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const long position = editor_->send(Sci::SCI_POSITIONFROMPOINT, help->x(), help->y());
    const int line = static_cast<int>(editor_->send(Sci::SCI_LINEFROMPOSITION, position)) + 1;
    QToolTip::showText(help->globalPos(), plainTooltip(messagesAt(line)), editor_);
    return true;
}

}  // namespace warpbench::gui
