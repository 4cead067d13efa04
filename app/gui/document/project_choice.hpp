#pragma once

#include "files/source_file.hpp"
#include "jobs/job_lane.hpp"
#include "whole_project/sources.hpp"

namespace warpbench::gui {

/// The folder or compile database that the user has opened, with its sources kept in step with the disk, and the git
/// revision that it is compared with.
class ProjectChoice : public QObject {
    Q_OBJECT

public:
    explicit ProjectChoice(const SourceFile& source);

    void open(const fs::path& path);
    void close() { open({}); }
    /// An empty name ends the comparison.
    void setRevision(const std::string& name);
    /// Lists the sources again, and emits `listed` if a file or the revision's commit has changed.
    void lookAgain();
    /// The same, but it emits `listed` in any case.
    void readAgain();

    bool isOpen() const { return !path_.empty(); }
    const fs::path& path() const { return path_; }
    const std::string& revision() const { return revision_; }
    /// It is null until the sources have been listed, and when `error` says why they cannot be.
    const std::shared_ptr<const WholeProject>& project() const { return project_; }
    const std::optional<Error>& error() const { return error_; }
    /// Whether a `readAgain` is under way, so that `listed` is sure to come.
    bool isReading() const { return isReading_; }
    /// Whether the sources are being listed, by either `lookAgain` or `readAgain`.
    bool isLooking() const { return lane_.isBusy(); }

signals:
    /// Another folder has been opened, or none is open any more.
    void opened();
    void revisionChanged();
    /// The sources have been listed, and what was built of them before may be out of date.
    void listed();

private:
    struct Listing {
        std::shared_ptr<const WholeProject> project{};
        std::string stamp{};  ///< It changes when a source, a header, a setting or the revision's commit does.
    };

    void take(const Result<Listing>& listing);
    void watchFiles();

    fs::path path_;
    std::string revision_;
    std::shared_ptr<const WholeProject> project_;
    std::optional<Error> error_;
    std::string stamp_;
    bool isReading_ = false;
    FileWatch watch_;
    JobLane lane_;
};

}  // namespace warpbench::gui
