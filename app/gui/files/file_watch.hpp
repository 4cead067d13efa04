#pragma once

#include "support/files.hpp"

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <map>

namespace warpbench::gui {

/// Watches a list of paths. It reports when a file is written, replaced, created or removed, and when a folder's list
/// of names changes.
class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();

    void watch(const std::vector<fs::path>& files);

signals:
    void changed();

private:
    void subscribe();
    void check();

    std::map<fs::path, std::string> stamps_;
    QFileSystemWatcher watcher_;
    QTimer settle_;
};

}  // namespace warpbench::gui
