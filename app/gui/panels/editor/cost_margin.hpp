#pragma once

#include "analysis/pressure.hpp"
#include "model/line_map.hpp"
#include "panels/editor/code_editor.hpp"
#include "panels/editor/line_heat.hpp"

#include <map>

class QPainter;

namespace warpbench::gui {

class LiveBuild;
class LiveFindings;
class LiveInspection;
class LiveKernel;
class LivePressure;
class LiveProfile;
class LiveTrace;
class Navigator;
class SourceFile;

/// The margin beside the editor. For each line of the chosen function it shows the number of instructions, the peak of
/// live registers, the share of a profile's samples or the traced traffic, and a mark if the line has a finding.
class CostMargin : public QWidget {
    Q_OBJECT

public:
    struct Sources {
        const SourceFile& source;
        Navigator& navigator;
        const LiveBuild& builds;
        const LiveKernel& kernel;
        const LiveInspection& inspections;
        const LivePressure& pressure;
        const LiveFindings& findings;
        const LiveProfile& profile;
        const LiveTrace& trace;
    };

    CostMargin(const Sources& sources, const CodeEditor& editor);

    /// Creates the row of titles that goes above the margin and the editor.
    QWidget* makeTitles();
    /// Hides as many columns as needed to leave room for the code in a pane of this width.
    void fitInto(int width);

    /// These two take a line of the text as it is in the editor now.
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
    enum class Room : std::uint8_t { forCounts, forTraffic, forAll };

    void paintTitles(QPainter& painter, const QRect& area) const;
    void refresh();
    void followEdits();
    /// Returns the editor's line at pixel `y`. It is 0 below the text, and on the later rows of a wrapped line.
    int lineAt(int y) const;
    std::vector<int> linesInSight() const;
    QString helpFor(int line) const;

    const SourceFile& source_;
    Navigator& navigator_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const LivePressure& pressure_;
    const LiveFindings& findings_;
    const LiveProfile& profile_;
    const LiveTrace& trace_;
    const CodeEditor& editor_;
    std::map<int, LineCost> costs_;
    std::multimap<int, std::size_t> findingsByLine_;  ///< Indices of `findings_`, by the line as it was built.
    LineMap toEditor_;
    LineMap findingsToEditor_;
    LineHeat heat_{source_, navigator_, profile_, trace_};
    std::vector<int> painted_;
    Room room_ = Room::forAll;
    bool keepsTraffic_ = false;  ///< The traffic column has been needed, and stays for kernels that have no accesses.
    int peak_ = 0;
    QFont font_;
    int countWidth_ = 0;
    int liveWidth_ = 0;
    int heatX_ = 0;
    int heatWidth_ = 0;
    int trafficX_ = 0;
    int trafficWidth_ = 0;
};

}  // namespace warpbench::gui
