#include "panels/editor/scintilla_text.hpp"

#include <algorithm>

namespace warpbench::gui {

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the text, through a const Scintilla call
void ScintillaText::replaceRange(long start, long end, std::string_view text) {
    if (start == end && text.empty()) return;
    send(SCI_SETTARGETRANGE, start, end);
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(text.size()), std::string(text).c_str());
}

std::string_view ScintillaText::contents() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

TextPosition ScintillaText::positionOf(long offset) const {
    return {static_cast<int>(send(SCI_LINEFROMPOSITION, offset)) + 1, static_cast<int>(offset - lineStart(offset))};
}

long ScintillaText::offsetOf(TextPosition position) const {
    if (position.line > lines()) return length();
    return std::min<long>(send(SCI_POSITIONFROMLINE, position.line - 1) + position.column, length());
}

std::string ScintillaText::textBetween(long start, long end) const {
    if (end <= start) return {};
    // The array that QScintilla returns ends in a null.
    return bytes(static_cast<int>(start), static_cast<int>(end)).left(end - start).toStdString();
}

std::string ScintillaText::wordAtCaret() const {
    long start = caret();
    while (start > 0 && is_name_byte(byteAt(start - 1))) --start;
    long end = caret();
    while (is_name_byte(byteAt(end))) ++end;
    return textBetween(start, end);
}

void ScintillaText::styleUpTo(long offset) const {
    if (const long styled = send(SCI_GETENDSTYLED); styled < offset) send(SCI_COLOURISE, lineStart(styled), offset);
}

void ScintillaText::clearIndicator(int indicator) const {
    send(SCI_SETINDICATORCURRENT, indicator);
    send(SCI_INDICATORCLEARRANGE, 0, length());
}

void ScintillaText::fillIndicator(int indicator, long start, long end) const {
    send(SCI_SETINDICATORCURRENT, indicator);
    send(SCI_INDICATORFILLRANGE, start, end - start);
}

QRect ScintillaText::placeBeside(long offset, QSize size, Side side, int inset) const {
    const QRect room = viewport()->geometry();
    size.setWidth(std::min(size.width(), room.width()));
    const auto left = static_cast<int>(send(SCI_POINTXFROMPOSITION, 0, offset)) - inset;
    const auto top = static_cast<int>(send(SCI_POINTYFROMPOSITION, 0, caret()));
    const int above = top - size.height() - 1;
    const int below = top + static_cast<int>(send(SCI_TEXTHEIGHT)) + 1;
    const bool goesAbove = above >= 0 && (side == Side::above || below + size.height() > room.height());
    return {{std::clamp(left, 0, room.width() - size.width()), goesAbove ? above : below}, size};
}

int ScintillaText::currentLine() const {
    return static_cast<int>(send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS))) + 1;
}

}  // namespace warpbench::gui
