#pragma once

#include "panels/editor/scintilla_text.hpp"
#include "panels/editor/typing_aid.hpp"

#include <functional>
#include <memory>
#include <string_view>

namespace warpbench::gui {

class CudaLexer;
class PtxLexer;

/// A text editor set up for CUDA and PTX. It knows nothing of builds. Lines and columns count from 1.
class CodeEditor : public ScintillaText {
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

    /// Runs `change` as one step of undo, and emits `edited` at most once for it.
    void inOneStep(const std::function<void()>& change);
    /// The ranges all refer to the text as it is now.
    void applyEdits(std::vector<TextEdit> edits);
    void toggleComment();
    void moveLines(Side side);
    void undo() override;
    void redo() override;

    /// Whether the byte at an offset is in a comment or a string.
    bool isProseAt(long offset) const;
    /// `column` is in bytes. A column of 0 means the line's first character that is not blank.
    void goTo(int line, int column = 0);

signals:
    /// The text has changed. Unlike `textChanged`, it comes once for a key or a command.
    void edited();
    /// A key has had its effect. `typed` is as `TypingAid::typedBy` gives it.
    void keyHandled(QChar typed, int key);
    /// The user has clicked, scrolled or left the editor, so any list or tip at the cursor should close.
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
    /// Holds back `edited` while `change` runs, and then emits it once if the text has changed.
    void announcingOnce(const std::function<void()>& change);

    CudaLexer* cuda_;
    PtxLexer* ptx_;
    TypingAid typing_{*this};
    bool holdsEdited_ = false;
    bool isEditPending_ = false;
    bool hasLitWord_ = false;
};

}  // namespace warpbench::gui
