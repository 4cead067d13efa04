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
        clangd
    };

    WindowSettings();

    QVariant value(Key key) const;
    void setValue(Key key, const QVariant& value);

    QStringList recentFiles() const { return value(Key::recentFiles).toStringList(); }
    void addRecentFile(const QString& path);

    /// Says why nothing is being remembered. It is empty when the settings are in use.
    const QString& refusal() const { return refusal_; }

private:
    QSettings store_;
    QString refusal_;
};

}  // namespace warpbench::gui
