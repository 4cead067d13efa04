#pragma once

#include "launch/connection.hpp"

#include <QComboBox>
#include <vector>

namespace warpbench::gui {

class Machine;
class Requests;

/// Lists each GPU of the machine in use, the other machines, and an item that opens the dialog for connections.
class GpuPicker : public QComboBox {
    Q_OBJECT

public:
    GpuPicker(Machine& machine, Requests& requests);

private:
    void refresh();

    Machine& machine_;
    Requests& requests_;
    std::vector<GpuChoice> choices_;
};

}  // namespace warpbench::gui
