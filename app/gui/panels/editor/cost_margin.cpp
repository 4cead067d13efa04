#include "editor/cost_margin.hpp"

#include "diff/side.hpp"
#include "report/text_report.hpp"
#include "widgets/column_titles.hpp"
#include "widgets/icons.hpp"
#include "widgets/pressure_bar.hpp"
#include "widgets/strings.hpp"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace warpbench::gui {
namespace {

using Sci = QsciScintillaBase;

constexpr int gap = 6;
constexpr int markSize = 13;

}  // namespace

CostMargin::CostMargin(Document& document, const CodeEditor& editor) : document_(document), editor_(editor) {
    setAccessibleName(tr("Instructions and live registers of each line"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&document.builds, &LiveBuild::shownChanged, this, &CostMargin::refresh);
    connect(&document.builds, &LiveBuild::finished, this, &CostMargin::refresh);
    connect(&document.reading, &LiveReading::findingsChanged, this, &CostMargin::refresh);
    connect(&document.pressure, &LivePressure::changed, this, &CostMargin::refresh);
    connect(&Appearance::instance(), &Appearance::changed, this, &CostMargin::refresh);
    connect(&document.source, &SourceFile::snapshotChanged, this, &CostMargin::followEdits);
    connect(&document.source, &SourceFile::activeChanged, this, &CostMargin::refresh);
    // Most of the editor's paints are for its caret, and move no line.
    connect(&editor, &Sci::SCN_PAINTED, this, [this] {
        if (linesInSight() != painted_) update();
    });
    refresh();
}

QWidget* CostMargin::makeTitles() {
    auto* titles = new ColumnTitles([this](QPainter& painter, const QRect& area) {
        painter.drawText(QRect(0, 0, countWidth_, area.height()), Qt::AlignRight | Qt::AlignVCenter, tr("Instr"));
        if (liveWidth_ > 0) painter.drawText(area.adjusted(countWidth_ + gap, 0, 0, 0), Qt::AlignVCenter, tr("Live"));
        if (heatWidth_ > 0) {
            painter.drawText(area.adjusted(heatX_, 0, 0, 0), Qt::AlignVCenter,
                             document_.profile.whyStale().isEmpty() ? tr("Samples") : tr("Stale"));
        }
        const QRect rest = area.adjusted(width() + gap, 0, -gap, 0);
        if (const QString stall = heat_.headline(document_.linkedLine()); !stall.isEmpty()) {
            painter.setPen(theme().text);
            painter.drawText(rest, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(stall, Qt::ElideRight, rest.width()));
        } else if (const Function* function = document_.builds.function()) {
            const fs::path file = defining_file(*document_.builds.shown(), *document_.builds.ptx(), *function);
            const QString kernel = toQt(shortened(compact_name(function->short_name)));
            const QString name = costs_.upper_bound(0) != costs_.end() || file == document_.source.active().path
                                     ? tr("for each line, in %1").arg(kernel)
                                     : tr("%1 is in %2 (F12)").arg(kernel, pathText(file.filename()));
            painter.drawText(rest, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(name, Qt::ElideRight, rest.width()));
        }
    });
    connect(this, &CostMargin::refreshed, titles, qOverload<>(&QWidget::update));
    connect(&document_, &Document::linkedLineChanged, titles, qOverload<>(&QWidget::update));
    return titles;
}

void CostMargin::refresh() {
    const auto& inspection = document_.builds.inspection();
    const SassCode* code = document_.builds.sassCode();
    const auto file =
        code != nullptr ? inspection->sass->listing.file_index(document_.source.active().path.string()) : std::nullopt;
    const auto pressure = document_.pressure.of(code);
    costs_ = file ? line_costs(inspection->sass->listing, *code, *file, pressure.get()) : std::map<int, LineCost>{};
    peak_ = pressure ? pressure->peak : 0;
    findings_.clear();
    for (const auto& entry : document_.reading.findings())
        findings_.emplace(document_.builtLine(entry.finding.place), findings_.size());

    font_ = Appearance::instance().codeFont();
    font_.setPointSizeF(font_.pointSizeF() * 0.9);
    const QFontMetrics metrics(font_);
    countWidth_ =
        gap + metrics.horizontalAdvance(code != nullptr && code->instructions.size() > 9999 ? "000000" : "0000");
    liveWidth_ = document_.pressure.isEnabled() ? metrics.horizontalAdvance("00000") : 0;
    heat_.refresh();
    heatX_ = countWidth_ + gap + liveWidth_ + (heat_.isEmpty() ? 0 : gap);
    heatWidth_ = heat_.isEmpty() ? 0 : metrics.horizontalAdvance("000000");
    setFixedWidth(heatX_ + heatWidth_ + (gap / 2) + markSize);
    followEdits();
    update();
    emit refreshed();
}

void CostMargin::followEdits() {
    const auto& inspection = document_.builds.inspection();
    const LineMap now = inspection ? document_.toEditor(*inspection->build) : LineMap();
    if (std::exchange(toEditor_, now) != now) update();
    if (heat_.followEdits()) update();
}

std::optional<LineCost> CostMargin::costAt(int line) const {
    const auto found = costs_.find(toEditor_.backward(line));
    return line == 0 || found == costs_.end() || found->first == 0 ? std::nullopt : std::optional(found->second);
}

std::vector<std::size_t> CostMargin::findingsAt(int line) const {
    std::vector<std::size_t> indices;
    const int built = line == 0 ? 0 : toEditor_.backward(line);
    for (auto [entry, end] = findings_.equal_range(built); built != 0 && entry != end; ++entry)
        indices.push_back(entry->second);
    return indices;
}

int CostMargin::lineAt(int y) const {
    const long shown = editor_.firstVisibleLine() + (y / editor_.send(Sci::SCI_TEXTHEIGHT));
    const long line = editor_.send(Sci::SCI_DOCLINEFROMVISIBLE, shown);
    // A wrapped line has its figures once, on its first row.
    return line < editor_.lines() && editor_.send(Sci::SCI_VISIBLEFROMDOCLINE, line) == shown
               ? static_cast<int>(line) + 1
               : 0;
}

std::vector<int> CostMargin::linesInSight() const {
    std::vector<int> lines;
    const auto rowHeight = static_cast<int>(editor_.send(Sci::SCI_TEXTHEIGHT));
    for (int top = 0; top < editor_.viewport()->height(); top += rowHeight) lines.push_back(lineAt(top));
    return lines;
}

void CostMargin::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme& t = theme();
    painter.fillRect(rect(), t.base);
    painter.setFont(font_);
    painter.setOpacity(document_.builds.isStale() ? 0.6 : 1);
    const auto rowHeight = static_cast<int>(editor_.send(Sci::SCI_TEXTHEIGHT));
    painted_ = linesInSight();
    int top = -rowHeight;
    for (const int line : painted_) {
        top += rowHeight;
        if (const auto cost = costAt(line)) {
            painter.setPen(t.muted);
            painter.drawText(QRect(0, top, countWidth_, rowHeight), Qt::AlignRight | Qt::AlignVCenter,
                             QString::number(cost->instructions));
            if (cost->peak_live)
                paintPressureBar(painter, QRectF(countWidth_ + gap, top, liveWidth_, rowHeight), *cost->peak_live,
                                 peak_);
        }
        heat_.paint(painter, QRectF(heatX_, top, heatWidth_, rowHeight), line);
        if (const auto found = findingsAt(line); !found.empty()) {
            findingIcon(document_.reading.findings().at(found.front()).finding.severity)
                .paint(&painter, width() - markSize, top, markSize, rowHeight);
        }
    }
}

void CostMargin::mousePressEvent(QMouseEvent* event) {
    const int line = lineAt(event->pos().y());
    if (line == 0 || event->button() != Qt::LeftButton) return;
    document_.linkLine(line);
    if (const auto found = findingsAt(line); !found.empty())
        emit document_.findingRequested(static_cast<int>(found.front()));
}

void CostMargin::wheelEvent(QWheelEvent* event) {
    QApplication::sendEvent(editor_.viewport(), event);
}

QString CostMargin::helpFor(int line) const {
    QStringList lines;
    if (const auto cost = costAt(line)) {
        lines << tr("Line %1 makes %2, with what is inlined there.")
                     .arg(line)
                     .arg(toQt(count_of(static_cast<std::size_t>(cost->instructions), "instruction")));
        if (cost->peak_live)
            lines << tr("At most %1 registers are live at them; the function's peak is %2.")
                         .arg(*cost->peak_live)
                         .arg(peak_);
    }
    if (const QString counted = heat_.help(line); !counted.isEmpty()) lines << counted;
    for (const auto index : findingsAt(line)) {
        const Finding& finding = document_.reading.findings().at(index).finding;
        lines << toQt(fmt::format("{}: {}", to_string(finding.id), finding.message));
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
