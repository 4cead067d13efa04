#pragma once

/// Brings back the tabs that were open when the window closed.
namespace warpbench::gui {

class EditorPane;
class SourceFile;
class WindowSettings;

void rememberTabs(WindowSettings& settings, const SourceFile& source, const EditorPane& pane);
/// Gives the files their tabs, and shows none of them yet.
void reopenTabs(const WindowSettings& settings, SourceFile& source);
/// If a header of the compiled source was in front, it is shown again with its cursor.
void showLastHeader(const WindowSettings& settings, SourceFile& source, EditorPane& pane);

}  // namespace warpbench::gui
