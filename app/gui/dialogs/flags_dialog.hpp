#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"
#include "widgets/rows_model.hpp"

#include <QDialog>

namespace warpbench::gui {

/// The flags in use and those left out, and the choice of compile database.
class FlagsDialog : public QDialog {
    Q_OBJECT

public:
    FlagsDialog(Document& document, QWidget* parent);

private:
    void refresh();
    /// As in `Project::compile_commands`.
    void useDatabase(const std::optional<fs::path>& database);

    Document& document_;
    Label* origin_ = new Label;
    RowsModel* model_ = new RowsModel({tr("Flag"), tr("Use")}, 2, this);
};

}  // namespace warpbench::gui
