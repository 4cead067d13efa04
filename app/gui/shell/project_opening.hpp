#pragma once

namespace warpbench::gui {

class MainWindow;
struct ProjectRow;

/// Opens the source of a row with the config that the row was built with, and goes to its kernel or its error. While
/// the project is compared with a revision, that revision becomes the source's baseline.
void openProjectRow(MainWindow& window, const ProjectRow& row);

}  // namespace warpbench::gui
