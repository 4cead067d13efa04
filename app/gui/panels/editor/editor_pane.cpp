#include "panels/editor/editor_pane.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_clangd.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "panels/editor/code_commands.hpp"
#include "panels/editor/compiled_page.hpp"
#include "panels/editor/cursor_tip.hpp"
#include "panels/editor/references_list.hpp"
#include "parse/source/includes.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QHelpEvent>
#include <QMessageBox>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QToolTip>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

namespace warpbench::gui {

EditorPane::EditorPane(const Sources& sources)
    : source_(sources.source),
      navigator_(sources.navigator),
      requests_(sources.requests),
      clangd_(sources.clangd),
      builds_(sources.builds),
      kernel_(sources.kernel),
      inspections_(sources.inspections),
      editor_(new CodeEditor),
      search_(*editor_),
      findBar_(new FindBar(search_, editor_)),
      margin_(new CostMargin({.source = source_,
                              .navigator = navigator_,
                              .builds = builds_,
                              .kernel = kernel_,
                              .inspections = inspections_,
                              .pressure = sources.pressure,
                              .findings = sources.findings,
                              .profile = sources.profile,
                              .trace = sources.trace},
                             *editor_)),
      marginTitles_(margin_->makeTitles()),
      tabs_(new EditorTabs(source_, navigator_, builds_)),
      stack_(new QStackedWidget),
      completer_(new Completer(*editor_, source_, clangd_)) {
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins(0, 0, 0, 0);
    whole->setSpacing(0);
    whole->addWidget(tabs_);
    whole->addWidget(stack_, 1);
    stack_->addWidget(new QWidget);
    stack_->addWidget(new CompiledPage(source_, sources.config, builds_, inspections_));
    auto* column = new QVBoxLayout(stack_->widget(0));
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(findBar_);
    column->addWidget(marginTitles_);
    auto* row = new QHBoxLayout;
    row->addWidget(margin_);
    row->addWidget(editor_);
    column->addLayout(row, 1);
    auto* references = new ReferencesList(source_, navigator_, *editor_);
    column->addWidget(references);
    commands_ = new CodeCommands({.editor = *editor_,
                                  .tip = *new CursorTip(*editor_, source_, clangd_),
                                  .references = *references,
                                  .source = source_,
                                  .navigator = navigator_,
                                  .requests = requests_,
                                  .clangd = clangd_});
    setFocusProxy(editor_);
    editor_->viewport()->installEventFilter(this);

    connectSource();
    connectNavigator();
    connectFindBar();
}

void EditorPane::connectSource() {
    connect(editor_, &CodeEditor::edited, this, &EditorPane::handOverText);
    connect(&source_, &SourceFile::opened, this, &EditorPane::showActiveTab);
    connect(&source_, &SourceFile::activeChanged, this, &EditorPane::showActiveTab);
    connect(editor_, &CodeEditor::linkClicked, this, &EditorPane::follow, Qt::QueuedConnection);
    connect(tabs_, &EditorTabs::outlineRequested, this, &EditorPane::showOutline);
    connect(&clangd_, &LiveClangd::skippedLinesChanged, this, &EditorPane::showSkippedLines);
    connect(&source_, &SourceFile::reloaded, this, [this] { takeText(UndoHistory::keep); });
    connect(&source_, &SourceFile::stateChanged, this, [this] {
        editor_->setPtx(source_.isCompiledTabActive() && source_.snapshot().kind() == InputKind::ptx);
        shownPath_ = source_.active().path;
        std::erase_if(pages_, [this](const auto& page) { return !source_.tabOf(page.first); });
    });
    // This is queued, because Scintilla ignores what is asked of it while it reports a change.
    connect(&source_, &SourceFile::snapshotChanged, findBar_, &FindBar::recount, Qt::QueuedConnection);
    connect(&builds_, &LiveBuild::finished, this, &EditorPane::showDiagnostics);
}

void EditorPane::connectNavigator() {
    connect(editor_, &QsciScintilla::cursorPositionChanged, this, [this] {
        const TextPosition cursor = editor_->positionOf(editor_->caret());
        navigator_.setCursor(cursor.line, cursor.column + 1);
        if (editor_->caret() == knownCaret_) return;
        knownCaret_ = editor_->caret();
        emit cursorMoved();
    });
    for (const auto ended : {&CodeEditor::interrupted, &CodeEditor::edited})
        connect(editor_, ended, this, [this] { ++tooltips_; });
    connect(&navigator_, &Navigator::linkedLineChanged, this, [this] {
        if (editor_->currentLine() == navigator_.linkedLine()) return;
        editor_->goTo(navigator_.linkedLine());
        // A panel has moved the cursor, so `cursorMoved` is held back. It could switch away from the panel's kernel.
        knownCaret_ = editor_->caret();
    });
    connect(&navigator_, &Navigator::editRequested, this, [this](int line, int column) {
        editor_->goTo(line, column);
        editor_->setFocus();
    });
}

void EditorPane::connectFindBar() {
    connect(findBar_, &FindBar::replaceRequested, this, [this](const QString& with) {
        if (editor_->isReadOnly()) {
            findBar_->showReadOnly();
        } else {
            findBar_->showResult(search_.replace(findBar_->query(), with));
        }
    });
    connect(findBar_, &FindBar::replaceAllRequested, this, [this](const QString& with) {
        if (editor_->isReadOnly()) {
            findBar_->showReadOnly();
        } else {
            findBar_->showReplaced(search_.replaceAll(findBar_->query(), with));
        }
    });
}

void EditorPane::showCostMargin(bool shown) {
    margin_->setVisible(shown);
    marginTitles_->setVisible(shown);
}

void EditorPane::handOverText() {
    if (!holdText_) source_.setText(std::string(editor_->contents()));
}

void EditorPane::takeText(UndoHistory history) {
    const QScopedValueRollback guard(holdText_, true);
    const TextFile& file = source_.active();
    editor_->setReadOnly(false);
    if (history == UndoHistory::keep) {
        editor_->replaceContents(file.content.text);
    } else {
        editor_->load(file.content.text);
    }
    editor_->setReadOnly(file.isReadOnly);
}

void EditorPane::showActiveTab() {
    if (!shownPath_.empty()) pages_[shownPath_] = editor_->page();
    shownPath_ = source_.active().path;
    const auto known = pages_.extract(shownPath_);
    {
        const QScopedValueRollback guard(holdText_, true);
        editor_->showPage(known ? known.mapped() : CodeEditor::Page{});
    }
    takeText(known ? UndoHistory::keep : UndoHistory::clear);
    const bool showsCompiledFile = !source_.snapshot().traits().is_source && source_.isCompiledTabActive();
    stack_->setCurrentIndex(showsCompiledFile ? 1 : 0);
    setFocusProxy(showsCompiledFile ? stack_->currentWidget() : editor_);
    isPageNew_ = !known;
    knownCaret_ = editor_->caret();
    navigator_.setCursor(editor_->currentLine(), editor_->positionOf(knownCaret_).column + 1);
    showDiagnostics();
    findBar_->recount();
}

Navigator::Spot EditorPane::cursorIn(const fs::path& file) const {
    if (file == shownPath_) {
        const TextPosition cursor = editor_->positionOf(editor_->caret());
        return {file, cursor.line, cursor.column + 1};
    }
    const auto page = pages_.find(file);
    const auto tab = source_.tabOf(file);
    if (page == pages_.end() || !tab) return {file};
    const TextPosition cursor =
        LineStarts(source_.tabs()[*tab].content.text).position_of(static_cast<std::size_t>(page->second.caret));
    return {file, cursor.line, cursor.column + 1};
}

void EditorPane::restoreCursor(const Navigator::Spot& spot) {
    if (spot.file != shownPath_ || !isPageNew_) return;
    editor_->goTo(spot.line, spot.column);
    knownCaret_ = editor_->caret();
    navigator_.setCursor(editor_->currentLine(), spot.column);
}

void EditorPane::follow() {
    const auto includes = include_names(source_.active().content.text);
    const auto include = std::ranges::find(includes, editor_->currentLine(), &IncludeName::line);
    if (const fs::path header = navigator_.includedAt(editor_->currentLine()); !header.empty()) {
        if (navigator_.jumpIntoHeader(header)) editor_->setFocus();
    } else if (include != includes.end() && include->quoted && !source_.active().isUntitled()) {
        createHeader(absolute_path(shownPath_.parent_path() / include->name));
    } else if (editor_->wordAtCaret().empty()) {
        goToChosenFunction();
    } else {
        commands_->goToDefinition();
    }
}

void EditorPane::createHeader(const fs::path& path) {
    QMessageBox question(QMessageBox::NoIcon, QStringLiteral("Warpbench"),
                         tr("%1 does not exist. Create it?").arg(pathText(path)),
                         QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    if (question.exec() != QMessageBox::Yes) return;
    Result<> created;
    if (!is_file(path)) {
        created = make_folder(path.parent_path());
        if (created) created = write_file(path, "#pragma once\n\n");
    }
    if (created) {
        navigator_.jumpTo({path, 3, 1});
    } else {
        emit requests_.failed(sentence(created.error().message));
    }
}

void EditorPane::goToChosenFunction() {
    navigator_.showFunction(inspections_.current().get(), kernel_.function());
}

void EditorPane::showOutline() {
    commands_->showOutline(tabs_->outlineButton());
}

void EditorPane::showSkippedLines() {
    // Until the lines are known for this text, the marks already there move with the edits.
    const std::vector<TextRange>* skipped = clangd_.skippedLines();
    if (skipped == nullptr) return;
    editor_->clearIndicator(CodeEditor::skippedCode);
    for (const TextRange& range : *skipped)
        editor_->fillIndicator(CodeEditor::skippedCode, editor_->offsetOf(range.start), editor_->offsetOf(range.end));
}

int EditorPane::lineOf(const Diagnostic& diagnostic) const {
    return navigator_.builtLine({diagnostic.file, diagnostic.line, diagnostic.source_line});
}

void EditorPane::showDiagnostics() {
    const auto& build = builds_.latest();
    // The diagnostics of an older text would land on the wrong lines, so the old marks stay and move with the edits.
    const std::string* built = build ? build->text_of(shownPath_) : nullptr;
    if (built != nullptr && *built != editor_->contents()) return;
    editor_->clearIndicator(CodeEditor::errorSquiggle);
    editor_->clearIndicator(CodeEditor::warningSquiggle);
    editor_->markerDeleteAll(CodeEditor::errorMark);
    editor_->markerDeleteAll(CodeEditor::warningMark);
    for (const auto& diagnostic : builds_.diagnostics()) {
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
    editor_->fillIndicator(error ? CodeEditor::errorSquiggle : CodeEditor::warningSquiggle, start, end);
    if (error) editor_->markerDelete(line, CodeEditor::warningMark);
    if (editor_->markersAtLine(line) == 0)
        editor_->markerAdd(line, error ? CodeEditor::errorMark : CodeEditor::warningMark);
}

QString EditorPane::messagesAt(int line) const {
    QStringList messages;
    for (const auto& diagnostic : builds_.diagnostics()) {
        if (lineOf(diagnostic) == line)
            messages << toQt(fmt::format("{}: {}", to_string(diagnostic.severity), diagnostic.message));
    }
    if (const fs::path header = navigator_.includedAt(line); !header.empty())
        messages << tr("Ctrl+click or F12 opens %1").arg(pathText(header));
    return messages.join('\n');
}

void EditorPane::showTooltip(QPoint at) {
    const QString messages =
        messagesAt(editor_->positionOf(editor_->send(Sci::SCI_POSITIONFROMPOINT, at.x(), at.y())).line);
    const QPoint onScreen = editor_->viewport()->mapToGlobal(at);
    QToolTip::showText(onScreen, plainTooltip(messages), editor_);

    const long pointed = editor_->send(Sci::SCI_CHARPOSITIONFROMPOINTCLOSE, at.x(), at.y());
    if (pointed < 0 || !is_name_byte(editor_->byteAt(pointed)) || editor_->isProseAt(pointed)) return;
    const auto client = clangd_.client();
    if (!client) return;
    (*client)->describe(shownPath_, editor_->positionOf(pointed),
                        [this, messages, onScreen, number = ++tooltips_](const Result<std::string>& text) {
                            if (number != tooltips_ || !text || text->empty()) return;
                            QToolTip::showText(onScreen, plainTooltip((messages + "\n\n" + toQt(*text)).trimmed()),
                                               editor_);
                        });
}

void EditorPane::resizeEvent(QResizeEvent* event) {
    margin_->fitInto(width());
    QWidget::resizeEvent(event);
}

bool EditorPane::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Leave || event->type() == QEvent::MouseMove) ++tooltips_;
    if (event->type() != QEvent::ToolTip) return QWidget::eventFilter(watched, event);
    showTooltip(static_cast<QHelpEvent*>(event)->pos());
    return true;
}

}  // namespace warpbench::gui
