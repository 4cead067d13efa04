#pragma once

#include "support/files.hpp"

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <map>

namespace warpbench::gui {

/// Tells when one of some files is written, replaced, created or removed, or when a name in one of some folders is.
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
