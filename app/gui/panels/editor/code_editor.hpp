#pragma once

#include "language/code_places.hpp"
#include "panels/editor/typing_aid.hpp"

#include <Qsci/qsciscintilla.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace warpbench::gui {

class CudaLexer;
class PtxLexer;

/// A short name for the class that holds the numbers of Scintilla's messages.
using Sci = QsciScintillaBase;

/// A text editor set up for CUDA and PTX. It knows nothing of builds. Lines and columns count from 1.
class CodeEditor : public QsciScintilla {
    Q_OBJECT

public:
    /// Scintilla's numbers for what is drawn over the text.
    enum Indicator : std::uint8_t {
        errorSquiggle = 8,
        warningSquiggle,
        searchMatch,
        matchedBrace,
        unmatchedBrace,
        sameWord,
        skippedCode,
        addedCloser
    };
    enum Marker : std::uint8_t { errorMark, warningMark };

    CodeEditor();

    /// A text with its undo history, and where the user was in it. It must not outlive the editor.
    struct Page {
        std::shared_ptr<void> document{};  ///< Scintilla's document. Null stands for a new, empty one.
        long firstLine = 0;
        long leftmostPixel = 0;
        long anchor = 0;
        long caret = 0;
    };

    Page page() const;
    void showPage(const Page& page);

    void setPtx(bool ptx);
    /// Starts afresh, with no undo history.
    void load(std::string_view text);
    /// Changes only the lines that differ, as one step that can be undone, so the cursor and the view stay.
    void replaceContents(std::string_view text);
    /// Returns the text in UTF-8. The view is valid until the next edit.
    std::string_view contents() const;

    /// Makes all that `change` does one step of undo, and one `edited`.
    void inOneStep(const std::function<void()>& change);
    void replaceRange(long start, long end, std::string_view text);
    /// The ranges all refer to the text as it is now.
    void applyEdits(std::vector<TextEdit> edits);
    void toggleComment();
    void undo() override;
    void redo() override;

    /// `hasSelectedText` may be out of date until the editor is next painted.
    bool hasSelection() const { return send(SCI_GETSELECTIONEMPTY) == 0; }

    // These take and give offsets in bytes.
    long caret() const { return send(SCI_GETCURRENTPOS); }
    long lineStart(long offset) const { return send(SCI_POSITIONFROMLINE, send(SCI_LINEFROMPOSITION, offset)); }
    TextPosition positionOf(long offset) const;
    long offsetOf(TextPosition position) const;
    /// Returns 0 outside the text.
    char byteAt(long offset) const { return static_cast<char>(send(SCI_GETCHARAT, offset)); }
    std::string textBetween(long start, long end) const;
    std::string lineBeforeCaret() const { return textBetween(lineStart(caret()), caret()); }
    std::string wordAtCaret() const;
    /// Styles tell braces and comments from code, and newly typed text has none yet.
    void styleUpTo(long offset) const;
    /// Whether a byte is in a comment or a string.
    bool isProseAt(long offset) const;
    void clearIndicator(Indicator indicator) const;
    void fillIndicator(Indicator indicator, long start, long end) const;

    int currentLine() const;
    /// `column` is in bytes. A column of 0 means the line's first character that is not blank.
    void goTo(int line, int column = 0);

    enum class Side : std::uint8_t { above, below };
    /// Returns where a child widget is to stand beside a character: on `side` if it fits there, and `inset` pixels to
    /// the left.
    QRect placeBeside(long offset, QSize size, Side side, int inset) const;

    /// Sends a Scintilla message. SendScintilla's overloads are ambiguous for most mixes of integer types.
    long send(unsigned message, long first = 0, long second = 0) const {
        return SendScintilla(message, static_cast<unsigned long>(first), second);
    }

signals:
    /// The text has changed. Unlike `textChanged`, it comes once for a key or a command.
    void edited();
    /// A key has had its effect. `typed` is as `TypingAid::typedBy` gives it.
    void keyHandled(QChar typed, int key);
    /// The user has clicked, scrolled or turned elsewhere, so whatever is shown at the cursor is to go.
    void interrupted();
    /// The user clicked with Ctrl held.
    void linkClicked();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;

private:
    void setUpMarginsAndIndicators();
    void freeKeysForMenus();
    void applyAppearance();
    void fitLineNumbers();
    void followIndentation();
    void lightSelectedWord();
    void interrupt();
    void announcingOnce(const std::function<void()>& change);

    CudaLexer* cuda_;
    PtxLexer* ptx_;
    TypingAid typing_{*this};
    bool holdsEdited_ = false;
    bool isEditPending_ = false;
    bool hasLitWord_ = false;
};

}  // namespace warpbench::gui
