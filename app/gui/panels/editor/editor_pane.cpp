#include "panels/editor/editor_pane.hpp"

#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "panels/editor/compiled_page.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QHelpEvent>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QToolTip>
#include <QVBoxLayout>
#include <algorithm>

namespace warpbench::gui {

EditorPane::EditorPane(const Sources& sources)
    : source_(sources.source),
      navigator_(sources.navigator),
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
      stack_(new QStackedWidget) {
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
    column->addLayout(row);
    setFocusProxy(editor_);
    editor_->viewport()->installEventFilter(this);

    connectSource();
    connectNavigator();
    connectFindBar();
}

void EditorPane::connectSource() {
    connect(editor_, &QsciScintilla::textChanged, this, &EditorPane::handOverText);

    connect(&source_, &SourceFile::opened, this, [this] {
        pages_.clear();
        shownPath_.clear();
        showActiveTab();
    });
    connect(&source_, &SourceFile::activeChanged, this, &EditorPane::showActiveTab);
    connect(
        editor_, &CodeEditor::lineClicked, this,
        [this](int line) {
            if (!navigator_.includedAt(line).empty()) follow(line);
        },
        Qt::QueuedConnection);
    connect(&source_, &SourceFile::reloaded, this, [this] { takeText(UndoHistory::keep); });
    connect(&source_, &SourceFile::stateChanged, this, [this] {
        editor_->setPtx(source_.activeTab() == 0 && source_.snapshot().kind() == InputKind::ptx);
        shownPath_ = source_.active().path;
        std::erase_if(pages_, [this](const auto& page) { return !source_.tabOf(page.first); });
    });
    // This is queued, because Scintilla ignores what is asked of it while it reports a change.
    connect(&source_, &SourceFile::snapshotChanged, findBar_, &FindBar::recount, Qt::QueuedConnection);
    connect(&builds_, &LiveBuild::finished, this, &EditorPane::showDiagnostics);
}

void EditorPane::connectNavigator() {
    connect(editor_, &QsciScintilla::cursorPositionChanged, this,
            [this] { navigator_.linkLine(editor_->currentLine()); });
    connect(&navigator_, &Navigator::linkedLineChanged, this, [this] {
        if (editor_->currentLine() != navigator_.linkedLine()) editor_->goTo(navigator_.linkedLine());
    });
    connect(&navigator_, &Navigator::editRequested, this, [this](int line, int column) {
        editor_->goTo(line, column);
        editor_->setFocus();
    });
}

void EditorPane::connectFindBar() {
    connect(findBar_, &FindBar::replaceRequested, this,
            [this](const QString& with) { findBar_->showResult(search_.replace(findBar_->query(), with)); });
    connect(findBar_, &FindBar::replaceAllRequested, this, [this](const QString& with) {
        // The text is handed over once at the end, or every replacement would copy all of it.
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
    const bool showsCompiledFile = !source_.snapshot().traits().is_source && source_.activeTab() == 0;
    stack_->setCurrentIndex(showsCompiledFile ? 1 : 0);
    setFocusProxy(showsCompiledFile ? stack_->currentWidget() : editor_);
    navigator_.linkLine(editor_->currentLine());
    showDiagnostics();
    findBar_->recount();
}

void EditorPane::follow(int line) {
    const fs::path header = navigator_.includedAt(line);
    if (header.empty()) {
        navigator_.showFunction(inspections_.current().get(), kernel_.function());
    } else if (navigator_.openHeader(header)) {
        editor_->setFocus();
    }
}

int EditorPane::lineOf(const Diagnostic& diagnostic) const {
    return navigator_.builtLine({diagnostic.file, diagnostic.line, diagnostic.source_line});
}

void EditorPane::showDiagnostics() {
    const auto& build = builds_.latest();
    // Lines of an older text would land in the wrong places. The marks already there move with the edits.
    const std::string* built = build ? build->text_of(shownPath_) : nullptr;
    if (built != nullptr && *built != editor_->contents()) return;
    for (const auto squiggle : {CodeEditor::errorSquiggle, CodeEditor::warningSquiggle}) {
        editor_->send(Sci::SCI_SETINDICATORCURRENT, squiggle);
        editor_->send(Sci::SCI_INDICATORCLEARRANGE, 0, editor_->length());
    }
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
    editor_->send(Sci::SCI_SETINDICATORCURRENT, error ? CodeEditor::errorSquiggle : CodeEditor::warningSquiggle);
    editor_->send(Sci::SCI_INDICATORFILLRANGE, start, end - start);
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

bool EditorPane::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::eventFilter(watched, event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const long position = editor_->send(Sci::SCI_POSITIONFROMPOINT, help->x(), help->y());
    const int line = static_cast<int>(editor_->send(Sci::SCI_LINEFROMPOSITION, position)) + 1;
    QToolTip::showText(help->globalPos(), plainTooltip(messagesAt(line)), editor_);
    return true;
}

}  // namespace warpbench::gui
