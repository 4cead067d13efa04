#pragma once

#include "revision/git.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace warpbench {

/// How one file in a revision compares with the same file in the working tree.
struct RevisionFile {
    enum class State : std::uint8_t {
        same,       ///< Both have this text, line ends apart, or neither has the file, or it is outside the repository.
        changed,    ///< The revision has `bytes`, and the working tree has others or no such file.
        added,      ///< Git tracks it, and the revision lacks it.
        untracked,  ///< Git neither tracks nor ignores it, so it may be either new or generated.
        generated,  ///< Git ignores it, or it lies untracked in a build folder.
    };

    fs::path real;
    State state = State::same;
    std::shared_ptr<const std::string> bytes{};
};

/// One commit of a repository, with its submodules, as it differs from the working tree. It remembers what it has seen
/// of the working tree, so it serves one comparison. Threads may share it.
class Revision {
public:
    /// `folder` is any folder of the working tree, and `name` is what the user typed.
    static Result<std::shared_ptr<Revision>> open(const fs::path& folder, const std::string& name,
                                                  const std::stop_token& stop = {});

    const Git& git() const { return git_; }
    const std::string& name() const { return name_; }
    const std::string& commit() const { return commit_; }
    /// "main (1a2b3c4)", or only the digits if the name is those.
    std::string label() const;

    /// Fails if the path goes through a symlink that differs in the revision, or a submodule that lacks the commit.
    Result<RevisionFile> file(const fs::path& path, const std::stop_token& stop);
    /// The same for many files, with one run of git for those that are not known yet.
    Result<std::vector<RevisionFile>> files(std::span<const fs::path> paths, const std::stop_token& stop);

    enum class Submodules : std::uint8_t { included, left_out };
    /// Returns the real paths of the revision's files in a folder and below, whether or not that is on disk.
    Result<std::vector<fs::path>> files_below(const fs::path& folder, Submodules submodules,
                                              const std::stop_token& stop);
    /// Whether a folder's files can differ, because it lies in the repository.
    Result<bool> covers(const fs::path& folder, const std::stop_token& stop);

    Revision(Git git, std::string name, std::string commit)
        : git_(std::move(git)), name_(std::move(name)), commit_(std::move(commit)) {}

private:
    struct Stored {
        Git::Entry::Kind kind = Git::Entry::Kind::file;
        std::string id;
        std::shared_ptr<const Git> repository;
    };

    Result<> add_repository(const Git& git, const std::string& commit, const std::stop_token& stop);
    /// Adds the submodules that hold `real`, and with `Submodules::included` those below it too.
    Result<> add_submodules_at(const fs::path& real, Submodules below, const std::stop_token& stop);
    Result<> add_submodule(const fs::path& folder, const Stored& link, const std::stop_token& stop);
    Result<fs::path> resolve_links(const fs::path& path, const std::stop_token& stop);
    Result<> check_link_is_unchanged(const fs::path& path, const fs::path& target, const std::stop_token& stop);
    Result<> compare_with_disk(const std::set<fs::path>& real_paths, const std::stop_token& stop);
    RevisionFile::State state_of_unstored(const fs::path& real) const;

    const Git git_;
    const std::string name_;
    const std::string commit_;

    std::mutex mutex_;  ///< It guards all that follows, which is keyed by real paths.
    std::map<std::string, Stored> stored_;
    std::map<fs::path, Stored> unopened_submodules_;
    std::set<fs::path> opened_submodules_;
    std::unordered_set<std::string> tracked_;
    std::unordered_set<std::string> untracked_;
    std::unordered_map<std::string, fs::path> resolved_;  ///< Only this is keyed by paths as they were given.
    std::unordered_map<std::string, RevisionFile> known_;
};

}  // namespace warpbench
