#pragma once

#include "document/document.hpp"

#include <QComboBox>

namespace warpbench::gui {

/// Every GPU of the machine in use, the other machines, and the way to the dialog that sets those up.
class GpuPicker : public QComboBox {
    Q_OBJECT

public:
    explicit GpuPicker(Document& document);

private:
    void refresh();

    const Machine& machine_;
    std::vector<GpuChoice> choices_;
};

}  // namespace warpbench::gui
