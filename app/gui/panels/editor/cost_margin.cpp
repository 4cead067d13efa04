#include "panels/editor/cost_margin.hpp"

#include "diff/compared_kernel.hpp"
#include "document/navigator.hpp"
#include "files/source_file.hpp"
#include "live/live_build.hpp"
#include "live/live_findings.hpp"
#include "live/live_inspection.hpp"
#include "live/live_kernel.hpp"
#include "live/live_pressure.hpp"
#include "live/live_profile.hpp"
#include "live/live_trace.hpp"
#include "report/build/folded_report.hpp"
#include "report/build/text_report.hpp"
#include "widgets/column_titles.hpp"
#include "widgets/heat_cell.hpp"
#include "widgets/icons.hpp"
#include "widgets/pressure_bar.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <QApplication>
#include <QFontMetrics>
#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>
#include <utility>

namespace warpbench::gui {
namespace {

constexpr int costGap = 6;
constexpr int findingMarkSize = 13;

}  // namespace

CostMargin::CostMargin(const Sources& sources, const CodeEditor& editor)
    : source_(sources.source),
      navigator_(sources.navigator),
      builds_(sources.builds),
      kernel_(sources.kernel),
      inspections_(sources.inspections),
      pressure_(sources.pressure),
      findings_(sources.findings),
      profile_(sources.profile),
      trace_(sources.trace),
      editor_(editor) {
    setAccessibleName(tr("Instructions and live registers of each line"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&kernel_, &LiveKernel::changed, this, &CostMargin::refresh);
    connect(&inspections_, &LiveInspection::ptxChanged, this, &CostMargin::refresh);
    connect(&builds_, &LiveBuild::finished, this, &CostMargin::refresh);
    // `LiveFindings::changed` is also emitted for each new trace and profile, so those need no connections here.
    connect(&findings_, &LiveFindings::changed, this, &CostMargin::refresh);
    connect(&pressure_, &LivePressure::changed, this, &CostMargin::refresh);
    connect(&Appearance::instance(), &Appearance::changed, this, &CostMargin::refresh);
    connect(&source_, &SourceFile::snapshotChanged, this, &CostMargin::followEdits);
    connect(&source_, &SourceFile::leaving, this, [this] { keepsTraffic_ = false; });
    connect(&source_, &SourceFile::activeChanged, this, &CostMargin::refresh);
    // Most of the editor's paints are for its caret, and move no line.
    connect(&editor, &Sci::SCN_PAINTED, this, [this] {
        if (linesInSight() != painted_) update();
    });
    refresh();
}

QWidget* CostMargin::makeTitles() {
    auto* titles = new ColumnTitles([this](QPainter& painter, const QRect& area) { paintTitles(painter, area); });
    connect(this, &CostMargin::refreshed, titles, qOverload<>(&QWidget::update));
    connect(&navigator_, &Navigator::linkedLineChanged, titles, qOverload<>(&QWidget::update));
    return titles;
}

void CostMargin::paintTitles(QPainter& painter, const QRect& area) const {
    painter.drawText(QRect(0, 0, countWidth_, area.height()), Qt::AlignRight | Qt::AlignVCenter, tr("Instr"));
    if (liveWidth_ > 0) painter.drawText(area.adjusted(countWidth_ + costGap, 0, 0, 0), Qt::AlignVCenter, tr("Live"));
    if (heatWidth_ > 0) {
        painter.drawText(area.adjusted(heatX_, 0, 0, 0), Qt::AlignVCenter,
                         profile_.whyStale().isEmpty() ? tr("Samples") : tr("Stale"));
    }
    if (trafficWidth_ > 0) {
        QString title = builds_.isStale() ? tr("Stale trace") : tr("Traced / ideal");
        if (trace_.isProvisional()) title = tr("Provisional");
        painter.drawText(area.adjusted(trafficX_, 0, 0, 0), Qt::AlignVCenter, title);
    }
    const QRect rest = area.adjusted(width() + costGap, 0, -costGap, 0);
    if (const QString stall = heat_.headline(navigator_.linkedLine()); !stall.isEmpty()) {
        painter.setPen(theme().text);
        painter.drawText(rest, Qt::AlignVCenter, painter.fontMetrics().elidedText(stall, Qt::ElideRight, rest.width()));
    } else if (const Function* function = kernel_.function()) {
        const fs::path file = defining_file(*builds_.shown(), *inspections_.ptx(), *function);
        const QString kernel = toQt(function->label);
        // Line 0 holds the instructions that come from no line of this file.
        const bool hasCosts = costs_.upper_bound(0) != costs_.end();
        const QString name = hasCosts || file == source_.active().path
                                 ? tr("per-line figures for %1").arg(kernel)
                                 : tr("%1 is in %2 (Ctrl+Alt+K)").arg(kernel, pathText(file.filename()));
        painter.drawText(rest, Qt::AlignVCenter, painter.fontMetrics().elidedText(name, Qt::ElideRight, rest.width()));
    }
}

void CostMargin::refresh() {
    const auto& inspection = inspections_.current();
    const SassCode* code = inspections_.sassCode();
    const auto file =
        code != nullptr ? inspection->sass->listing.file_index(source_.active().path.string()) : std::nullopt;
    const auto pressure = pressure_.of(code);
    costs_ = file ? line_costs(inspection->sass->listing, *code, *file, pressure.get()) : std::map<int, LineCost>{};
    peak_ = pressure ? pressure->peak : 0;
    findingsByLine_.clear();
    for (std::size_t index = 0; index < findings_.entries().size(); ++index) {
        // Kernels that share a finding in a header reach it from different lines, and each of those lines gets a mark.
        std::set<int> lines;
        for (const FindingInFunction* member : findings_.entries()[index].members_on_its_line())
            lines.insert(navigator_.builtLine(member->finding.place));
        for (const int line : lines) findingsByLine_.emplace(line, index);
    }

    font_ = Appearance::instance().codeFont();
    font_.setPointSizeF(font_.pointSizeF() * 0.9);
    const QFontMetrics metrics(font_);
    const bool hasLongCounts = code != nullptr && code->instructions.size() > 9999;
    countWidth_ = costGap + metrics.horizontalAdvance(hasLongCounts ? "000000" : "0000");
    heat_.refresh();
    // Once shown, the traffic column stays. Otherwise a click in a kernel without accesses would shift the text under
    // the mouse.
    keepsTraffic_ =
        kernel_.function() != nullptr && profile_.leavesHeatToTrace() && (keepsTraffic_ || heat_.hasTraffic());
    const bool showsLive = pressure_.isEnabled() && room_ >= Room::forAll;
    const bool showsTraffic = keepsTraffic_ && room_ >= Room::forTraffic;
    liveWidth_ = showsLive ? metrics.horizontalAdvance("00000") : 0;
    heatX_ = countWidth_ + costGap + liveWidth_ + (heat_.isEmpty() ? 0 : costGap);
    heatWidth_ = heat_.isEmpty() ? 0 : metrics.horizontalAdvance("000000");
    trafficX_ = heatX_ + heatWidth_ + (showsTraffic ? costGap : 0);
    trafficWidth_ = showsTraffic ? metrics.horizontalAdvance(QString(trafficCellColumns, '0')) : 0;
    setFixedWidth(trafficX_ + trafficWidth_ + (costGap / 2) + findingMarkSize);
    followEdits();
    update();
    emit refreshed();
}

void CostMargin::fitInto(int width) {
    const int columns = width / QFontMetrics(Appearance::instance().codeFont()).averageCharWidth();
    Room room = Room::forCounts;
    if (columns >= 70) room = Room::forTraffic;
    if (columns >= 82) room = Room::forAll;
    if (room == room_) return;
    room_ = room;
    refresh();
}

void CostMargin::followEdits() {
    const auto& inspection = inspections_.current();
    const LineMap now = inspection ? navigator_.toEditor(*inspection->build) : LineMap();
    const LineMap ofFindings = findings_.build() ? navigator_.toEditor(*findings_.build()) : LineMap();
    if (toEditor_ != now || findingsToEditor_ != ofFindings) update();
    toEditor_ = now;
    findingsToEditor_ = ofFindings;
    if (heat_.followEdits()) update();
}

std::optional<LineCost> CostMargin::costAt(int line) const {
    if (line == 0) return std::nullopt;
    const auto found = costs_.find(toEditor_.backward(line));
    if (found == costs_.end() || found->first == 0) return std::nullopt;
    return found->second;
}

std::vector<std::size_t> CostMargin::findingsAt(int line) const {
    std::vector<std::size_t> indices;
    const int built = line == 0 ? 0 : findingsToEditor_.backward(line);
    if (built == 0) return indices;
    const auto [first, last] = findingsByLine_.equal_range(built);
    for (auto entry = first; entry != last; ++entry) indices.push_back(entry->second);
    return indices;
}

int CostMargin::lineAt(int y) const {
    const long shown = editor_.firstVisibleLine() + (y / editor_.send(Sci::SCI_TEXTHEIGHT));
    const long line = editor_.send(Sci::SCI_DOCLINEFROMVISIBLE, shown);
    // A wrapped line has its figures once, on its first row.
    if (line >= editor_.lines() || editor_.send(Sci::SCI_VISIBLEFROMDOCLINE, line) != shown) return 0;
    return static_cast<int>(line) + 1;
}

std::vector<int> CostMargin::linesInSight() const {
    std::vector<int> lines;
    const auto rowHeight = static_cast<int>(editor_.send(Sci::SCI_TEXTHEIGHT));
    for (int top = 0; top < editor_.viewport()->height(); top += rowHeight) lines.push_back(lineAt(top));
    return lines;
}

void CostMargin::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme& colors = theme();
    painter.fillRect(rect(), colors.base);
    painter.setFont(font_);
    painter.setOpacity(builds_.isStale() ? 0.6 : 1);
    const auto rowHeight = static_cast<int>(editor_.send(Sci::SCI_TEXTHEIGHT));
    painted_ = linesInSight();
    int top = -rowHeight;
    for (const int line : painted_) {
        top += rowHeight;
        if (const auto cost = costAt(line)) {
            painter.setPen(colors.muted);
            painter.drawText(QRect(0, top, countWidth_, rowHeight), Qt::AlignRight | Qt::AlignVCenter,
                             QString::number(cost->instructions));
            if (cost->peak_live && liveWidth_ > 0)
                paintPressureBar(painter, QRectF(countWidth_ + costGap, top, liveWidth_, rowHeight), *cost->peak_live,
                                 peak_);
        }
        heat_.paint(painter, QRectF(heatX_, top, heatWidth_, rowHeight), line);
        if (trafficWidth_ > 0) heat_.paintTraffic(painter, QRectF(trafficX_, top, trafficWidth_, rowHeight), line);
        if (const auto found = findingsAt(line); !found.empty()) {
            findingIcon(findings_.entries().at(found.front()).finding.severity)
                .paint(&painter, width() - findingMarkSize, top + ((rowHeight - findingMarkSize) / 2), findingMarkSize,
                       findingMarkSize);
        }
    }
}

void CostMargin::mousePressEvent(QMouseEvent* event) {
    const int line = lineAt(event->pos().y());
    if (line == 0 || event->button() != Qt::LeftButton) return;
    navigator_.linkLine(line);
    if (const auto found = findingsAt(line); !found.empty())
        emit navigator_.findingRequested(static_cast<int>(found.front()));
}

void CostMargin::wheelEvent(QWheelEvent* event) {
    QApplication::sendEvent(editor_.viewport(), event);
}

QString CostMargin::helpFor(int line) const {
    QStringList lines;
    if (const auto cost = costAt(line)) {
        lines << tr("Line %1 compiles to %2, including inlined code.")
                     .arg(line)
                     .arg(toQt(count_of(static_cast<std::size_t>(cost->instructions), "instruction")));
        if (cost->peak_live)
            lines << tr("Up to %1 registers are live on this line; the function's peak is %2.")
                         .arg(*cost->peak_live)
                         .arg(peak_);
    }
    if (const QString counted = heat_.help(line); !counted.isEmpty()) lines << counted;
    for (const auto index : findingsAt(line)) {
        const FoldedFinding& folded = findings_.entries().at(index);
        const std::string count = folded.members.size() > 1 ? fmt::format(" ({})", sharers_count_text(folded)) : "";
        lines << toQt(fmt::format("{}: {}{}", to_string(folded.finding.id), folded.finding.message, count));
    }
    lines.removeDuplicates();
    return lines.join('\n');
}

bool CostMargin::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTooltip(helpFor(lineAt(help->y()))), this);
    return true;
}

}  // namespace warpbench::gui
