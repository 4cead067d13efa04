#pragma once

#include <QStringList>

/// Brings back the tabs that were open when the window closed.
namespace warpbench::gui {

class EditorPane;
class SourceFile;
class WindowSettings;

void rememberTabs(WindowSettings& settings, const SourceFile& source, const EditorPane& pane);
/// Gives the files their tabs, and shows none of them yet.
void reopenTabs(const WindowSettings& settings, SourceFile& source);
/// Returns the source that was compiled, or else another that has been reopened. It is empty if there is none.
QString lastSource(const WindowSettings& settings, const SourceFile& source);
/// Returns the header that was in front, with its line and column. `showHeader` shows it again if it belongs to the
/// compiled source.
QStringList lastHeader(const WindowSettings& settings);
void showHeader(const QStringList& header, SourceFile& source, EditorPane& pane);

}  // namespace warpbench::gui
