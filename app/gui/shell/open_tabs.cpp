#include "shell/open_tabs.hpp"

#include "panels/editor/editor_pane.hpp"
#include "shell/window_settings.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

void rememberTabs(WindowSettings& settings, const SourceFile& source, const EditorPane& pane) {
    if (source.snapshot().path.empty()) return;
    QStringList files;
    QStringList owners;
    for (const Tab& tab : source.tabs()) {
        const bool isToolkitsHeader = !tab.source && tab.isReadOnly;
        if (tab.isUntitled() || isToolkitsHeader) continue;
        files << pathText(tab.entryPath());
        owners << pathText(tab.source && tab.source->standsAlone ? tab.path : tab.owner);
    }
    settings.setValue(WindowSettings::Key::openFiles, files);
    settings.setValue(WindowSettings::Key::owners, owners);
    const Tab& compiled = source.tabs()[source.compiledTab()];
    settings.setValue(WindowSettings::Key::compiledFile, compiled.isUntitled() ? "" : pathText(compiled.entryPath()));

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
    // A header gets a tab only once its source has one, so a second round opens the headers that are listed before
    // their sources. Errors are ignored, because a file that has gone since needs no message.
    for (int round = 0; round < 2; ++round) {
        for (qsizetype i = 0; i < files.size(); ++i) {
            const bool isDue = round == 0 || !owners.value(i).isEmpty();
            if (isDue) std::ignore = source.openBehind(toPath(files[i]), toPath(owners.value(i)));
        }
    }
}

QString lastSource(const WindowSettings& settings, const SourceFile& source) {
    // The first release stored no tabs.
    const QVariant stored = settings.value(WindowSettings::Key::compiledFile);
    QString last = stored.isValid() ? stored.toString() : settings.recentFiles().value(0);
    if (is_file(toPath(last))) return last;
    for (const Tab& tab : source.tabs()) {
        if (tab.source && !tab.isUntitled()) return pathText(tab.entryPath());
    }
    return {};
}

QStringList lastHeader(const WindowSettings& settings) {
    return settings.value(WindowSettings::Key::activeHeader).toStringList();
}

void showHeader(const QStringList& header, SourceFile& source, EditorPane& pane) {
    const auto tab = header.isEmpty() ? std::nullopt : source.tabOf(toPath(header.front()));
    if (!tab || source.tabs()[*tab].owner != source.snapshot().path) return;
    source.activate(*tab);
    pane.restoreCursor({source.active().path, header.value(1).toInt(), header.value(2).toInt()});
}

}  // namespace warpbench::gui
