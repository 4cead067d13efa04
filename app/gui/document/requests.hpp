#pragma once

#include <QObject>
#include <QString>

namespace warpbench::gui {

/// What a panel may ask of the main window, which it does not know.
class Requests : public QObject {
    Q_OBJECT

signals:
    /// Asks for the toolkits dialog, with an install of `release`, or of a package for it, under way.
    void installRequested(const QString& release, const QString& package = {});
    /// Asks for the dialog of template instances.
    void instancesRequested();
    /// Asks for the form of the chosen kernel's launch.
    void launchFormRequested();
    /// Asks for the dialog of GPU connections.
    void connectionsRequested();
    /// Asks for the dialog that opens a folder.
    void folderRequested();
    /// Asks for the dialog that runs a program.
    void programRequested();
    /// Asks for a message to be shown above the editor.
    void failed(const QString& message);
};

}  // namespace warpbench::gui
