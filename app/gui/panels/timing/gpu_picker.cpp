#include "panels/timing/gpu_picker.hpp"

#include "document/machine.hpp"
#include "document/requests.hpp"
#include "widgets/strings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpbench::gui {

GpuPicker::GpuPicker(Machine& machine, Requests& requests) : machine_(machine), requests_(requests) {
    setAccessibleName(tr("GPU to run on"));
    setToolTip(tr("The GPU to run on"));
    setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setMaximumWidth(260);
    connect(&machine_, &Machine::gpuChanged, this, &GpuPicker::refresh);
    connect(&machine_, &Machine::settingsChanged, this, &GpuPicker::refresh);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (std::cmp_less(index, choices_.size())) {
            // The choice is copied, because choosing refills the list.
            const GpuChoice choice = choices_[static_cast<std::size_t>(index)];
            machine_.chooseGpu(choice);
        } else {
            refresh();
            emit requests_.connectionsRequested();
        }
    });
    refresh();
}

void GpuPicker::refresh() {
    clear();
    choices_.clear();
    const GpuChoice& chosen = machine_.gpuChoice();
    std::vector<Connection> connections = machine_.connections();
    // A default connection stands for this machine.
    connections.insert(connections.begin(), Connection{});
    for (const Connection& connection : connections) {
        const bool isOpen = connection.name == chosen.connection.name && !machine_.gpus().empty();
        if (!isOpen) {
            choices_.push_back({connection});
            addItem(toQt(connection.name));
            continue;
        }
        for (const Gpu& gpu : machine_.gpus()) {
            choices_.push_back({connection, gpu.index});
            const auto place =
                machine_.gpus().size() > 1 ? fmt::format("{}:{}", connection.name, gpu.index) : connection.name;
            addItem(toQt(fmt::format("{} \u00B7 {}", place, gpu.name)));
        }
    }
    const auto current = std::ranges::find_if(choices_, [&](const GpuChoice& choice) {
        return choice.connection.name == chosen.connection.name &&
               (machine_.gpus().empty() || choice.index == chosen.index);
    });
    setCurrentIndex(current != choices_.end() ? static_cast<int>(current - choices_.begin()) : -1);
    insertSeparator(count());
    addItem(tr("Connections\u2026"));
}

}  // namespace warpbench::gui
