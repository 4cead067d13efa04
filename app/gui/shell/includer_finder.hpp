#pragma once

#include "jobs/job_lane.hpp"

namespace warpbench::gui {

class Document;

/// Tells `SourceFile` which headers the compiled source includes. When a header has been opened that is of no use by
/// itself, this object finds a source that includes the header, and has that source compiled instead.
class IncluderFinder : public QObject {
    Q_OBJECT

public:
    explicit IncluderFinder(Document& document);

    bool isSearching() const { return lane_.isBusy(); }

signals:
    void switched(const QString& explanation);

private:
    void takeBuild();
    void search();

    Document& document_;
    /// Only a file's first build counts, since later ones fail whenever the text is half typed.
    bool isFirstBuild_ = true;
    JobLane lane_;
};

}  // namespace warpbench::gui
