#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"

class QComboBox;
class QLineEdit;

namespace warpbench::gui {

/// Names each side by what sets it apart. A baseline that is a second config is set up here too.
class SidesBar : public QFrame {
    Q_OBJECT

public:
    explicit SidesBar(Document& document);

    void focusFlags();

private:
    void showLabels();
    void showConfig();
    void applyConfig();

    Document& document_;
    std::array<ElidedLabel*, 2> labels_{new ElidedLabel(Tone::bright), new ElidedLabel(Tone::bright)};
    QWidget* configRow_ = new QWidget;
    QComboBox* toolkit_;
    QComboBox* target_;
    QLineEdit* flags_;
};

}  // namespace warpbench::gui
