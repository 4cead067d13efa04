#pragma once

#include "language/code_places.hpp"

#include <Qsci/qsciscintilla.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbench::gui {

/// A short name for the class that holds the numbers of Scintilla's messages.
using Sci = QsciScintillaBase;

/// Scintilla with its text as UTF-8, and with places as offsets in bytes. Lines count from 1.
class ScintillaText : public QsciScintilla {
public:
    /// Sends a Scintilla message. SendScintilla's overloads are ambiguous for most mixes of integer types.
    long send(unsigned message, long first = 0, long second = 0) const {
        return SendScintilla(message, static_cast<unsigned long>(first), second);
    }

    /// The view is valid until the next edit.
    std::string_view contents() const;
    /// Returns 0 outside the text.
    char byteAt(long offset) const { return static_cast<char>(send(SCI_GETCHARAT, offset)); }
    std::string textBetween(long start, long end) const;
    void replaceRange(long start, long end, std::string_view text);

    long lineStart(long offset) const { return send(SCI_POSITIONFROMLINE, send(SCI_LINEFROMPOSITION, offset)); }
    TextPosition positionOf(long offset) const;
    long offsetOf(TextPosition position) const;

    long caret() const { return send(SCI_GETCURRENTPOS); }
    int currentLine() const;
    std::string lineBeforeCaret() const { return textBetween(lineStart(caret()), caret()); }
    std::string wordAtCaret() const;
    /// `hasSelectedText` may be out of date until the editor is next painted.
    bool hasSelection() const { return send(SCI_GETSELECTIONEMPTY) == 0; }

    /// Runs the lexer as far as `offset`. Matching braces and finding comments need styles, which new text lacks.
    void styleUpTo(long offset) const;
    void clearIndicator(int indicator) const;
    void fillIndicator(int indicator, long start, long end) const;

    enum class Side : std::uint8_t { above, below };
    /// Returns where a child widget is to stand by the caret's line: on `side` if it fits there, and `inset` pixels to
    /// the left of the character at `offset`.
    QRect placeBeside(long offset, QSize size, Side side, int inset) const;
};

}  // namespace warpbench::gui
