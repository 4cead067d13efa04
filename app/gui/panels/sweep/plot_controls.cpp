#include "panels/sweep/plot_controls.hpp"

#include "widgets/strings.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QLayoutItem>
#include <algorithm>

namespace warpbench::gui {
namespace {

using PickerItems = QList<std::pair<QString, QString>>;

constexpr std::size_t mostSeries = 6;
const QString togetherKey = QStringLiteral("together");

/// Fills a picker, and returns the key of its current item: the one that was picked, or else the first.
std::string setItems(QComboBox& picker, const PickerItems& items, const QString& picked) {
    // Points that come in must not close a list that is open.
    if (!picker.view()->isVisible()) {
        picker.clear();
        for (const auto& [text, key] : items) picker.addItem(text, key);
        picker.setCurrentIndex(std::max(0, picker.findData(picked)));
    }
    picker.setVisible(items.size() > 1);
    return picker.currentData().toString().toStdString();
}

}  // namespace

PlotControls::PlotControls() : fixedRow_(new QHBoxLayout) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(6);
    figure_ = addPicker(tr("Figure"), *row);
    x_ = addPicker(tr("X axis"), *row);
    series_ = addPicker(tr("Series"), *row);
    row->addLayout(fixedRow_);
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
    offerFigures(table);
    offerFixedValues(table);
}

void PlotControls::offerAxes(const SweepTable& table, Page page) {
    const bool forGrid = page == Page::grid;
    PickerItems axes;
    for (const SweepAxis& each : table.axes) {
        if (each.key == version_key || each.values.size() < 2) continue;
        const bool comesFirst = each.key == axis::target || each.key == axis::register_cap;
        axes.insert(comesFirst ? 0 : axes.size(), {tr("by %1").arg(toQt(axis::title(each.key))), toQt(each.key)});
    }
    choice_.x = forGrid ? axis::target : setItems(*x_, axes, picked_.value(tr("X axis")));
    PickerItems series{{tr("every series"), ""}};
    for (const auto& [text, key] : axes) {
        if (key.toStdString() != choice_.x && key.toStdString() != axis::gpu)
            series.append({tr("a series for each %1").arg(toQt(axis::title(key.toStdString()))), key});
    }
    if (series.size() < 3) series.resize(1);
    // When there are more series than a legend has room for, the default is to show one axis at a time.
    if (make_plot(table, {choice_.x}).series.size() > mostSeries) series.move(0, series.size() - 1);
    choice_.series = forGrid ? axis::toolkit : setItems(*series_, series, picked_.value(tr("Series")));
    if (forGrid) {
        x_->hide();
        series_->hide();
    }
}

void PlotControls::offerFigures(const SweepTable& table) {
    PickerItems figures;
    if (choice_.x == axis::register_cap)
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
    while (const QLayoutItem* item = fixedRow_->itemAt(0)) delete item->widget();
    choice_.fixed.clear();
    for (const SweepAxis* each : axes_to_fix(table, choice_)) {
        PickerItems values;
        for (const auto& value : each->values) values.append({toQt(axis::label(each->key, value)), toQt(value)});
        const QString name = tr("Value of %1").arg(toQt(axis::title(each->key)));
        choice_.fixed[each->key] = setItems(*addPicker(name, *fixedRow_), values, picked_.value(name));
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
