#pragma once

#include "language/code_facts.hpp"

#include <QWidget>

namespace warpbench::gui {

class CodeEditor;

/// The list of completions under the editor's cursor. It is painted into the editor, because making a window for it
/// would hold up typing.
class CompletionList : public QWidget {
    Q_OBJECT

public:
    explicit CompletionList(CodeEditor& editor);

    /// Shows the list with its names under `position`. An empty list hides it.
    void showAt(long position, std::vector<Completion> items);
    const std::vector<Completion>& items() const { return items_; }
    const Completion& current() const { return items_.at(static_cast<std::size_t>(current_)); }
    void moveBy(int rows);

signals:
    void clicked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    int rowHeight() const { return fontMetrics().height() + 4; }
    int rowCount() const { return static_cast<int>(items_.size()); }

    CodeEditor& editor_;
    std::vector<Completion> items_;
    int current_ = 0;
    int first_ = 0;
};

}  // namespace warpbench::gui
