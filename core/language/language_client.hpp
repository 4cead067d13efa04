#pragma once

#include "language/code_facts.hpp"
#include "support/child_process.hpp"

#include <functional>
#include <memory>

namespace warpbench {

class RpcChannel;

/// A running clangd, and the files that it has been given. No call waits for it: questions are answered later, from
/// within `exchange`. Call `give` before asking about a file. The answer is about the text that was given last.
class LanguageClient {
public:
    template <class T>
    using Answer = std::function<void(Result<T>)>;

    /// clangd counts as ended once a question has waited for `time_limit`.
    static Result<std::unique_ptr<LanguageClient>> start(const fs::path& program, std::chrono::seconds time_limit);
    ~LanguageClient();

    /// Sends what is queued, and calls the `Answer` of each question that clangd has answered. After an error the
    /// client is of no further use, and all open questions get that error too.
    Result<> exchange(std::chrono::milliseconds timeout = {});
    /// Answers all open questions with `cancelled`. Destroying the client would leave them unanswered.
    void abandon();
    const ChildProcess& process() const;
    bool awaits_answer() const;
    /// It is empty until clangd has said which release it is.
    const std::string& version() const { return version_; }

    enum class Reading : std::uint8_t {
        when_asked,  ///< for text that is about to change again
        at_once,     ///< This also finds the file's skipped lines and errors anew.
    };
    /// Gives clangd a file, or a new text of it. Other files that include it see this text too.
    void give(const fs::path& file, std::string_view text, const std::vector<std::string>& options, Reading reading);
    void take_back(const fs::path& file);
    std::vector<fs::path> files() const;

    /// What was found when a file was last read.
    struct FileState {
        std::string text;
        std::vector<std::string> options;
        int version = 0;
        /// The branches of #if that the preprocessor leaves out.
        std::vector<TextRange> skipped{};
        /// The branches that clang leaves out. These are `skipped`, and any that nvcc may take.
        std::vector<TextRange> unread{};
        std::vector<std::string> errors{};
        /// Another file has changed since, which this one may include.
        bool is_outdated = false;
    };
    /// Returns null for a file that has not been given.
    const FileState* state_of(const fs::path& file) const;
    std::function<void(const fs::path&)> on_skipped_lines;

    void complete(const fs::path& file, TextPosition at, Answer<Completions> answer);
    void signature(const fs::path& file, TextPosition at, Answer<std::optional<CallSignature>> answer);
    void describe(const fs::path& file, TextPosition at, Answer<std::string> answer);
    void definition(const fs::path& file, TextPosition at, Answer<std::vector<FileRange>> answer);
    void outline(const fs::path& file, Answer<std::vector<CodeSymbol>> answer);
    /// These two know only the files that have been given and read.
    void references(const fs::path& file, TextPosition at, Answer<std::vector<FileRange>> answer);
    void rename(const fs::path& file, TextPosition at, const std::string& name, Answer<FileEdits> answer);
    /// Formats a range, or else the whole file. It fails if there is no .clang-format, or if that has a mistake.
    void format(const fs::path& file, std::optional<TextRange> range, Answer<std::vector<TextEdit>> answer);

private:
    LanguageClient();
    void introduce();

    std::unique_ptr<RpcChannel> channel_;
    std::map<fs::path, FileState> files_;
    std::string version_;
    std::optional<Error> refusal_;
};

}  // namespace warpbench
