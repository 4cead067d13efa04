#include "panels/resources/kernel_picker.hpp"

#include "live/live_kernel.hpp"
#include "names/labels.hpp"
#include "parse/template_arguments.hpp"
#include "widgets/strings.hpp"

#include <QStylePainter>
#include <algorithm>
#include <cstring>
#include <map>

namespace warpbench::gui {
namespace {

struct PickableFunction {
    const Function* function = nullptr;
    std::string text;
};

std::vector<PickableFunction> pickableFunctions(const Build& build) {
    std::vector<PickableFunction> kernels;
    std::map<std::pair<std::string_view, std::string_view>, const Function*> byModuleAndName;
    for (const Function& kernel : build.kernels) {
        kernels.push_back({&kernel, kernel.label});
        byModuleAndName[{kernel.module, kernel.name}] = &kernel;
    }
    std::vector<PickableFunction> functions;
    for (const Function& function : build.functions) {
        // Each kernel has its own copy of a function that it calls, so only the kernel tells the copies apart.
        const auto caller = byModuleAndName.find({function.module, function.inside});
        const std::string where = caller == byModuleAndName.end() ? "" : ", in " + caller->second->label;
        functions.push_back({&function, function.label + " (device" + where + ")"});
    }
    const auto isBefore = [](const PickableFunction& a, const PickableFunction& b) {
        return ::strverscmp(a.text.c_str(), b.text.c_str()) < 0;
    };
    std::ranges::stable_sort(kernels, isBefore);
    std::ranges::stable_sort(functions, isBefore);
    kernels.insert(kernels.end(), functions.begin(), functions.end());
    return kernels;
}

QString kernelTooltip(const Function& kernel) {
    const std::string arguments = arguments_text(kernel.template_arguments);
    return plainTooltip(toQt(arguments.empty() ? kernel.display_name : arguments + '\n' + kernel.display_name));
}

}  // namespace

KernelPicker::KernelPicker(KernelChoice& choice, const LiveBuild& builds, const LiveKernel& kernel)
    : builds_(builds), kernel_(kernel) {
    setObjectName("kernelPicker");
    setAccessibleName(tr("Kernel"));
    setPlaceholderText(tr("No kernel"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QFont strong = font();
    strong.setWeight(QFont::DemiBold);
    setFont(strong);
    connect(this, &QComboBox::activated, this,
            [this, &choice](int row) { choice.choose(*functions_.at(static_cast<std::size_t>(row))); });
    connect(&kernel, &LiveKernel::changed, this, &KernelPicker::refresh);
}

void KernelPicker::list(const Build& build) {
    const auto pickable = pickableFunctions(build);
    bool isSame = pickable.size() == functions_.size();
    functions_.clear();
    for (const PickableFunction& each : pickable) {
        const auto row = static_cast<int>(functions_.size());
        if (isSame && itemData(row, searchRole) != toQt(each.text + ' ' + each.function->display_name)) isSame = false;
        functions_.push_back(each.function);
    }
    // Items that stay the same are left alone, so that a rebuild does not disturb an open list.
    if (isSame) return;
    clear();
    for (const PickableFunction& each : pickable) {
        addItem(toQt(each.text));
        setItemData(count() - 1, toQt(each.text + ' ' + each.function->display_name), searchRole);
        setItemData(count() - 1, kernelTooltip(*each.function), Qt::ToolTipRole);
    }
}

void KernelPicker::refresh() {
    // The list is filled only for a new build, and not for each choice, because a library has thousands of kernels.
    if (listed_ != builds_.shown()) {
        listed_ = builds_.shown();
        static const Build none;
        list(listed_ ? *listed_ : none);
    }
    const Function* current = kernel_.function();
    const auto row = std::ranges::find(functions_, current);
    setCurrentIndex(row == functions_.end() ? -1 : static_cast<int>(row - functions_.begin()));
    setToolTip(current != nullptr ? kernelTooltip(*current) : tr("Kernel"));
    fitName();
}

void KernelPicker::resizeEvent(QResizeEvent* event) {
    SearchPicker::resizeEvent(event);
    fitName();
}

void KernelPicker::fitName() {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const int room =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this).width() - 2;
    shownText_ = currentText();
    update();
    const int needed = fontMetrics().horizontalAdvance(shownText_);
    if (needed <= room || room <= 0) return;

    // The list is sorted, so the names that are most like this one are its neighbours.
    constexpr int neighbours = 40;
    const int first = std::max(0, currentIndex() - neighbours);
    std::vector<std::string> names;
    for (int row = first; row < std::min(count(), currentIndex() + neighbours); ++row)
        names.push_back(itemText(row).toStdString());
    const auto characters = static_cast<std::size_t>(std::max<qsizetype>(8, (shownText_.size() * room / needed) - 2));
    const QString fitted = toQt(fitted_apart(names, characters).at(static_cast<std::size_t>(currentIndex() - first)));
    shownText_ = fontMetrics().elidedText(fitted, Qt::ElideMiddle, room);
}

void KernelPicker::paintEvent(QPaintEvent* event) {
    if (currentIndex() < 0) {
        SearchPicker::paintEvent(event);
        return;
    }
    QStyleOptionComboBox option;
    initStyleOption(&option);
    option.currentText = shownText();
    QStylePainter painter(this);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

}  // namespace warpbench::gui
