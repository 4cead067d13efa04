#pragma once

#include "live/live_occupancy.hpp"
#include "model/build.hpp"

#include <QAbstractTableModel>
#include <map>
#include <memory>

namespace warpbench::gui {

/// A build's kernels and device functions, with a column for each figure.
class FunctionsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { nameColumn, kindColumn, occupancyColumn, firstFigureColumn };
    enum Role : std::uint16_t { sortRole = Qt::UserRole, filterRole };

    FunctionsModel(const LiveOccupancy& occupancy, QObject* parent);

    /// `build` must be the shown build, because the occupancies come from `LiveOccupancy`.
    void setBuild(std::shared_ptr<const Build> build);
    /// Works the occupancies out again when they are next asked for.
    void forgetOccupancies();
    /// Cuts the names to about that many characters, and keeps what tells them apart.
    void fitNamesTo(std::size_t characters);
    /// Returns the longest of the whole names.
    QString longestName() const;
    /// Whether a function spills, either itself or in its copy of a device function.
    bool spills(int row) const { return spills_.at(static_cast<std::size_t>(row)); }
    /// Returns the functions that spill. A kernel's copy of a device function is left out, as the kernel stands for it.
    std::vector<const Function*> spillingFunctions() const;

    const Function& function(int row) const { return *rows_.at(static_cast<std::size_t>(row)); }
    /// Returns -1 for a function of another build.
    int rowOf(const Function* function) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct KernelOccupancy {
        OccupancyBlocks blocks;
        Result<Occupancy> occupancy;
    };

    void cutNames();
    QString kindOf(int row) const;
    QVariant nameData(int row, int role) const;
    const KernelOccupancy& occupancyOf(int row) const;
    QVariant occupancyData(int row, int role) const;
    QVariant figureData(const Function& function, std::size_t figure, int role) const;

    const LiveOccupancy& occupancy_;
    std::shared_ptr<const Build> build_;
    std::vector<const Function*> rows_;
    std::vector<std::int64_t> largest_;
    std::vector<bool> spills_;
    std::size_t nameCharacters_ = 0;
    std::vector<std::string> cutNames_;  ///< It is empty while all names fit.
    /// A library has thousands of kernels, so only the rows that are asked for are worked out.
    mutable std::map<int, KernelOccupancy> occupancies_;
};

}  // namespace warpbench::gui
