#include "panels/editor/code_editor.hpp"

#include "panels/editor/lexers.hpp"
#include "support/text.hpp"
#include "widgets/icons.hpp"

#include <Qsci/qscicommandset.h>

#include <QDragEnterEvent>
#include <QFrame>
#include <QIcon>
#include <QKeyEvent>
#include <QMenu>
#include <QMimeData>
#include <QMouseEvent>
#include <QScrollBar>
#include <QWheelEvent>
#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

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
    // The caret's line shows which line the listings have lit, so it must stay visible while they have the focus.
    send(SCI_SETCARETLINEVISIBLEALWAYS, 1);
    setCaretWidth(2);
    setExtraAscent(1);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    // The view keeps this many pixels around the caret, so that Home brings the start of an indented line into sight.
    send(SCI_SETXCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, 110);
    setWrapIndentMode(WrapIndentIndented);

    setUpMarginsAndIndicators();
    freeKeysForMenus();

    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
    // The kind of line end is detected after every change, because a reload or its undo can switch LF and CRLF.
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (lines() > 1)
            setEolMode(send(SCI_GETCHARAT, send(SCI_GETLINEENDPOSITION, 0)) == '\r' ? EolWindows : EolUnix);
        isEditPending_ = holdsEdited_;
        if (!holdsEdited_) emit edited();
    });
    connect(this, &QsciScintillaBase::SCN_UPDATEUI, this, [this](int updated) {
        if ((updated & (SC_UPDATE_SELECTION | SC_UPDATE_V_SCROLL)) != 0) lightSelectedWord();
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, &CodeEditor::interrupted);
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
    indicatorDefine(StraightBoxIndicator, sameWord);
    setIndicatorDrawUnder(true, sameWord);
    indicatorDefine(TextColorIndicator, skippedCode);
    indicatorDefine(HiddenIndicator, addedCloser);
}

void CodeEditor::freeKeysForMenus() {
    // Scintilla takes these keys for itself, some for commands that delete text, but the menus need them.
    for (const auto key : {Qt::Key_D, Qt::Key_L, Qt::Key_T, Qt::Key_U, Qt::Key_Slash, Qt::Key_Plus, Qt::Key_Minus}) {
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
    return {{shown, release}, firstVisibleLine(), send(SCI_GETXOFFSET), send(SCI_GETANCHOR), send(SCI_GETCURRENTPOS)};
}

void CodeEditor::showPage(const Page& page) {
    interrupt();
    SendScintilla(SCI_SETDOCPOINTER, 0UL, page.document.get());
    // Scintilla stores these settings and the lexer in each document, so a new document needs them again.
    setUtf8(true);
    setBackspaceUnindents(true);
    applyAppearance();
    send(SCI_SETSEL, page.anchor, page.caret);
    send(SCI_SETFIRSTVISIBLELINE, page.firstLine);
    send(SCI_SETXOFFSET, page.leftmostPixel);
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
    setIndicatorForegroundColor(withAlpha(colors.selection, 150), sameWord);
    setIndicatorOutlineColor(colors.selection, sameWord);
    setIndicatorForegroundColor(colors.faint, skippedCode);
    fitLineNumbers();
    followIndentation();
}

void CodeEditor::followIndentation() {
    const Indentation usual = Appearance::instance().editing().indentation;
    const Indentation own = indentation_of(contents(), usual);
    setTabWidth(usual.width);
    setIndentationWidth(own.width);
    setIndentationsUseTabs(own.uses_tabs);
}

/// Only the lines in sight are searched, so the size of the file does not matter.
void CodeEditor::lightSelectedWord() {
    const long start = send(SCI_GETSELECTIONSTART);
    const long end = send(SCI_GETSELECTIONEND);
    constexpr long longestWord = 200;
    const bool isWord = start < end && end - start < longestWord && textBetween(start, end) == wordAtCaret();
    if (hasLitWord_) clearIndicator(sameWord);
    hasLitWord_ = isWord;
    if (!isWord) return;

    const long first = send(SCI_POSITIONFROMLINE, send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine()));
    const long lastLine = send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine() + send(SCI_LINESONSCREEN) + 1);
    const long last = send(SCI_GETLINEENDPOSITION, std::min<long>(lastLine, lines() - 1));
    for (const std::size_t found : find_word(textBetween(first, last), textBetween(start, end))) {
        const long at = first + static_cast<long>(found);
        if (at != start) fillIndicator(sameWord, at, at + end - start);
    }
}

void CodeEditor::fitLineNumbers() {
    setMarginWidth(numberMargin, QString::number(std::max(lines(), 10)) + '0');
}

void CodeEditor::load(std::string_view text) {
    replaceContents(text);
    send(SCI_EMPTYUNDOBUFFER);
    setScrollWidth(1);
    goTo(1, 1);
}

void CodeEditor::replaceContents(std::string_view text) {
    const std::string_view old = contents();
    if (old == text) return;
    // Whole lines are replaced, so that no character and no CRLF is cut in two.
    const auto [head, tail] = common_lines(old, text);
    interrupt();
    replaceRange(static_cast<long>(head), static_cast<long>(old.size() - tail),
                 text.substr(head, text.size() - head - tail));
    followIndentation();
}

void CodeEditor::announcingOnce(const std::function<void()>& change) {
    holdsEdited_ = true;
    change();
    holdsEdited_ = false;
    if (!isEditPending_) return;
    isEditPending_ = false;
    emit edited();
}

void CodeEditor::inOneStep(const std::function<void()>& change) {
    interrupt();
    beginUndoAction();
    announcingOnce(change);
    endUndoAction();
}

void CodeEditor::applyEdits(std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, &TextEdit::range);
    inOneStep([&] {
        // The last edit is made first, so that the ranges of the earlier ones stay valid.
        for (const TextEdit& edit : std::views::reverse(edits))
            replaceRange(offsetOf(edit.range.start), offsetOf(edit.range.end), edit.text);
    });
    followIndentation();
}

void CodeEditor::moveLines(Side side) {
    TextPosition anchor = positionOf(send(SCI_GETANCHOR));
    TextPosition cursor = positionOf(caret());
    const int firstLine = std::min(anchor.line, cursor.line);
    inOneStep([&] { send(side == Side::above ? SCI_MOVESELECTEDLINESUP : SCI_MOVESELECTEDLINESDOWN); });
    // Scintilla leaves the whole lines selected, which the next key would erase.
    const int moved = positionOf(send(SCI_GETSELECTIONSTART)).line - firstLine;
    anchor.line += moved;
    cursor.line += moved;
    send(SCI_SETSEL, offsetOf(anchor), offsetOf(cursor));
}

void CodeEditor::undo() {
    interrupt();
    announcingOnce([this] { QsciScintilla::undo(); });
}

void CodeEditor::redo() {
    interrupt();
    announcingOnce([this] { QsciScintilla::redo(); });
}

void CodeEditor::interrupt() {
    typing_.endStep();
    emit interrupted();
}

bool CodeEditor::isProseAt(long offset) const {
    // The lexer needs both characters of "//" or "/*" to see a comment, so the whole line is styled.
    styleUpTo(send(SCI_GETLINEENDPOSITION, send(SCI_LINEFROMPOSITION, offset)));
    return lexer() == cuda_ && CudaLexer::isProse(static_cast<int>(send(SCI_GETSTYLEAT, offset)));
}

void CodeEditor::goTo(int line, int column) {
    interrupt();
    typing_.forgetClosers();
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

    inOneStep([&] {
        for (const int line : filled) {
            if (uncomment) {
                const long at = send(SCI_GETLINEINDENTPOSITION, line);
                replaceRange(at, at + (byteAt(at + 2) == ' ' ? 3 : 2), "");
            } else {
                const long at = send(SCI_FINDCOLUMN, line, indent);
                replaceRange(at, at, "// ");
            }
        }
    });
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    // Alt with a key that opens no menu must not type its letter into the source. AltGr does not count as Alt.
    if (event->modifiers().testFlag(Qt::AltModifier) && event->key() > Qt::Key_Space &&
        event->key() <= Qt::Key_AsciiTilde)
        return;
    const bool isModifier = (event->key() >= Qt::Key_Shift && event->key() <= Qt::Key_CapsLock) ||
                            event->key() == Qt::Key_AltGr || event->key() == Qt::Key_Super_L;
    if (isModifier) {
        QsciScintilla::keyPressEvent(event);
        return;
    }
    const QChar typed = TypingAid::typedBy(*event);
    announcingOnce([&] {
        if (typing_.beforeKey(*event)) return;
        QsciScintilla::keyPressEvent(event);
        if (!typed.isNull()) typing_.afterTyping(typed);
    });
    emit keyHandled(typed, event->key());
}

void CodeEditor::mousePressEvent(QMouseEvent* event) {
    interrupt();
    typing_.forgetClosers();
    QsciScintilla::mousePressEvent(event);
}

void CodeEditor::mouseReleaseEvent(QMouseEvent* event) {
    QsciScintilla::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier && !hasSelection())
        emit linkClicked();
}

void CodeEditor::focusOutEvent(QFocusEvent* event) {
    interrupt();
    QsciScintilla::focusOutEvent(event);
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event) {
    // The commands are about the name that was clicked, unless the click is in the selection.
    const long clicked = send(SCI_POSITIONFROMPOINT, event->x(), event->y());
    const bool isInSelection = send(SCI_GETSELECTIONSTART) <= clicked && clicked <= send(SCI_GETSELECTIONEND);
    if (event->reason() == QContextMenuEvent::Mouse && !isInSelection) send(SCI_GOTOPOS, clicked);
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QAction* first = menu->actions().value(0);
    menu->insertActions(first, actions());
    menu->insertSeparator(first);
    menu->popup(event->globalPos());
}

void CodeEditor::wheelEvent(QWheelEvent* event) {
    emit interrupted();
    if (!zoomOnWheel(*event)) QsciScintilla::wheelEvent(event);
}

void CodeEditor::dragEnterEvent(QDragEnterEvent* event) {
    // The window opens a dropped file, so the editor must not insert its path as text.
    if (event->mimeData()->hasUrls()) {
        event->ignore();
    } else {
        QsciScintilla::dragEnterEvent(event);
    }
}

}  // namespace warpbench::gui
