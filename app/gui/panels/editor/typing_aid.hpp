#pragma once

#include <QChar>
#include <QKeyEvent>
#include <string>
#include <vector>

namespace warpbench::gui {

class CodeEditor;

/// What an editor adds to typing: brackets that close, indentation, and steps of undo that are one word long.
class TypingAid {
public:
    explicit TypingAid(CodeEditor& editor) : editor_(editor) {}

    /// Returns the character that a key types, which is a line feed for Enter and null for any other key.
    static QChar typedBy(const QKeyEvent& key);

    /// Returns true if it has done all that the key is to do.
    bool beforeKey(const QKeyEvent& key);
    void afterTyping(QChar typed);
    /// Ends the step of undo that typing has begun. It must be called before any other change to the text.
    void endStep();
    /// The cursor has been put somewhere else, so the brackets that were closed here are now ordinary text.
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
    /// It is null while no step is open.
    QChar lastTyped_;
};

}  // namespace warpbench::gui
