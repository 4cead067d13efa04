#include "files/file_watch.hpp"

#include "widgets/strings.hpp"

#include <QSet>

namespace warpbench::gui {

FileWatch::FileWatch() {
    // Editors save in several steps, between which the file may be empty or gone.
    settle_.setSingleShot(true);
    settle_.setInterval(60);
    const auto checkSoon = [this] {
        if (!settle_.isActive()) settle_.start();
    };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, checkSoon);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, checkSoon);
    connect(&settle_, &QTimer::timeout, this, &FileWatch::check);
}

void FileWatch::watch(const std::vector<fs::path>& files) {
    std::map<fs::path, std::string> stamps;
    for (const auto& file : files) {
        // A file that stays keeps its stamp, so that a change not yet reported is not lost.
        const auto known = stamps_.find(file);
        stamps[file] = known != stamps_.end() ? known->second : file_stamp(file);
    }
    stamps_ = std::move(stamps);
    subscribe();
}

void FileWatch::subscribe() {
    // The folders are watched too, because saving by rename ends the watch on a file, and a file that does not exist
    // cannot be watched.
    QSet<QString> wanted;
    for (const auto& [file, stamp] : stamps_) {
        if (is_file(file) || is_folder(file)) wanted.insert(pathText(file));
        if (is_folder(file.parent_path())) wanted.insert(pathText(file.parent_path()));
    }
    for (const QString& path : watcher_.files() + watcher_.directories()) {
        const bool isStillWanted = wanted.remove(path);
        if (!isStillWanted) watcher_.removePath(path);
    }
    if (!wanted.isEmpty()) watcher_.addPaths(wanted.values());
}

void FileWatch::check() {
    for (const auto& [file, stamp] : stamps_) {
        // A changed path is watched afresh, because its watch may still be on the old target of a link, or in a folder
        // that was moved away.
        if (file_stamp(file) != stamp) watcher_.removePath(pathText(file));
    }
    subscribe();
    bool differs = false;
    for (auto& [file, stamp] : stamps_) {
        const auto now = file_stamp(file);
        if (now != stamp) differs = true;
        stamp = now;
    }
    if (differs) emit changed();
}

}  // namespace warpbench::gui
