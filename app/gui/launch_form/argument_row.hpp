#pragma once

#include "launch/launch_spec.hpp"
#include "model/signature.hpp"

#include <QObject>

class QAction;
class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace warpbench::gui {

/// The controls for one argument or variable, in a row of a grid. A struct has rows below it for its fields.
class ArgumentRow : public QObject {
    Q_OBJECT

public:
    enum Column : std::uint8_t { name, declaration, kind, type, amount, fill, detail, output, expected, columns };

    struct Place {
        QGridLayout* grid = nullptr;
        fs::path folder;  ///< The paths of files start here.
        QString title;    ///< It stands in for a missing name.
        int depth = 0;
        bool isSymbol = false;
    };

    /// `declared` is null when the argument's declaration is not known.
    ArgumentRow(ArgumentSpec spec, const Declaration* declared, const Place& place, QObject* parent);

    ArgumentSpec spec() const;

signals:
    void changed();

private:
    void addControls(const Place& place, const QString& title, int row);
    QAction* addBrowsing(QLineEdit& field, const fs::path& folder);
    void showWhatApplies();
    void showDetailField(const ArgumentSpec& now);

    /// It holds what the form leaves as it is, such as a field's offset.
    ArgumentSpec original_;
    std::vector<ArgumentRow*> fields_;
    QComboBox* kind_ = nullptr;
    QComboBox* type_ = nullptr;
    QLineEdit* amount_ = nullptr;
    QComboBox* fill_ = nullptr;
    QLineEdit* detail_ = nullptr;
    QAction* browse_ = nullptr;
    QCheckBox* output_ = nullptr;
    QLineEdit* expect_ = nullptr;
};

}  // namespace warpbench::gui
