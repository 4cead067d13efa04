#include "timing/gpu_picker.hpp"

#include "widgets/strings.hpp"

namespace warpbench::gui {

GpuPicker::GpuPicker(Document& document) : machine_(document.machine) {
    setAccessibleName(tr("GPU to run on"));
    setToolTip(tr("The GPU to run on"));
    setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setMaximumWidth(260);
    connect(&document.machine, &Machine::gpuChanged, this, &GpuPicker::refresh);
    connect(&document.machine, &Machine::connectionsChanged, this, &GpuPicker::refresh);
    connect(this, &QComboBox::activated, this, [this, &document](int index) {
        if (std::cmp_less(index, choices_.size())) {
            // A copy, because choosing refills the list.
            const GpuChoice choice = choices_[static_cast<std::size_t>(index)];
            document.machine.chooseGpu(choice);
        } else {
            refresh();
            emit document.connectionsRequested();
        }
    });
    refresh();
}

void GpuPicker::refresh() {
    clear();
    choices_.clear();
    const GpuChoice& chosen = machine_.gpuChoice();
    std::vector<Connection> connections = machine_.connections();
    connections.emplace(connections.begin());
    for (const Connection& connection : connections) {
        const bool isOpen = connection.name == chosen.connection.name && !machine_.gpus().empty();
        if (!isOpen) {
            choices_.push_back({connection});
            addItem(toQt(connection.name));
        }
        for (const Gpu& gpu : isOpen ? machine_.gpus() : std::vector<Gpu>{}) {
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
