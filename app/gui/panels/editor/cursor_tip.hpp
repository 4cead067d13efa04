#pragma once

#include <QLabel>

namespace warpbench::gui {

class CodeEditor;
class LiveClangd;
class SourceFile;

/// A note above the editor's cursor. It shows the parameters of the call that is being typed, or a command's short
/// answer, which the next key dismisses.
class CursorTip : public QLabel {
public:
    CursorTip(CodeEditor& editor, const SourceFile& source, LiveClangd& clangd);

    void say(const QString& text);
    /// Shows the parameters of the call that the cursor is in, until it leaves that call.
    void followCall();
    void dismiss();

private:
    void afterKey(QChar typed, int key);
    void showMarkup(const QString& markup);

    CodeEditor& editor_;
    const SourceFile& source_;
    LiveClangd& clangd_;
    bool followsCall_ = false;
    bool isAsking_ = false;
    bool asksAgain_ = false;
};

}  // namespace warpbench::gui
