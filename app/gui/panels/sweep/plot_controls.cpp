#include "panels/sweep/plot_controls.hpp"

#include "sweep/sweep_space.hpp"
#include "widgets/strings.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <algorithm>

namespace warpbench::gui {
namespace {

using PickerItems = QList<std::pair<QString, QString>>;

constexpr std::size_t mostSeries = 6;
const QString everySeriesKey = QStringLiteral("every series");
const QString togetherKey = QStringLiteral("together");

/// Fills a picker, and returns the key of its current item: the one that was picked, or else the first.
std::string setItems(QComboBox& picker, const PickerItems& items, const QString& picked) {
    // A running sweep calls this for each new point, and refilling a picker would close its open list.
    if (!picker.view()->isVisible()) {
        picker.clear();
        for (const auto& [text, key] : items) picker.addItem(text, key);
        picker.setCurrentIndex(std::max(0, picker.findData(picked)));
    }
    picker.setVisible(items.size() > 1);
    return picker.currentData().toString().toStdString();
}

}  // namespace

PlotControls::PlotControls() : fixedValues_(new QWidget), fixedRow_(new QHBoxLayout(fixedValues_)) {
    auto* row = new QHBoxLayout(this);
    for (QHBoxLayout* each : {row, fixedRow_}) {
        each->setContentsMargins(0, 0, 0, 0);
        each->setSpacing(6);
    }
    figure_ = addPicker(tr("Figure"), *row);
    x_ = addPicker(tr("X axis"), *row);
    series_ = addPicker(tr("Series"), *row);
}

QComboBox* PlotControls::addPicker(const QString& name, QHBoxLayout& row) {
    auto* picker = new QComboBox;
    picker->setAccessibleName(name);
    picker->setToolTip(name);
    picker->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    picker->setMinimumWidth(70);
    row.addWidget(picker);
    // The signal is queued, because the change may remove the picker.
    connect(picker, &QComboBox::activated, this, [this, picker, name] {
        picked_[name] = picker->currentData().toString();
        QMetaObject::invokeMethod(this, &PlotControls::changed, Qt::QueuedConnection);
    });
    return picker;
}

void PlotControls::forget() {
    picked_.clear();
}

void PlotControls::offer(const SweepTable& table, Page page) {
    offerAxes(table, page);
    offerFigures(table, page);
    offerFixedValues(table);
}

void PlotControls::offerAxes(const SweepTable& table, Page page) {
    PickerItems axes;
    for (const SweepAxis& each : table.axes) {
        if (each.key == version_key || each.values.size() < 2) continue;
        const bool comesFirst = each.key == axis::target || each.key == axis::register_cap;
        axes.insert(comesFirst ? 0 : axes.size(), {tr("by %1").arg(toQt(axis::title(each.key))), toQt(each.key)});
    }
    choice_.x = setItems(*x_, axes, picked_.value(tr("X axis")));

    const bool forHeatMap = page == Page::heatMap;
    const QString wording = forHeatMap ? tr("and %1") : tr("a series for each %1");
    PickerItems series;
    for (const auto& [text, key] : axes) {
        if (key.toStdString() != choice_.x && key.toStdString() != axis::gpu)
            series.append({wording.arg(toQt(axis::title(key.toStdString()))), key});
    }
    if (series.size() < 2) series.clear();
    // When there are more series than a legend has room for, the default is to show one axis at a time.
    const bool isCrowded = forHeatMap || make_plot(table, {choice_.x}).series.size() > mostSeries;
    series.insert(isCrowded ? series.size() : 0, {tr("every series"), everySeriesKey});
    choice_.series = setItems(*series_, series, picked_.value(tr("Series")));
    if (toQt(choice_.series) == everySeriesKey) choice_.series.clear();
}

void PlotControls::offerFigures(const SweepTable& table, Page page) {
    PickerItems figures;
    if (choice_.x == axis::register_cap && page == Page::plot)
        figures.append({table.has_times ? tr("Time, spills and occupancy") : tr("Spills and occupancy"), togetherKey});
    for (const SweepFigureName& name : sweep_figures) {
        if (std::ranges::any_of(table.rows,
                                [&](const SweepRow& row) { return figure_of(row, name.figure).has_value(); }))
            figures.append({toQt(name.title), toQt(name.title)});
    }
    const std::string figure = setItems(*figure_, figures, picked_.value(tr("Figure")));
    const auto* named = std::ranges::find(sweep_figures, figure, &SweepFigureName::title);
    figures_ = {named != sweep_figures.end() ? named->figure : SweepFigure::registers};
    if (toQt(figure) == togetherKey) {
        figures_ = {SweepFigure::spills, SweepFigure::occupancy};
        if (table.has_times) figures_.insert(figures_.begin(), SweepFigure::time);
    }
}

void PlotControls::offerFixedValues(const SweepTable& table) {
    const std::vector<const SweepAxis*> axes = axes_to_fix(table, choice_);
    QStringList names;
    for (const SweepAxis* each : axes) names << tr("Value of %1").arg(toQt(axis::title(each->key)));
    // The pickers are replaced only when the axes change, so that they can be used while a sweep is running.
    QStringList shownNames;
    for (const QComboBox* picker : fixed_) shownNames << picker->accessibleName();
    if (names != shownNames) {
        qDeleteAll(fixed_);
        fixed_.clear();
        for (const QString& name : names) fixed_ << addPicker(name, *fixedRow_);
    }

    // Where only some combinations have a point, a fixed value would leave the plot nearly empty.
    const bool isSparse = static_cast<double>(table.rows.size()) < count_combinations(table.axes);
    const bool prefersFastest = isSparse && table.find(version_key) == nullptr;
    choice_.fixed.clear();
    for (qsizetype i = 0; const SweepAxis* each : axes) {
        PickerItems values;
        for (const auto& value : each->values) values.append({toQt(axis::label(each->key, value)), toQt(value)});
        if (table.has_times) {
            const QString text = tr("fastest %1").arg(toQt(axis::title(each->key)));
            values.insert(prefersFastest ? 0 : values.size(), {text, toQt(fastest_value)});
        }
        choice_.fixed[each->key] = setItems(*fixed_[i], values, picked_.value(names[i]));
        ++i;
    }
}

std::vector<PlotChoice> PlotControls::choices() const {
    std::vector<PlotChoice> all;
    for (const SweepFigure figure : figures_) {
        PlotChoice choice = choice_;
        choice.figure = figure;
        all.push_back(std::move(choice));
    }
    return all;
}

}  // namespace warpbench::gui
