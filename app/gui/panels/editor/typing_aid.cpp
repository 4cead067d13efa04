#include "panels/editor/typing_aid.hpp"

#include "language/code_places.hpp"
#include "panels/editor/code_editor.hpp"
#include "support/text.hpp"
#include "widgets/theme.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

/// Returns 0 for a character that opens nothing.
char closerOf(char opener) {
    constexpr std::string_view openers = "([{\"";
    constexpr std::string_view closers = ")]}\"";
    const std::size_t index = openers.find(opener);
    return index == std::string_view::npos ? '\0' : closers[index];
}

bool isPartOfWord(QChar character) {
    return character.isLetterOrNumber() || character == '_';
}

}  // namespace

QChar TypingAid::typedBy(const QKeyEvent& key) {
    if (key.modifiers().testFlag(Qt::ControlModifier)) return {};
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) return '\n';
    const QString text = key.text();
    return !text.isEmpty() && text.back().isPrint() ? text.back() : QChar();
}

bool TypingAid::beforeKey(const QKeyEvent& key) {
    const QChar typed = typedBy(key);
    if (typed.isNull()) {
        endStep();
        const bool leavesTheLine = key.key() >= Qt::Key_Home && key.key() <= Qt::Key_PageDown &&
                                   key.key() != Qt::Key_Left && key.key() != Qt::Key_Right;
        if (leavesTheLine) forgetClosers();
        return key.key() == Qt::Key_Backspace && key.modifiers() == Qt::NoModifier && deletePair();
    }
    if (editor_.isReadOnly()) return false;
    continueStep(typed);
    return editor_.hasSelection() ? surroundSelection(typed.toLatin1()) : stepOverCloser(typed.toLatin1());
}

void TypingAid::continueStep(QChar typed) {
    const bool endsWord = isPartOfWord(lastTyped_) && !isPartOfWord(typed);
    if (endsWord || typed == '\n' || lastTyped_ == '\n') endStep();
    if (lastTyped_.isNull()) editor_.beginUndoAction();
    lastTyped_ = typed;
}

void TypingAid::endStep() {
    if (lastTyped_.isNull()) return;
    lastTyped_ = {};
    editor_.endUndoAction();
}

void TypingAid::forgetClosers() {
    editor_.clearIndicator(CodeEditor::addedCloser);
}

bool TypingAid::isOurCloser(long position) const {
    return editor_.send(Sci::SCI_INDICATORVALUEAT, CodeEditor::addedCloser, position) != 0;
}

bool TypingAid::stepOverCloser(char typed) {
    const long caret = editor_.caret();
    long closer = caret;
    // Enter moves an added closing brace to a line of its own. Typing '}' on the empty line above steps over that one.
    const bool isOnEmptyLine = typed == '}' && editor_.text(editor_.currentLine() - 1).trimmed().isEmpty();
    while (isOnEmptyLine && is_space(editor_.byteAt(closer))) ++closer;
    if (typed == '\0' || editor_.byteAt(closer) != typed || !isOurCloser(closer)) return false;

    editor_.send(Sci::SCI_SETINDICATORCURRENT, CodeEditor::addedCloser);
    editor_.send(Sci::SCI_INDICATORCLEARRANGE, closer, 1);
    editor_.send(Sci::SCI_GOTOPOS, closer + 1);
    editor_.replaceRange(editor_.lineStart(caret), editor_.lineStart(closer), "");
    return true;
}

bool TypingAid::surroundSelection(char opener) {
    const char closer = closerOf(opener);
    if (closer == '\0' || !Appearance::instance().editing().closesBrackets) return false;
    const long start = editor_.send(Sci::SCI_GETSELECTIONSTART);
    const long end = editor_.send(Sci::SCI_GETSELECTIONEND);
    editor_.replaceRange(end, end, {&closer, 1});
    editor_.replaceRange(start, start, {&opener, 1});
    editor_.send(Sci::SCI_SETSEL, start + 1, end + 1);
    return true;
}

bool TypingAid::deletePair() {
    const long caret = editor_.caret();
    if (editor_.hasSelection() || !isOurCloser(caret) || closerOf(editor_.byteAt(caret - 1)) != editor_.byteAt(caret))
        return false;
    editor_.replaceRange(caret - 1, caret + 1, "");
    return true;
}

void TypingAid::afterTyping(QChar typed) {
    if (editor_.isReadOnly()) return;
    const int line = editor_.currentLine() - 1;
    if (typed == '\n' && line > 0) indentNewLine(line);
    if (typed == '}' && editor_.text(line).trimmed() == "}") indentClosingBrace(line);
    if (typed == '{' && editor_.text(line).trimmed() == "{") {
        // A brace on a line of its own stands under the statement that it belongs to.
        const bool followsAHead = line > 0 && editor_.indentation(line) > editor_.indentation(line - 1) &&
                                  !editor_.text(line - 1).trimmed().endsWith('{') &&
                                  !editor_.text(line - 1).trimmed().isEmpty();
        if (followsAHead) editor_.setIndentation(line, editor_.indentation(line) - editor_.indentationWidth());
    }
    if (Appearance::instance().editing().closesBrackets) closeBracket(typed.toLatin1());
}

void TypingAid::closeBracket(char opener) {
    const char closer = closerOf(opener);
    const long caret = editor_.caret();
    const char next = editor_.byteAt(caret);
    const bool hasRoom = next == '\0' || is_space(next) || contains(")]};,", {&next, 1});
    if (closer == '\0' || !hasRoom) return;
    if (opener == '"') {
        const bool opensAString = std::ranges::count(editor_.lineBeforeCaret(), '"') % 2 == 1;
        if (!opensAString || editor_.isProseAt(caret - 2) || is_name_byte(editor_.byteAt(caret - 2))) return;
    } else if (editor_.isProseAt(caret - 1)) {
        return;
    }
    // If the braces already balance, the user has retyped a deleted one, whose closing brace is still there.
    if (opener == '{' && std::ranges::count(editor_.contents(), '{') <= std::ranges::count(editor_.contents(), '}'))
        return;
    editor_.replaceRange(caret, caret, {&closer, 1});
    editor_.fillIndicator(CodeEditor::addedCloser, caret, caret + 1);
}

std::vector<std::string> TypingAid::linesAbove(int line) const {
    constexpr int longestStatement = 30;
    std::vector<std::string> above;
    for (int index = std::max(0, line - longestStatement); index < line; ++index)
        above.push_back(editor_.text(index).toStdString());
    return above;
}

void TypingAid::indentNewLine(int line) {
    const int width = editor_.indentationWidth();
    const int columns = indentation_after(linesAbove(line), width, editor_.tabWidth());
    const bool opens = editor_.text(line - 1).section("//", 0, 0).trimmed().endsWith('{');
    if (opens && editor_.text(line).trimmed().startsWith('}')) {
        editor_.setIndentation(line, std::max(0, columns - width));
        editor_.insertAt(editor_.eolMode() == QsciScintilla::EolWindows ? "\r\n" : "\n", line, 0);
    }
    editor_.setIndentation(line, columns);
    editor_.send(Sci::SCI_GOTOPOS, editor_.send(Sci::SCI_GETLINEINDENTPOSITION, line));
    // If the line above is blank, its indentation would remain as trailing spaces.
    if (editor_.text(line - 1).trimmed().isEmpty()) editor_.setIndentation(line - 1, 0);
}

void TypingAid::indentClosingBrace(int line) {
    editor_.styleUpTo(editor_.caret());
    const long opening = editor_.send(Sci::SCI_BRACEMATCH, editor_.caret() - 1);
    if (opening < 0) return;
    // The statement may start lines above its brace, as a kernel with a long parameter list does.
    long anchor = opening - 1;
    while (anchor > 0 && editor_.byteAt(anchor) == ' ') --anchor;
    const long parenthesis = editor_.byteAt(anchor) == ')' ? editor_.send(Sci::SCI_BRACEMATCH, anchor) : -1;
    const long statement = parenthesis >= 0 ? parenthesis : opening;
    editor_.setIndentation(line, editor_.indentation(editor_.positionOf(statement).line - 1));
}

}  // namespace warpbench::gui
