#include "panels/editor/code_editor.hpp"

#include "panels/editor/lexers.hpp"
#include "support/text.hpp"
#include "widgets/icons.hpp"

#include <Qsci/qscicommandset.h>

#include <QDragEnterEvent>
#include <QFrame>
#include <QIcon>
#include <QKeyEvent>
#include <QMimeData>
#include <QMouseEvent>
#include <QWheelEvent>
#include <algorithm>
#include <limits>

namespace warpbench::gui {
namespace {

constexpr int markMargin = 0;
constexpr int numberMargin = 1;
constexpr int foldMargin = 2;

}  // namespace

CodeEditor::CodeEditor() : cuda_(new CudaLexer(this)), ptx_(new PtxLexer(this)) {
    setAccessibleName(tr("Source"));
    setFrameShape(QFrame::NoFrame);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    // The caret's line is the band that ties the source to the listings, also while they have the keyboard.
    send(SCI_SETCARETLINEVISIBLEALWAYS, 1);
    setCaretWidth(2);
    setExtraAscent(1);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setWrapIndentMode(WrapIndentIndented);
    setAutoCompletionSource(AcsAll);
    setAutoCompletionThreshold(3);

    setUpMarginsAndIndicators();
    freeKeysForMenus();

    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
    // The line ends are looked at on every change, since a reload or its undo can swap them all.
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (lines() > 1)
            setEolMode(send(SCI_GETCHARAT, send(SCI_GETLINEENDPOSITION, 0)) == '\r' ? EolWindows : EolUnix);
    });
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::afterTyping);
    // Scintilla would let the caret, and typing, go into a folded block.
    connect(this, &QsciScintilla::cursorPositionChanged, this, [this](int line) { send(SCI_ENSUREVISIBLE, line); });
    connect(&Appearance::instance(), &Appearance::changed, this, &CodeEditor::applyAppearance);
    setPtx(false);
    showPage({});
}

void CodeEditor::setUpMarginsAndIndicators() {
    setMarginType(markMargin, SymbolMargin);
    setMarginWidth(markMargin, 18);
    setMarginMarkerMask(markMargin, (1 << errorMark) | (1 << warningMark));
    setMarginType(numberMargin, NumberMargin);
    setMarginMarkerMask(numberMargin, 0);
    setFolding(PlainFoldStyle, foldMargin);
    indicatorDefine(BoxIndicator, matchedBrace);
    setMatchedBraceIndicator(matchedBrace);
    // QScintilla takes every < and > for a brace, so an unmatched one is usually just a comparison.
    indicatorDefine(HiddenIndicator, unmatchedBrace);
    setUnmatchedBraceIndicator(unmatchedBrace);
    indicatorDefine(SquiggleIndicator, errorSquiggle);
    indicatorDefine(SquiggleIndicator, warningSquiggle);
    indicatorDefine(FullBoxIndicator, searchMatch);
    setIndicatorDrawUnder(true, searchMatch);
}

void CodeEditor::freeKeysForMenus() {
    // Scintilla takes these keys for itself, some for commands that delete text, but the menus need them.
    for (const auto key : {Qt::Key_L, Qt::Key_T, Qt::Key_U, Qt::Key_Slash, Qt::Key_Plus, Qt::Key_Minus}) {
        if (QsciCommand* command = standardCommands()->boundTo((Qt::CTRL | key).toCombined())) command->setKey(0);
    }
    for (const auto key : {Qt::Key_L, Qt::Key_T}) {
        if (QsciCommand* command = standardCommands()->boundTo((Qt::CTRL | Qt::SHIFT | key).toCombined()))
            command->setKey(0);
    }
    standardCommands()->find(QsciCommand::Redo)->setAlternateKey((Qt::CTRL | Qt::SHIFT | Qt::Key_Z).toCombined());
}

CodeEditor::Page CodeEditor::page() const {
    // QsciDocument is of no use here: it never frees a document that was shown, hidden and shown again.
    void* shown = SendScintillaPtrResult(SCI_GETDOCPOINTER);
    SendScintilla(SCI_ADDREFDOCUMENT, 0UL, shown);
    const auto release = [this](void* held) { SendScintilla(SCI_RELEASEDOCUMENT, 0UL, held); };
    return {{shown, release}, firstVisibleLine(), send(SCI_GETANCHOR), send(SCI_GETCURRENTPOS)};
}

void CodeEditor::showPage(const Page& page) {
    SendScintilla(SCI_SETDOCPOINTER, 0UL, page.document.get());
    // Scintilla keeps these, and the lexer, with each document.
    setUtf8(true);
    setTabWidth(4);
    setBackspaceUnindents(true);
    applyAppearance();
    send(SCI_SETSEL, page.anchor, page.caret);
    send(SCI_SETFIRSTVISIBLELINE, page.firstLine);
}

void CodeEditor::setPtx(bool ptx) {
    QsciLexer* wanted = ptx ? static_cast<QsciLexer*>(ptx_) : cuda_;
    if (lexer() == wanted) return;
    setLexer(wanted);
    applyAppearance();
}

void CodeEditor::applyAppearance() {
    const Theme& colors = theme();
    const QFont font = Appearance::instance().codeFont();
    cuda_->applyTheme();
    ptx_->applyTheme();
    // Setting the lexer again is the only way to make it restyle the area beyond the text.
    setLexer(lexer());
    setMarginsFont(font);
    setMarginsBackgroundColor(colors.base);
    setMarginsForegroundColor(colors.faint);
    setFoldMarginColors(colors.base, colors.base);
    send(SCI_RGBAIMAGESETSCALE, qRound(100 * devicePixelRatioF()));
    const auto setMark = [this](int marker, const QIcon& mark) {
        markerDefine(mark.pixmap(QSize(13, 13), devicePixelRatioF()).toImage(), marker);
    };
    setMark(SC_MARKNUM_FOLDEROPEN, icon("down", &Theme::faint));
    setMark(SC_MARKNUM_FOLDER, icon("right", &Theme::text));
    setMark(errorMark, icon(Severity::error));
    setMark(warningMark, icon(Severity::warning));
    setCaretForegroundColor(colors.bright);
    setCaretLineBackgroundColor(colors.band);
    setSelectionBackgroundColor(colors.selection);
    resetSelectionForegroundColor();
    setIndicatorForegroundColor(colors.accent, matchedBrace);
    setIndicatorForegroundColor(colors.error, errorSquiggle);
    setIndicatorForegroundColor(colors.warning, warningSquiggle);
    setIndicatorForegroundColor(colors.match, searchMatch);
    fitLineNumbers();
}

void CodeEditor::fitLineNumbers() {
    setMarginWidth(numberMargin, QString::number(std::max(lines(), 10)) + '0');
}

void CodeEditor::load(std::string_view text) {
    setIndentationsUseTabs(contains(text, "\n\t") && !contains(text, "\n  "));
    replaceContents(text);
    send(SCI_EMPTYUNDOBUFFER);
    setScrollWidth(1);
    goTo(1, 1);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the text, through a const Scintilla call
void CodeEditor::replaceContents(std::string_view text) {
    const std::string_view old = contents();
    if (old == text) return;
    // Whole lines are replaced, so that no character and no CRLF is cut in two.
    const auto [head, tail] = common_lines(old, text);
    send(SCI_SETTARGETRANGE, static_cast<long>(head), static_cast<long>(old.size() - tail));
    sendText(SCI_REPLACETARGET, std::string(text.substr(head, text.size() - head - tail)));
}

std::string_view CodeEditor::contents() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

int CodeEditor::currentLine() const {
    return static_cast<int>(send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS))) + 1;
}

void CodeEditor::goTo(int line, int column) {
    const int index = std::clamp(line, 1, lines()) - 1;
    send(SCI_ENSUREVISIBLE, index);
    const long shown = send(SCI_VISIBLEFROMDOCLINE, index);
    const long page = send(SCI_LINESONSCREEN);
    if (shown < firstVisibleLine() || shown >= firstVisibleLine() + page)
        send(SCI_SETFIRSTVISIBLELINE, std::max(0L, shown - (page / 3)));
    const long position =
        column > 0 ? send(SCI_POSITIONFROMLINE, index) + column - 1 : send(SCI_GETLINEINDENTPOSITION, index);
    send(SCI_GOTOPOS, std::min(position, send(SCI_GETLINEENDPOSITION, index)));
}

void CodeEditor::toggleComment() {
    const auto lineAt = [this](long position) { return static_cast<int>(send(SCI_LINEFROMPOSITION, position)); };
    const long start = send(SCI_GETSELECTIONSTART);
    // A selection that ends at the start of a line does not include that line.
    const int last = lineAt(std::max(start, send(SCI_GETSELECTIONEND) - 1));
    std::vector<int> filled;
    int indent = std::numeric_limits<int>::max();
    for (int line = lineAt(start); line <= last; ++line) {
        if (text(line).trimmed().isEmpty()) continue;
        filled.push_back(line);
        indent = std::min(indent, indentation(line));
    }
    const bool uncomment =
        std::ranges::all_of(filled, [this](int line) { return text(line).trimmed().startsWith("//"); });

    beginUndoAction();
    for (const int line : filled) {
        if (uncomment) {
            const long at = send(SCI_GETLINEINDENTPOSITION, line);
            const bool hasSpace = send(SCI_GETCHARAT, at + 2) == ' ';
            send(SCI_SETTARGETRANGE, at, at + (hasSpace ? 3 : 2));
            sendText(SCI_REPLACETARGET, "");
        } else {
            const long at = send(SCI_FINDCOLUMN, line, indent);
            send(SCI_SETTARGETRANGE, at, at);
            sendText(SCI_REPLACETARGET, "// ");
        }
    }
    endUndoAction();
}

void CodeEditor::afterTyping(int character) {
    // Styles tell braces and comments from code, and the new text has none yet.
    const long caret = send(SCI_GETCURRENTPOS);
    const long firstUnstyledLine = send(SCI_LINEFROMPOSITION, send(SCI_GETENDSTYLED));
    send(SCI_COLOURISE, send(SCI_POSITIONFROMLINE, firstUnstyledLine), caret);

    completionChosen_ = false;
    if (lexer() == cuda_ && CudaLexer::isProse(static_cast<int>(send(SCI_GETSTYLEAT, caret - 1)))) cancelList();

    const int line = currentLine() - 1;
    if (character == '\n' && line > 0) indentNewLine(line);
    if (character == '}' && text(line).trimmed() == "}") indentClosingBrace(line);
}

void CodeEditor::indentNewLine(int line) {
    const bool opens = text(line - 1).section("//", 0, 0).trimmed().endsWith('{');
    const int outer = indentation(line - 1);
    if (opens && text(line).trimmed().startsWith('}')) {
        setIndentation(line, outer);
        insertAt(eolMode() == EolWindows ? "\r\n" : "\n", line, 0);
    }
    setIndentation(line, outer + (opens ? tabWidth() : 0));
    send(SCI_GOTOPOS, send(SCI_GETLINEINDENTPOSITION, line));
}

void CodeEditor::indentClosingBrace(int line) {
    const long opening = send(SCI_BRACEMATCH, send(SCI_GETCURRENTPOS) - 1);
    if (opening < 0) return;
    // The statement may start lines above its brace, as a kernel with a long parameter list does.
    long anchor = opening - 1;
    while (anchor > 0 && send(SCI_GETCHARAT, anchor) == ' ') --anchor;
    const long parenthesis = send(SCI_GETCHARAT, anchor) == ')' ? send(SCI_BRACEMATCH, anchor) : -1;
    const long statement = parenthesis >= 0 ? parenthesis : opening;
    setIndentation(line, indentation(static_cast<int>(send(SCI_LINEFROMPOSITION, statement))));
}

void CodeEditor::completeWord() {
    autoCompleteFromAll();
    completionChosen_ = true;
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    // A missed menu key must not type its letter into the source. AltGr is another modifier.
    if (event->modifiers().testFlag(Qt::AltModifier) && event->key() > Qt::Key_Space &&
        event->key() <= Qt::Key_AsciiTilde)
        return;
    // A list that came up unasked must not take the Enter that ends a line. Tab always completes.
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) completionChosen_ = true;
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && !completionChosen_) cancelList();
    QsciScintilla::keyPressEvent(event);
}

void CodeEditor::mouseReleaseEvent(QMouseEvent* event) {
    QsciScintilla::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier && !hasSelectedText())
        emit lineClicked(currentLine());
}

void CodeEditor::wheelEvent(QWheelEvent* event) {
    if (!zoomOnWheel(*event)) QsciScintilla::wheelEvent(event);
}

void CodeEditor::dragEnterEvent(QDragEnterEvent* event) {
    // A dropped file is the window's to open, not a path to insert.
    if (event->mimeData()->hasUrls()) {
        event->ignore();
    } else {
        QsciScintilla::dragEnterEvent(event);
    }
}

}  // namespace warpbench::gui
