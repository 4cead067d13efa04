#pragma once

namespace warpbench::gui {

class MainWindow;
class MenuBuilder;

/// Adds the commands that run a user's program, and opens each capture that is made.
void addProgramCommands(MenuBuilder& menu, MainWindow& window);

}  // namespace warpbench::gui
