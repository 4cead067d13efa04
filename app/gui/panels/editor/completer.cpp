#include "panels/editor/completer.hpp"

#include "live/live_clangd.hpp"
#include "panels/editor/code_editor.hpp"
#include "panels/editor/completion_list.hpp"
#include "panels/editor/lexers.hpp"

#include <QKeyEvent>

namespace warpbench::gui {
namespace {

/// A list comes up by itself once a name has this many characters.
constexpr std::size_t charactersBeforeAList = 3;

void append(std::vector<Completion>& all, const std::vector<Completion>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Completer::Completer(CodeEditor& editor, const SourceFile& source, LiveClangd& clangd)
    : QObject(&editor), editor_(editor), source_(source), clangd_(clangd), list_(new CompletionList(editor)) {
    // The file's own words are offered only if clangd takes longer than this, so that an open list seldom changes.
    patience_.setSingleShot(true);
    patience_.setInterval(200);
    connect(&patience_, &QTimer::timeout, this, &Completer::show);
    connect(&editor, &CodeEditor::keyHandled, this, &Completer::afterKey);
    connect(&editor, &CodeEditor::interrupted, this, &Completer::close);
    connect(list_, &CompletionList::clicked, this, &Completer::accept);
    editor.installEventFilter(this);
}

void Completer::complete() {
    close();
    follow(true);
}

void Completer::afterKey(QChar typed, int key) {
    if (!typed.isNull() || (attempt_ && key == Qt::Key_Backspace)) {
        follow(false);
    } else {
        close();
    }
}

void Completer::follow(bool wasAskedFor) {
    const std::string line = editor_.lineBeforeCaret();
    const auto spot = completion_spot(line);
    const bool isInclude = spot && spot->kind == CompletionSpot::Kind::include;
    if (!spot || editor_.isReadOnly() || (!isInclude && !wasAskedFor && editor_.isProseAt(editor_.caret() - 1))) {
        close();
        return;
    }
    const long start = editor_.lineStart(editor_.caret()) + spot->column;
    if (!attempt_ || attempt_->start != start) {
        close();
        const bool isShort = line.size() - static_cast<std::size_t>(spot->column) < charactersBeforeAList;
        if (!wasAskedFor && spot->kind == CompletionSpot::Kind::name && isShort) return;
        attempt_ = Attempt{start, spot->kind, wasAskedFor};
        if (isInclude) attempt_->cudaHeaders = cuda_headers_for(line, source_.active().path, clangd_.options());
    }
    attempt_->isChoosing = false;
    ask();
    if (!isAsking_ || list_->isVisible()) {
        show();
    } else if (!patience_.isActive()) {
        patience_.start();
    }
}

void Completer::ask() {
    asksAgain_ = isAsking_;
    if (isAsking_) return;
    const auto client = clangd_.client();
    if (!client) return;
    isAsking_ = true;
    (*client)->complete(source_.active().path, editor_.positionOf(editor_.caret()),
                        [this, start = attempt_->start](const Result<Completions>& answer) { take(start, answer); });
}

void Completer::take(long start, const Result<Completions>& answer) {
    isAsking_ = false;
    if (!attempt_) return;
    if (attempt_->start == start && !attempt_->isChoosing) {
        if (answer && answer->column == editor_.positionOf(start).column) attempt_->offered = answer->items;
        show();
    }
    if (asksAgain_ && answer) ask();
}

std::string Completer::typed() const {
    return editor_.textBetween(attempt_->start, editor_.caret());
}

void Completer::show() {
    patience_.stop();
    if (!attempt_) return;
    const std::string start = typed();
    const bool isName = attempt_->kind == CompletionSpot::Kind::name;
    const bool hasAnswer = attempt_->offered && !attempt_->offered->empty();
    const bool mayGuess = attempt_->kind != CompletionSpot::Kind::include &&
                          (attempt_->wasAskedFor || start.size() >= charactersBeforeAList);
    std::vector<Completion> all = attempt_->cudaHeaders;
    if (isName && start.starts_with('_')) {
        append(all, words_starting_with(start, "", CudaLexer::words()));
        append(all, words_starting_with(start, "", clangd_.intrinsics()));
    }
    if (hasAnswer) {
        append(all, *attempt_->offered);
    } else if (mayGuess) {
        append(all, words_starting_with(start, editor_.contents(), CudaLexer::words()));
    }

    std::vector<Completion> matches = best_matches(start, all);
    if (!attempt_->wasAskedFor && !matches.empty()) {
        // The user may be typing a new name, so a list that opens by itself leaves out names that match only loosely.
        if (isName) std::erase_if(matches, [&](const Completion& each) { return !each.name.starts_with(start); });
        // After a dot, clangd's first offer is the keyword `template`.
        if (start.empty())
            std::erase_if(matches, [](const Completion& each) { return each.kind == Completion::Kind::keyword; });
        // A name that has been typed in full needs no list.
        if (matches.size() == 1 && matches.front().name == start) matches.clear();
    }
    list_->showAt(attempt_->start, std::move(matches));
}

void Completer::accept() {
    const Completion chosen = list_->current();
    const long start = attempt_->start;
    // The completion of a header ends in its closing quote or bracket, which may already follow the cursor.
    const bool isClosed =
        chosen.kind == Completion::Kind::file && chosen.text.ends_with(editor_.byteAt(editor_.caret()));
    editor_.inOneStep([&] {
        editor_.replaceRange(start, editor_.caret() + (isClosed ? 1 : 0), chosen.text);
        editor_.send(Sci::SCI_GOTOPOS, start + static_cast<long>(chosen.text.size()));
    });
    close();
    if (chosen.text.ends_with('/')) follow(true);
}

void Completer::close() {
    attempt_.reset();
    patience_.stop();
    list_->hide();
}

bool Completer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !list_->isVisible()) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if ((key->modifiers() & ~Qt::KeypadModifier) != Qt::NoModifier) return false;
    const auto move = [this](int rows) {
        attempt_->isChoosing = true;
        list_->moveBy(rows);
        return true;
    };
    switch (key->key()) {
        case Qt::Key_Up:
            return move(-1);
        case Qt::Key_Down:
            return move(1);
        case Qt::Key_PageUp:
            return move(-8);
        case Qt::Key_PageDown:
            return move(8);
        case Qt::Key_Escape:
            close();
            return true;
        case Qt::Key_Return:
        case Qt::Key_Enter:
            // A list that came up unasked must not take the Enter that ends a line.
            if (!attempt_->wasAskedFor && !attempt_->isChoosing) return false;
            [[fallthrough]];
        case Qt::Key_Tab:
            accept();
            return true;
        default:
            return false;
    }
}

}  // namespace warpbench::gui
