#pragma once

#include "document/job_lane.hpp"
#include "document/source_file.hpp"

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
    /// Why the copy cannot be written; empty once it can again.
    void problemChanged(const QString& problem);

private:
    void update();
    std::optional<UnsavedText> textToKeep() const;

    const SourceFile& source_;
    Result<RecoverySlot> slot_;  ///< the lane's, while it has a job
    QString problem_;
    bool abandoned_ = false;
    QTimer delay_;
    std::optional<JobLane> lane_;
};

}  // namespace warpbench::gui
