#pragma once

#include "files/source_file.hpp"
#include "jobs/job_lane.hpp"

namespace warpbench::gui {

/// Keeps a copy of unsaved text on disk, at most half a second behind the editor.
class RecoveryKeeper : public QObject {
    Q_OBJECT

public:
    explicit RecoveryKeeper(const SourceFile& source);
    /// Flushes, so that text survives a quit that asked no questions, such as a logout.
    ~RecoveryKeeper() override;

    /// Brings the copy up to date, and waits for that.
    Result<> flush();
    /// The user is closing the window and has chosen to lose the changes.
    void abandonChanges() { abandoned_ = true; }

signals:
    /// Says why the copy cannot be written. The text is empty once it can be written again.
    void problemChanged(const QString& problem);

private:
    void update();
    std::vector<UnsavedText> textsToKeep() const;

    const SourceFile& source_;
    /// Each source with unsaved changes has a slot. While the lane has a job, only that job may touch the slots.
    std::map<fs::path, RecoverySlot> slots_;
    QString problem_;
    bool abandoned_ = false;
    QTimer delay_;
    std::optional<JobLane> lane_;
};

}  // namespace warpbench::gui
