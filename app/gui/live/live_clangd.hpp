#pragma once

#include "language/clangd.hpp"
#include "language/language_client.hpp"
#include "live/live_build.hpp"
#include "support/scratch_folder.hpp"

#include <QSocketNotifier>

namespace warpbench::gui {

/// Keeps a clangd running that has the open texts and the build's options. It reads a text when it is asked about it,
/// and otherwise only while nothing is being compiled, so that it takes no time from the builds.
class LiveClangd : public QObject {
    Q_OBJECT

public:
    LiveClangd(const SourceFile& source, const ConfigChoice& config, const Machine& machine, const LiveBuild& builds);
    ~LiveClangd() override;

    void setEnabled(bool enabled);
    /// A clangd that ends is started again, but only twice for one source. This gives it another chance.
    void tryAgain();

    /// Returns the client, which then has the active tab's text as it is now, or else the reason why there is none.
    /// The pointer must not be kept. Answers arrive through the event loop.
    Result<LanguageClient*> client();
    /// Has clangd read each of the build's files that contains `word`, and then calls `ask` with the client and those
    /// files.
    void withFilesNaming(const std::string& word,
                         const std::function<void(Result<LanguageClient*>, const std::vector<fs::path>&)>& ask);

    /// Maps a path that clangd names to the user's file. The two differ where clangd was given a copy of a file's
    /// start.
    fs::path originalOf(const fs::path& file) const;

    /// Says why clangd is not in use. It is unset while it is, or is about to be.
    const std::optional<Error>& problem() const { return problem_; }
    /// It is empty while clangd is not running.
    QString version() const;
    /// Whether an answer, or a reading of the latest text, is still to come.
    bool isBusy() const;
    /// The lines of the active tab that the preprocessor leaves out. It is null while they are not known for its text.
    const std::vector<TextRange>* skippedLines() const;
    /// These two are known with or without clangd.
    const std::vector<std::string>& options() const { return setup_.options; }
    const std::vector<std::string>& intrinsics() const { return setup_.intrinsics; }

signals:
    void stateChanged();
    void skippedLinesChanged();

private:
    struct Setup {
        Config config{};
        std::vector<std::string> options{};
        std::vector<std::string> intrinsics{};
    };

    void findOptions();
    void refreshWhenIdle();
    void refresh();
    Result<> start();
    void exchange();
    void stop();
    void setProblem(std::optional<Error> problem);
    bool isCuda() const;
    void giveOpenFiles(LanguageClient::Reading reading);
    std::vector<std::string> optionsFor(const fs::path& file);
    std::optional<fs::path> copyOf(const FileStart& start);

    const SourceFile& source_;
    const ConfigChoice& config_;
    const Machine& machine_;
    const LiveBuild& builds_;
    bool isEnabled_ = true;
    int failures_ = 0;
    /// The questions about several files that are under way. No file is taken back from clangd until they have ended.
    int searches_ = 0;
    Setup setup_;
    std::optional<Error> problem_;
    /// It holds copies of the text that the source has before each open header.
    std::optional<ScratchFolder> scratch_;
    std::map<fs::path, fs::path> originals_;
    std::shared_ptr<LanguageClient> client_;
    QSocketNotifier input_{QSocketNotifier::Write};
    QSocketNotifier output_{QSocketNotifier::Read};
    QSocketNotifier log_{QSocketNotifier::Read};
    QTimer optionsPause_;
    QTimer refreshPause_;
    /// It calls `exchange` when no pipe is ready, to send new messages and to check the time limit of a silent clangd.
    QTimer exchangeTimer_;
    JobLane optionsLane_;
};

}  // namespace warpbench::gui
