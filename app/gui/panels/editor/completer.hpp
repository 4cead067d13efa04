#pragma once

#include "language/completing.hpp"

#include <QObject>
#include <QTimer>

namespace warpbench::gui {

class CodeEditor;
class CompletionList;
class LiveClangd;
class SourceFile;

/// Offers completions while the user types. They are clangd's if it answers in time, and otherwise the words of the
/// file and of CUDA.
class Completer : public QObject {
public:
    Completer(CodeEditor& editor, const SourceFile& source, LiveClangd& clangd);

    /// Opens the list at the user's request, however little has been typed.
    void complete();
    const CompletionList& list() const { return *list_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The state of the completion while one name is being typed.
    struct Attempt {
        long start = 0;
        CompletionSpot::Kind kind = CompletionSpot::Kind::name;
        bool wasAskedFor = false;
        /// The user has moved in the list, so Enter completes, and a late answer must not change the rows.
        bool isChoosing = false;
        std::optional<std::vector<Completion>> offered{};
        std::vector<Completion> cudaHeaders{};
    };

    void afterKey(QChar typed, int key);
    void follow(bool wasAskedFor);
    void ask();
    void take(long start, const Result<Completions>& answer);
    void show();
    void accept();
    void close();
    std::string typed() const;

    CodeEditor& editor_;
    const SourceFile& source_;
    LiveClangd& clangd_;
    CompletionList* list_;
    std::optional<Attempt> attempt_;
    /// clangd gets one question at a time, so that questions do not pile up behind a slow one.
    bool isAsking_ = false;
    bool asksAgain_ = false;  ///< More was typed while clangd was working, so its answer prompts another question.
    QTimer patience_;
};

}  // namespace warpbench::gui
