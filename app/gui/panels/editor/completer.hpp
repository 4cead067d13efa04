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

    /// The user has asked for the list.
    void complete();
    const CompletionList& list() const { return *list_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The completion of one name, from its first character to its last.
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
    /// clangd gets one question at a time, so that a slow one is not buried.
    bool isAsking_ = false;
    bool asksAgain_ = false;
    QTimer patience_;
};

}  // namespace warpbench::gui
