#include "panels/editor/cursor_tip.hpp"

#include "live/live_clangd.hpp"
#include "panels/editor/code_editor.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

namespace warpbench::gui {
namespace {

QString signatureMarkup(const CallSignature& call) {
    const auto escaped = [](const std::string& text) { return toQt(text).toHtmlEscaped(); };
    QString markup = escaped(call.before) + "<b><u>" + escaped(call.parameter) + "</u></b>" + escaped(call.after);
    if (call.other_overloads > 0) {
        markup += "<span style='color:" + theme().muted.name() + "'>  and " +
                  toQt(count_of(call.other_overloads, "other overload")) + "</span>";
    }
    return markup;
}

}  // namespace

CursorTip::CursorTip(CodeEditor& editor, const SourceFile& source, LiveClangd& clangd)
    : QLabel(&editor), editor_(editor), source_(source), clangd_(clangd) {
    setObjectName("cursorTip");
    setTextFormat(Qt::RichText);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    connect(&editor, &CodeEditor::keyHandled, this, &CursorTip::afterKey);
    connect(&editor, &CodeEditor::interrupted, this, &CursorTip::dismiss);
}

void CursorTip::say(const QString& text) {
    followsCall_ = false;
    showMarkup(text.toHtmlEscaped());
}

void CursorTip::dismiss() {
    followsCall_ = false;
    hide();
}

void CursorTip::afterKey(QChar typed, int key) {
    const bool startsArgument = (typed == '(' || typed == ',') && !editor_.isProseAt(editor_.caret() - 1);
    const bool isInSameArgument = typed.isLetterOrNumber() || typed == '_' || typed == ' ';
    if (key == Qt::Key_Escape || key == Qt::Key_Up || key == Qt::Key_Down || typed == ';') {
        dismiss();
    } else if (startsArgument || (followsCall_ && !isInSameArgument)) {
        followCall();
    } else if (!followsCall_) {
        hide();
    }
}

void CursorTip::followCall() {
    followsCall_ = true;
    asksAgain_ = isAsking_;
    if (isAsking_) return;
    const auto client = clangd_.client();
    if (!client) {
        dismiss();
        return;
    }
    isAsking_ = true;
    (*client)->signature(source_.active().path, editor_.positionOf(editor_.caret()),
                         [this](const Result<std::optional<CallSignature>>& call) {
                             isAsking_ = false;
                             if (!followsCall_) return;
                             if (asksAgain_ && call) {
                                 followCall();
                             } else if (call && *call) {
                                 showMarkup(signatureMarkup(**call));
                             } else {
                                 dismiss();
                             }
                         });
}

void CursorTip::showMarkup(const QString& markup) {
    setFont(Appearance::fixedFont());
    setWordWrap(false);
    setText("<span style='white-space:pre-wrap'>" + markup + "</span>");
    QSize wanted = sizeHint();
    if (const int room = editor_.viewport()->width() - 16; wanted.width() > room) {
        setWordWrap(true);
        wanted = {room, heightForWidth(room)};
    }
    // The tip is placed at the start of the line's text, so that it stands still while the call is typed.
    const long start = editor_.send(Sci::SCI_GETLINEINDENTPOSITION, editor_.currentLine() - 1);
    setGeometry(editor_.placeBeside(start, wanted, CodeEditor::Side::above, 7));
    show();
}

}  // namespace warpbench::gui
