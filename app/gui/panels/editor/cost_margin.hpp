#pragma once

#include "document/document.hpp"
#include "editor/code_editor.hpp"
#include "editor/line_heat.hpp"
#include "model/line_map.hpp"

namespace warpbench::gui {

/// Beside the editor: each line's instructions and peak of live registers in the chosen function, its share of a
/// profile's samples, and a mark for each line with a finding.
class CostMargin : public QWidget {
    Q_OBJECT

public:
    CostMargin(Document& document, const CodeEditor& editor);

    /// The row of titles that goes above it and the editor.
    QWidget* makeTitles();

    /// Of a line of the editor, as they stand now.
    std::optional<LineCost> costAt(int line) const;
    std::vector<std::size_t> findingsAt(int line) const;
    const LineHeat& heat() const { return heat_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool event(QEvent* event) override;

signals:
    void refreshed();

private:
    void refresh();
    void followEdits();
    /// 0 below the text.
    int lineAt(int y) const;
    std::vector<int> linesInSight() const;
    QString helpFor(int line) const;

    Document& document_;
    const CodeEditor& editor_;
    std::map<int, LineCost> costs_;
    std::multimap<int, std::size_t> findings_;  ///< indices into the document's, by line as built
    LineMap toEditor_;
    LineHeat heat_{document_};
    std::vector<int> painted_;
    int peak_ = 0;
    QFont font_;
    int countWidth_ = 0;
    int liveWidth_ = 0;
    int heatX_ = 0;
    int heatWidth_ = 0;
};

}  // namespace warpbench::gui
