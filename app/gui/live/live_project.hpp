#pragma once

#include "document/config_choice.hpp"
#include "document/project_choice.hpp"
#include "whole_project/project_job.hpp"

namespace warpbench::gui {

struct ProjectFile {
    fs::path path{};
    std::shared_ptr<const FileDigest> digest{};  ///< It is null while the file waits for its first build.
};
/// The keys are the files' paths from the top of the project.
using ProjectFiles = std::map<std::string, ProjectFile>;

/// What there is to say of a project once all its files are done.
struct ProjectSummary {
    std::string title{};
    std::vector<std::string> totals{};
    std::string notes{};
    std::size_t noteCount = 0;
    std::string markdown{};
};

/// Builds the open folder's files as they are on disk, or compares them with a git revision.
class LiveProject : public QObject {
    Q_OBJECT

public:
    LiveProject(ProjectChoice& choice, const ConfigChoice& config, Machine& machine);

    /// Nothing is built after this until the user asks for it.
    void stop();
    void buildAgain();
    /// Trusts each folder whose flags need it.
    void trust();

    /// While the project is built again, a file keeps its last digest until it has a new one.
    const ProjectFiles& files() const { return files_; }
    /// The summary of the last run that ended. It is unset if there is none.
    const std::optional<ProjectSummary>& summary() const { return summary_; }
    /// Says why there are no files.
    const std::optional<Error>& error() const { return error_; }
    /// The different messages of the files that failed for want of trust.
    std::vector<std::string> trustQuestions() const;
    /// The toolkit and target that override each file's own config.
    const ConfigPicks& picks() const { return picks_; }

    bool isBuilding() const;
    bool isStopped() const { return isStopped_; }
    std::size_t filesDone() const { return filesDone_; }
    std::size_t filesInAll() const { return filesInAll_; }
    /// What is being done after the files. It is empty before that.
    const std::string& step() const { return step_; }

signals:
    void changed();

private:
    struct Outcome {
        ProjectFiles files{};
        ProjectSummary summary{};
    };

    static Outcome outcomeOf(Digest digest);
    void forget();
    void takeListing();
    void takePicks();
    Choices choices() const;
    void start();
    ProjectJob jobFor(quint64 run);
    void finish(Result<Outcome> outcome);
    void announceSoon();

    ProjectChoice& choice_;
    const ConfigChoice& config_;
    Machine& machine_;
    ConfigPicks picks_;
    bool hasPicks_ = false;
    Target aim_;
    ProjectFiles files_;
    std::optional<ProjectSummary> summary_;
    std::optional<Error> error_;
    bool isStopped_ = false;
    std::size_t filesDone_ = 0;
    std::size_t filesInAll_ = 0;
    std::string step_;
    /// The number of the current run. The workers' progress reports carry it, so that those of a replaced run are
    /// dropped.
    quint64 run_ = 0;
    QTimer announcement_;
    JobLane trustLane_;
    JobLane lane_;
};

}  // namespace warpbench::gui
