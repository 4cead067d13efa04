#pragma once

#include <QDialog>

namespace warpbench::gui {

class LiveClangd;
class WindowSettings;

/// Applies the stored theme, zoom, font and editing preferences.
void applyLooks(const WindowSettings& settings);
bool usesClangd(const WindowSettings& settings);

/// Each change takes effect, and is stored, at once.
class PreferencesDialog : public QDialog {
    Q_OBJECT

public:
    PreferencesDialog(WindowSettings& settings, LiveClangd& clangd, QWidget* parent);
};

}  // namespace warpbench::gui
