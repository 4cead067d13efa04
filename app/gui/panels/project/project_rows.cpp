#include "panels/project/project_rows.hpp"

#include "report/check/check_report.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

using ProjectCell = RowsModel::Cell;

/// The order of a comparison's rows.
enum class RowRank : std::uint8_t { worse, failed, onlyInB, better, changed, onlyInA, waiting, same, nothingToShow };

double orderOfRank(RowRank rank) {
    constexpr double roomForWeights = 100;
    return roomForWeights * static_cast<double>(rank);
}

ProjectCell standingCellOf(const PairDigest& pair) {
    ProjectCell cell{.text = toQt(to_string(pair.standing)), .help = toQt(pair.answer)};
    RowRank rank = RowRank::changed;
    if (pair.standing == Standing::worse) {
        rank = RowRank::worse;
        cell.color = &Theme::error;
    } else if (pair.standing == Standing::better) {
        rank = RowRank::better;
        cell.color = &Theme::accent;
    } else if (pair.standing == Standing::same) {
        rank = RowRank::same;
        cell.text = QObject::tr("identical");
        cell.quiet = true;
    }
    // Pairs of one standing are ordered by the figure that decided it, and then by how far that figure moved. The
    // distance is scaled to below 1, so that it cannot outweigh the figure.
    const auto [figure, distance] = pair.weight;
    cell.order = orderOfRank(rank) - figure - (distance / (1 + distance));
    return cell;
}

ProjectCell standingCellOf(const ProjectRow& row) {
    if (row.pair != nullptr) return standingCellOf(*row.pair);
    if (row.isOnlyInA) return {.text = QObject::tr("removed"), .order = orderOfRank(RowRank::onlyInA)};
    return {.text = QObject::tr("new"), .order = orderOfRank(RowRank::onlyInB)};
}

ProjectCell loneFigureCell(const QString& text, std::optional<double> value) {
    if (!value) return {.text = figureText({}, Unit::count), .color = &Theme::faint};
    return {.text = text, .order = value, .color = *value == 0 ? &Theme::faint : &Theme::bright};
}

/// Merges the two sides' cells for one figure. Only a figure that changed stands out, and the column sorts by side B.
ProjectCell comparedFigureCell(const ProjectCell& a, ProjectCell b) {
    if (a.text != b.text) {
        b.text = QStringLiteral("%1 \u2192 %2").arg(a.text, b.text);
        b.color = &Theme::change;
    } else if (b.color == &Theme::bright) {
        b.color = &Theme::muted;
    }
    return b;
}

std::vector<ProjectCell> figureCellsOf(const KernelDigest& kernel) {
    std::vector<ProjectCell> cells;
    for (const GuardedFigure figure : built_figures) {
        const std::optional<double> value = kernel.figure(figure);
        cells.push_back(loneFigureCell(toQt(guarded_value_text(figure, value)), value));
        if (figure == GuardedFigure::spills && value > 0) cells.back().color = &Theme::warning;
        if (figure == GuardedFigure::occupancy && !value)
            cells.back().help =
                QObject::tr("The block size is unknown: this kernel has no launch and no launch bounds");
    }
    const Figure instructions = kernel.kernel.resources.instructions;
    cells.push_back(loneFigureCell(figureText(instructions, Unit::count), instructions));
    return cells;
}

/// Counts a kernel's warnings. In a comparison it counts only the new ones, because a pair's digest keeps no others.
ProjectCell warningsCellOf(const ProjectRow& row) {
    QStringList messages;
    for (const Finding& finding : row.pair != nullptr ? row.pair->new_findings : row.kernel->findings) {
        if (finding.severity == Severity::warning) messages << sentence(finding.message);
    }
    const QString count = QString::number(messages.size());
    return {.text = row.pair != nullptr ? QObject::tr("%1 new").arg(count) : count,
            .order = static_cast<double>(messages.size()),
            .help = messages.join('\n'),
            .color = messages.isEmpty() ? &Theme::faint : &Theme::warning};
}

std::vector<ProjectCell> cellsOfKernelRow(const ProjectRow& row) {
    const Function& kernel = row.kernel->kernel;
    QString help = toQt(kernel.display_name);
    if (row.pair != nullptr && row.pair->a.source != row.source)
        help += '\n' + QObject::tr("It has moved here from %1.").arg(toQt(row.pair->a.source));
    std::vector<ProjectCell> cells{
        {.text = toQt(row.source), .quiet = true}, {.text = toQt(kernel.label), .help = help}, standingCellOf(row)};

    std::vector<ProjectCell> figures = figureCellsOf(*row.kernel);
    if (row.pair != nullptr) {
        const std::vector<ProjectCell> ofA = figureCellsOf(row.pair->a);
        for (std::size_t i = 0; i < figures.size(); ++i) figures[i] = comparedFigureCell(ofA[i], figures[i]);
    }
    cells.insert(cells.end(), figures.begin(), figures.end());
    cells.push_back(warningsCellOf(row));
    return cells;
}

std::vector<ProjectCell> cellsOfFileRow(const ProjectRow& row) {
    const FileDigest* digest = row.file.digest.get();
    ProjectCell state{.text = QObject::tr("no kernels"), .color = &Theme::faint};
    RowRank rank = RowRank::nothingToShow;
    if (digest == nullptr) {
        state.text = QObject::tr("waiting");
        rank = RowRank::waiting;
    } else if (digest->error) {
        state = {.text = QObject::tr("failed: %1").arg(toQt(before(digest->error->message, "\n"))),
                 .help = sentence(digest->error->message),
                 .color = &Theme::error};
        rank = RowRank::failed;
    } else if (digest->status == FileStatus::unaffected) {
        state.text = QObject::tr("unaffected");
        state.help = QObject::tr("This file and its headers have not changed since the revision");
    }
    return {{.text = toQt(row.source), .quiet = true}, state, {.order = orderOfRank(rank)}};
}

}  // namespace

bool ProjectRow::isSameAs(const ProjectRow& other) const {
    if (source != other.source) return false;
    if (kernel == nullptr || other.kernel == nullptr) return kernel == other.kernel;
    return kernel->kernel.stable_name == other.kernel->kernel.stable_name;
}

std::vector<RowsModel::Cell> ProjectRow::cells() const {
    return kernel != nullptr ? cellsOfKernelRow(*this) : cellsOfFileRow(*this);
}

std::vector<ProjectRow> projectRowsOf(const std::string& source, const ProjectFile& file) {
    std::vector<ProjectRow> rows;
    if (file.digest && !file.digest->error) {
        for (const PairDigest& pair : file.digest->pairs) rows.push_back({source, file, &pair.b, &pair});
        for (const KernelDigest& kernel : file.digest->kernels) rows.push_back({source, file, &kernel});
        for (const KernelDigest& kernel : file.digest->only_a)
            rows.push_back({.source = source, .file = file, .kernel = &kernel, .isOnlyInA = true});
    }
    if (rows.empty()) rows.push_back({source, file});
    return rows;
}

}  // namespace warpbench::gui
