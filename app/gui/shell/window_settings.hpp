#pragma once

#include <QSettings>
#include <QStringList>
#include <cstdint>

namespace warpbench::gui {

/// What the window remembers: layout, theme, recent files. A file from a newer release is neither read nor changed.
class WindowSettings {
public:
    enum class Key : std::uint8_t {
        theme,
        zoom,
        geometry,
        docks,
        recentFiles,
        toolkit,
        target,
        flags,
        flagsFile,
        liveRegisters,
        controlBits,
        costMargin,
        gpu,
        wrapLines,
        lanes,
        openFiles,
        owners,
        compiledFile,
        activeHeader,
        font,
        indentWithTabs,
        tabWidth,
        closeBrackets,
        clangd,
        recentFolders,
        program,
        programFolder,
        endsProgram
    };

    WindowSettings();

    QVariant value(Key key) const;
    void setValue(Key key, const QVariant& value);

    QStringList recentFiles() const { return value(Key::recentFiles).toStringList(); }
    void addRecentFile(const QString& path) { addRecent(Key::recentFiles, path); }
    /// Folders have a list of their own. In a shared list, the files that are opened from a folder would soon push it
    /// out.
    QStringList recentFolders() const { return value(Key::recentFolders).toStringList(); }
    void addRecentFolder(const QString& path) { addRecent(Key::recentFolders, path); }

    /// Says why nothing is being remembered. It is empty when the settings are in use.
    const QString& refusal() const { return refusal_; }

private:
    void addRecent(Key key, const QString& path);

    QSettings store_;
    QString refusal_;
};

}  // namespace warpbench::gui
