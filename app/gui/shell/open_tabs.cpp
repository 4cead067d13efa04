#include "shell/open_tabs.hpp"

#include "panels/editor/editor_pane.hpp"
#include "shell/window_settings.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

void rememberTabs(WindowSettings& settings, const SourceFile& source, const EditorPane& pane) {
    QStringList files;
    QStringList owners;
    for (const Tab& tab : source.tabs()) {
        const bool isToolkitsHeader = !tab.source && tab.isReadOnly;
        if (tab.isUntitled() || isToolkitsHeader) continue;
        files << pathText(tab.entryPath());
        owners << pathText(tab.owner);
    }
    settings.setValue(WindowSettings::Key::openFiles, files);
    settings.setValue(WindowSettings::Key::owners, owners);

    QStringList header;
    if (!source.isCompiledTabActive()) {
        const Navigator::Spot cursor = pane.cursorIn(source.active().path);
        header = {pathText(cursor.file), QString::number(cursor.line), QString::number(cursor.column)};
    }
    settings.setValue(WindowSettings::Key::activeHeader, header);
}

void reopenTabs(const WindowSettings& settings, SourceFile& source) {
    const QStringList files = settings.value(WindowSettings::Key::openFiles).toStringList();
    const QStringList owners = settings.value(WindowSettings::Key::owners).toStringList();
    // The first round passes over a header that stands before its source. A file that has gone since is no reason for
    // a message.
    for (int round = 0; round < 2; ++round) {
        for (qsizetype i = 0; i < files.size(); ++i) {
            const bool isDue = round == 0 || !owners.value(i).isEmpty();
            if (isDue) std::ignore = source.openBehind(toPath(files[i]), toPath(owners.value(i)));
        }
    }
}

void showLastHeader(const WindowSettings& settings, SourceFile& source, EditorPane& pane) {
    const QStringList header = settings.value(WindowSettings::Key::activeHeader).toStringList();
    const auto tab = header.isEmpty() ? std::nullopt : source.tabOf(toPath(header.front()));
    if (!tab || source.tabs()[*tab].owner != source.snapshot().path) return;
    source.activate(*tab);
    pane.restoreCursor({source.active().path, header.value(1).toInt(), header.value(2).toInt()});
}

}  // namespace warpbench::gui
