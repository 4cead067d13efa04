#include "panels/resources/resource_strip.hpp"

#include "analysis/occupancy_steps.hpp"
#include "live/live_build.hpp"
#include "live/live_kernel.hpp"
#include "live/live_occupancy.hpp"
#include "live/live_timing.hpp"
#include "live/live_trace.hpp"
#include "model/figures.hpp"
#include "report/trace/access_figures.hpp"
#include "report/trace/trace_words.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QGridLayout>
#include <QSpacerItem>
#include <QToolButton>
#include <utility>

namespace warpbench::gui {
namespace {

QString percentChangeText(double ratio) {
    return QString::asprintf("%+.1f%%", 100 * (ratio - 1)).replace('-', QChar(0x2212));
}

/// Returns the remark beside the time, with its tone. The remark is empty until the outputs have been checked.
std::pair<QString, Tone> timeChange(const LiveTiming& timing) {
    const Measurement* now = timing.measurement();
    if (now == nullptr || !now->outputs) return {{}, Tone::change};
    const auto outcome = timing.outcome();
    if (outcome->timing.is_wrong()) return {ResourceStrip::tr("wrong result"), Tone::error};
    if (outcome->timing.is_unchecked()) return {ResourceStrip::tr("unchecked"), Tone::warning};
    if (const auto& speed = timing.round()->speed) {
        if (speed->verdict == SpeedVerdict::equivalent || speed->verdict == SpeedVerdict::inconclusive)
            return {toQt(to_string(speed->verdict)), Tone::muted};
        // The median is B's time divided by A's, and the live build may be either side.
        const double liveOverBaseline = outcome->liveSide == 1 ? speed->median : 1 / speed->median;
        return {ResourceStrip::tr("%1 vs baseline").arg(percentChangeText(liveOverBaseline)), Tone::change};
    }
    const Measurement* before = timing.previousMeasurement();
    if (before == nullptr) return {{}, Tone::change};
    const QString change = percentChangeText(now->summary.median / before->summary.median);
    if (before->outputs->digest == now->outputs->digest || !now->outputs->expected.empty())
        return {change, Tone::change};
    return {ResourceStrip::tr("%1, but the output changed").arg(change), Tone::warning};
}

}  // namespace

ResourceStrip::ResourceStrip(KernelChoice& choice, const LiveBuild& builds, const LiveKernel& kernel,
                             const LiveProvisional& provisional, const LiveOccupancy& occupancy, const LiveTrace& trace,
                             const LiveTiming& timing)
    : builds_(builds),
      kernel_(kernel),
      provisional_(provisional),
      occupancy_(occupancy),
      trace_(trace),
      timing_(timing),
      grid_(new QGridLayout(this)),
      picker_(new KernelPicker(choice, builds, kernel)),
      kernelBox_(makeKernelBox(choice)) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid_->setContentsMargins(10, 5, 14, 6);
    grid_->setHorizontalSpacing(14);
    grid_->setVerticalSpacing(4);
    const auto addFigure = [this](Figure Resources::* field) {
        const FigureColumn& column = column_of(field);
        cells_.push_back(addCell(toQt(column.key), toQt(column.title), toQt(column.help)));
        cells_.back().fields = {field};
    };
    addFigure(&Resources::registers);
    cells_.push_back(addCell("spills", tr("Spills"), tr("Spill stores / spill loads, in bytes")));
    cells_.back().fields = {&Resources::spill_store_bytes, &Resources::spill_load_bytes};
    addFigure(&Resources::stack_bytes);
    addFigure(&Resources::static_shared_bytes);
    occupancyCell_ = addCell(
        "occupancy", tr("Occupancy"),
        tr("Theoretical occupancy: the warps of this kernel that fit on an SM, as a share of the SM's maximum"));
    addFigure(&Resources::instructions);
    sectorsCell_ = addCell("sectors", tr("Global sectors"), {});
    passesCell_ = addCell("passes", tr("Shared passes"), {});
    timeCell_ = addCell("time", tr("Time"),
                        tr("The median time of the last run, and its change from the baseline. Without a baseline, the "
                           "change is from the previous run"));
    state_->setObjectName("buildState");
    state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    state_->setMinimumWidth(fontMetrics().averageCharWidth() * 12);
    state_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    arrange();

    const auto showTrace = [this] {
        showTraffic(sectorsCell_, MemorySpace::global);
        showTraffic(passesCell_, MemorySpace::shared);
    };
    const auto refresh = [this, showTrace] {
        for (const Cell& cell : cells_) showFigures(cell);
        showOccupancy();
        showTrace();
        showTime();
        showState();
    };
    connect(&kernel_, &LiveKernel::changed, this, refresh);
    connect(&builds_, &LiveBuild::finished, this, refresh);
    connect(&provisional_, &LiveProvisional::kernelChanged, this, refresh);
    connect(&builds_, &LiveBuild::stateChanged, this, &ResourceStrip::showState);
    connect(&occupancy_, &LiveOccupancy::changed, this, &ResourceStrip::showOccupancy);
    connect(&trace_, &LiveTrace::changed, this, showTrace);
    connect(&trace_, &LiveTrace::changed, this, &ResourceStrip::showState);
    connect(&timing_, &LiveTiming::changed, this, &ResourceStrip::showTime);
    refresh();
}

QWidget* ResourceStrip::makeKernelBox(KernelChoice& choice) {
    auto* lock = iconButton("unlocked", tr("Lock the kernel"));
    lock->setCheckable(true);
    lock->setFocusPolicy(Qt::NoFocus);
    const auto showLock = [lock, &choice] {
        lock->setChecked(choice.isLocked());
        lock->setIcon(choice.isLocked() ? icon("locked", &Theme::bright) : icon("unlocked"));
        lock->setToolTip(choice.isLocked() ? tr("The kernel is locked. Click to let it follow the cursor (Ctrl+Alt+L)")
                                           : tr("The kernel follows the cursor. Click to lock it (Ctrl+Alt+L)"));
    };
    showLock();
    connect(&choice, &KernelChoice::lockChanged, lock, showLock);
    connect(lock, &QToolButton::clicked, &choice, &KernelChoice::setLocked);

    auto* box = new QWidget;
    box->setMaximumWidth(fontMetrics().averageCharWidth() * 64);
    auto* row = new QHBoxLayout(box);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(picker_, 1);
    row->addWidget(lock);
    return box;
}

void ResourceStrip::resizeEvent(QResizeEvent* event) {
    arrange();
    QWidget::resizeEvent(event);
}

void ResourceStrip::arrange() {
    const int characters = width() / fontMetrics().averageCharWidth();
    int rows = 2;
    if (characters >= 112) rows = 1;
    if (characters >= 165) rows = 0;
    if (rows == figureRows_) return;
    figureRows_ = rows;

    while (grid_->count() > 0) delete grid_->takeAt(0);
    for (int column = 0; column < grid_->columnCount(); ++column) grid_->setColumnStretch(column, 0);
    const auto count = static_cast<int>(boxes_.size());
    const int columns = rows == 2 ? (count + 1) / 2 : count;
    for (int index = 0; QWidget * box : boxes_) {
        if (rows == 0) {
            grid_->addWidget(box, 0, 1 + index);
        } else {
            grid_->addWidget(box, 1 + (index / columns), index % columns);
        }
        ++index;
    }
    if (rows == 0) {
        grid_->addWidget(kernelBox_, 0, 0);
        grid_->addWidget(state_, 0, count + 1);
        grid_->setColumnStretch(0, 3);
        grid_->setColumnStretch(count + 1, 2);
    } else {
        const int half = (columns + 1) / 2;
        grid_->addWidget(kernelBox_, 0, 0, 1, half);
        grid_->addWidget(state_, 0, half, 1, columns - half);
    }
    updateGeometry();
}

ResourceStrip::Cell ResourceStrip::addCell(const QString& name, const QString& title, const QString& help) {
    Cell cell{new Label(Tone::bright), new Label(Tone::change), {}};
    cell.value->setObjectName(name);
    cell.value->setAccessibleName(title);
    cell.value->emphasize(1.45, QFont::DemiBold);
    cell.change->setObjectName(name + "_change");
    cell.change->emphasize(1.0, QFont::DemiBold);
    auto* caption = new Label(Tone::muted, title);
    caption->emphasize(0.92, QFont::Normal);

    auto* box = new QWidget;
    box->setToolTip(help);
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(0);
    grid->addWidget(caption, 0, 0, 1, 2);
    grid->addWidget(cell.value, 1, 0);
    grid->addWidget(cell.change, 1, 1);
    grid->setColumnStretch(1, 1);
    // The spacer has room for a usual value and its change, so that the cells stand still while figures move. It gives
    // way in a narrow window.
    grid->addItem(new QSpacerItem(fontMetrics().averageCharWidth() * 12, 0, QSizePolicy::Preferred, QSizePolicy::Fixed),
                  2, 0, 1, 2);
    boxes_.push_back(box);
    return cell;
}

void ResourceStrip::showFigures(const Cell& cell) const {
    const LiveProvisional::Kernel* provisional = provisional_.kernel();
    const Function* now = provisional != nullptr ? provisional->function : kernel_.function();
    const Function* before = provisional != nullptr ? provisional_.previousFunction() : kernel_.previousFunction();
    QStringList values;
    QStringList changes;
    bool anyValue = false;
    bool anyChange = false;
    for (const auto field : cell.fields) {
        const Unit unit = column_of(field).unit;
        const Figure value = now != nullptr ? now->resources.*field : std::nullopt;
        const Figure old = before != nullptr ? before->resources.*field : std::nullopt;
        const std::int64_t change = value && old ? *value - *old : 0;
        values << figureText(value, unit);
        changes << (change == 0 ? QStringLiteral("0") : toQt(format_change(change, unit)).replace('-', QChar(0x2212)));
        anyValue = anyValue || value.value_or(0) != 0;
        anyChange = anyChange || change != 0;
    }
    // Only the cell of the spills has two fields, the stores and the loads.
    const bool spills = cell.fields.size() > 1 && anyValue;
    const bool stale = isStale();
    cell.value->setText(anyValue ? values.join(" / ") : values.front());
    const Tone tone = spills ? Tone::warning : Tone::bright;
    cell.value->setTone(stale || now == nullptr ? Tone::faint : tone);
    QString remark = anyChange ? changes.join(" / ") : QString();
    if (now != nullptr && cell.fields.front() == &Resources::stack_bytes &&
        now->resources.cumulative_stack_bytes > now->resources.stack_bytes) {
        remark += tr(" (%1 with calls)").arg(figureText(now->resources.cumulative_stack_bytes, Unit::bytes));
    }
    cell.change->setText(remark.trimmed());
    cell.change->setTone(stale ? Tone::faint : Tone::change);
}

bool ResourceStrip::isStale() const {
    return builds_.isStale() && provisional_.kernel() == nullptr;
}

void ResourceStrip::showOccupancy() const {
    const LiveProvisional::Kernel* provisional = provisional_.kernel();
    if (provisional == nullptr) {
        const auto& now = occupancy_.current();
        showOccupancyFigures(now && now->has_value() ? &now->value() : nullptr, occupancy_.previous(),
                             !occupancy_.blockOrigin());
        return;
    }
    const Target target = provisional->build->config.target;
    const OccupancyBlocks blocks = occupancy_.blocksOf(*provisional->function, *provisional->build, *provisional->ptx);
    const Result<Occupancy> now = occupancy_of(*provisional->function, target, blocks.shape);
    std::optional<Occupancy> before;
    if (const Function* previous = provisional_.previousFunction()) {
        if (const auto old = occupancy_of(*previous, builds_.rested()->config.target, blocks.shape)) before = *old;
    }
    showOccupancyFigures(now ? &*now : nullptr, before, blocks.isAssumed);
}

void ResourceStrip::showOccupancyFigures(const Occupancy* now, const std::optional<Occupancy>& before,
                                         bool isAssumed) const {
    const bool faint = now == nullptr || isStale();
    occupancyCell_.value->setText(now != nullptr ? toQt(percent_text(*now)) : figureText({}, Unit::count));
    const Tone tone = now != nullptr && now->blocks == 0 ? Tone::error : Tone::bright;
    occupancyCell_.value->setTone(faint ? Tone::faint : tone);
    const double change = now != nullptr && before ? 100 * (now->fraction() - before->fraction()) : 0;
    QStringList remarks;
    if (change != 0) remarks << QString::asprintf("%+.3g", change).replace('-', QChar(0x2212));
    if (now != nullptr && isAssumed) remarks << tr("at %1").arg(now->usage.threads);
    occupancyCell_.change->setText(remarks.join(' '));
    occupancyCell_.change->setTone(faint || change == 0 ? Tone::faint : Tone::change);
}

void ResourceStrip::showTraffic(const Cell& cell, MemorySpace space) const {
    QWidget* box = cell.value->parentWidget();
    const auto traced = trace_.chosen();
    if (!traced) {
        const KernelTrace* failed = trace_.ofChosen();
        cell.value->setText(figureText({}, Unit::count));
        cell.value->setTone(Tone::faint);
        cell.change->clear();
        box->setToolTip(failed != nullptr ? plainTooltip(toQt(not_traced_text(*failed)))
                                          : tr("This kernel has not been traced"));
        return;
    }
    const TrafficFigure figure = traffic_figure(*traced, trace_.previous(), space);
    const Tone valueTone = figure.is_wasteful ? Tone::warning : Tone::bright;
    const Tone remarkTone = figure.change.empty() ? Tone::muted : Tone::change;
    cell.value->setText(toQt(figure.value));
    cell.value->setTone(trace_.isStale() ? Tone::faint : valueTone);
    cell.change->setText(toQt(figure.change.empty() ? figure.waste : figure.change).replace('-', QChar(0x2212)));
    cell.change->setTone(trace_.isStale() ? Tone::faint : remarkTone);
    QStringList help{sentence(traffic_text(*traced)) + '.', toQt(traced_with_text(*traced)),
                     toQt(not_traced_text(traced))};
    if (trace_.isProvisional())
        help.prepend(tr("Provisional: from a quick build of this kernel alone, until the whole file is built."));
    box->setToolTip(plainTooltip(help.join('\n').trimmed()));
}

void ResourceStrip::showTime() const {
    const Measurement* measurement = timing_.measurement();
    const bool old = timing_.isOutOfDate();
    timeCell_.value->setText(measurement != nullptr ? toQt(format_time(measurement->summary.median))
                                                    : figureText({}, Unit::count));
    timeCell_.value->setTone(measurement == nullptr || old ? Tone::faint : Tone::bright);
    auto [remark, tone] = old ? std::pair(tr("stale"), Tone::warning) : timeChange(timing_);
    if (measurement != nullptr && measurement->loaded_as == LoadedAs::ptx_jit)
        remark += (remark.isEmpty() ? "" : ", ") + tr("driver-compiled");
    timeCell_.change->setText(remark);
    timeCell_.change->setTone(tone);
}

void ResourceStrip::showState() const {
    if (provisional_.kernel() != nullptr || trace_.isProvisional()) {
        state_->setText(tr("Provisional\u2026"));
        state_->setTone(Tone::muted);
        return;
    }
    QString text = tr("Building\u2026");
    if (builds_.hasFailed()) {
        const QString errors = toQt(count_of(count(builds_.diagnostics(), Severity::error), "error"));
        const bool showsLastGood = builds_.isStale() && kernel_.function() != nullptr;
        const QString failure = showsLastGood ? tr("Stale: %1").arg(errors) : errors;
        text = builds_.isBuilding() ? text + "  " + failure : failure;
    } else if (const auto& build = builds_.shown(); build && !builds_.isBuilding()) {
        text = build->from_cache
                   ? tr("From the cache")
                   : tr("Built in %1 s").arg(std::chrono::duration<double>(build->elapsed).count(), 0, 'f', 2);
        if (!build->snapshot.traits().is_source) text = tr("From the compiled file");
        if (build->is_before_link) text = tr("Before the link. %1").arg(text);
    }
    state_->setText(text);
    state_->setTone(builds_.hasFailed() ? Tone::warning : Tone::muted);
}

}  // namespace warpbench::gui
