#pragma once

#include "jobs/job_lane.hpp"
#include "live/live_baseline.hpp"
#include "user/remembered_source.hpp"

#include <QThreadPool>

namespace warpbench::gui {

class Document;
class EditorPane;

/// Gives each source back the config, kernel, launch, cursor and baseline that it was left with, also after a restart.
class SourceMemory : public QObject {
    Q_OBJECT

public:
    SourceMemory(Document& document, EditorPane& pane);

    /// Whether the compiled source had been remembered when it was opened.
    bool hasRecalled() const { return hasRecalled_; }
    /// Whether its baseline is still to come back, or is coming back just now.
    bool isRestoring() const { return awaited_ || isChoosing_; }
    /// Takes note of how the compiled source stands now.
    void remember();

private:
    struct Memory {
        RememberedSource stored;
        /// A baseline that is kept in memory: a pinned build, which then need not be made again, or a git revision,
        /// which has no stored form.
        std::optional<BaselineChoice> keptBaseline{};
        bool isUntitled = false;
    };

    void recall();
    std::optional<Memory> lookUp(const fs::path& source);
    void restoreBaseline();
    void rebuildPin(const RememberedPin& pin);
    void choose(BaselineChoice choice);
    void noteBaseline();
    void report(const Error& error);

    Document& document_;
    EditorPane& pane_;
    std::map<fs::path, Memory> memories_;
    bool hasRecalled_ = false;
    /// The compiled source's baseline, in the form in which it is stored.
    RememberedBaseline baseline_;
    /// The memory whose baseline is still to be restored, which happens after the source's first good build.
    std::optional<Memory> awaited_;
    bool isChoosing_ = false;
    QTimer pause_;
    JobLane pinLane_;
    /// It has one thread, so that the files are written in order, and it waits for them when it is destroyed.
    QThreadPool writer_;
};

}  // namespace warpbench::gui
