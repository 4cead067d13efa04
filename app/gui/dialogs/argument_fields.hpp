#pragma once

#include "model/kernel_template.hpp"

#include <QWidget>
#include <optional>
#include <vector>

class QGridLayout;
class QLineEdit;

namespace warpbench::gui {

/// A field for each parameter of a template, which together spell one instance.
class ArgumentFields : public QWidget {
    Q_OBJECT

public:
    ArgumentFields();

    /// Fills the fields from the text of an instance. They stay empty if that is still the template's own text.
    void showInstance(const KernelTemplate& kernel, const std::string& instance);

signals:
    /// In `instance`, a parameter whose field is empty appears as its own name, unless it has a default.
    void edited(const QString& instance);

private:
    void makeFields(const KernelTemplate& kernel);
    QString instance() const;

    std::optional<KernelTemplate> kernel_;
    QGridLayout* grid_;
    std::vector<QLineEdit*> fields_;
};

}  // namespace warpbench::gui
