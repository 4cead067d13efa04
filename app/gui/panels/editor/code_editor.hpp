#pragma once

#include <Qsci/qsciscintilla.h>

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
    enum Indicator : std::uint8_t { errorSquiggle = 8, warningSquiggle, searchMatch, matchedBrace, unmatchedBrace };
    enum Marker : std::uint8_t { errorMark, warningMark };

    CodeEditor();

    /// A text with its undo history, and where the user was in it. It must not outlive the editor.
    struct Page {
        std::shared_ptr<void> document{};  ///< Scintilla's document. Null stands for a new, empty one.
        long firstLine = 0;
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

    int currentLine() const;
    /// `column` is in bytes. A column of 0 means the line's first character that is not blank.
    void goTo(int line, int column = 0);
    void toggleComment();
    void completeWord();

    /// Sends a Scintilla message. SendScintilla's overloads are ambiguous for most mixes of integer types.
    long send(unsigned message, long first = 0, long second = 0) const {
        return SendScintilla(message, static_cast<unsigned long>(first), second);
    }
    long sendText(unsigned message, std::string_view text) const {
        return SendScintilla(message, static_cast<uintptr_t>(text.size()), text.data());
    }

signals:
    /// The user clicked a line with Ctrl held.
    void lineClicked(int line);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;

private:
    void setUpMarginsAndIndicators();
    void freeKeysForMenus();
    void applyAppearance();
    void fitLineNumbers();
    void afterTyping(int character);
    void indentNewLine(int line);
    void indentClosingBrace(int line);

    CudaLexer* cuda_;
    PtxLexer* ptx_;
    bool completionChosen_ = false;
};

}  // namespace warpbench::gui
