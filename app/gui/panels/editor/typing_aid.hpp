#pragma once

#include <QChar>
#include <QKeyEvent>
#include <string>
#include <vector>

namespace warpbench::gui {

class CodeEditor;

/// Helps with typing: it closes brackets, indents lines, and makes each word one step of undo.
class TypingAid {
public:
    explicit TypingAid(CodeEditor& editor) : editor_(editor) {}

    /// Returns the character that a key types, which is a line feed for Enter and null for any other key.
    static QChar typedBy(const QKeyEvent& key);

    /// Sees a key before Scintilla does. Returns true if it has handled the key, which Scintilla then must not get.
    bool beforeKey(const QKeyEvent& key);
    void afterTyping(QChar typed);
    /// Ends the step of undo that typing has begun. It must be called before any other change to the text.
    void endStep();
    /// Makes the closing brackets that were added automatically into ordinary text, which typing no longer steps over.
    void forgetClosers();

private:
    void continueStep(QChar typed);
    bool isOurCloser(long position) const;
    bool stepOverCloser(char typed);
    bool surroundSelection(char opener);
    bool deletePair();
    void closeBracket(char opener);
    std::vector<std::string> linesAbove(int line) const;
    void indentNewLine(int line);
    void indentClosingBrace(int line);

    CodeEditor& editor_;
    /// The last character of the open step of undo. It is null while no step is open.
    QChar lastTyped_;
};

}  // namespace warpbench::gui
