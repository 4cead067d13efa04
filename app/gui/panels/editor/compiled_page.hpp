#pragma once

#include "model/target.hpp"
#include "widgets/labels.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/table.hpp"

#include <QFrame>

namespace warpbench::gui {

class ConfigChoice;
class LiveBuild;
class LiveInspection;
class SourceFile;

/// Stands in for the editor while a compiled file is open: what it holds for each target.
class CompiledPage : public QFrame {
    Q_OBJECT

public:
    CompiledPage(const SourceFile& source, ConfigChoice& config, const LiveBuild& builds,
                 const LiveInspection& inspections);

private:
    void refresh();
    QString summary() const;

    const SourceFile& source_;
    ConfigChoice& config_;
    const LiveBuild& builds_;
    const LiveInspection& inspections_;
    Label* title_ = new Label(Tone::bright);
    Label* detail_ = new Label(Tone::muted);
    RowsModel* model_ = new RowsModel({tr("Target"), tr("Cubins"), tr("PTX modules")}, 1, this);
    Table* table_ = new Table(tr("Targets"));
    std::vector<Target> targets_;
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
