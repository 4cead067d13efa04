#pragma once

#include "support/files.hpp"

#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace warpbench {

/// Reads a repository through git's plumbing. None of these commands writes to it, fetches, or runs one of its hooks or
/// filters, which is why nothing here asks git to compare a file of the working tree.
class Git {
public:
    /// Fails when there is no git, or `folder` is in no repository's working tree.
    static Result<Git> open(const fs::path& folder, const std::stop_token& stop);
    /// Opens the objects that git has kept of a submodule that is no longer checked out.
    Result<Git> open_removed_submodule(const std::string& path, const std::stop_token& stop) const;

    /// The real path of the working tree.
    const fs::path& top() const { return top_; }

    /// Returns the id of the commit that `name` means. `A...B` means the commit at which the two parted.
    Result<std::string> commit_named(const std::string& name, const std::stop_token& stop) const;
    /// Counts the commits that lead to `commit` and not to `other`.
    Result<std::size_t> commits_only_in(const std::string& commit, const std::string& other,
                                        const std::stop_token& stop) const;

    struct Entry {
        enum class Kind : std::uint8_t { file, symlink, submodule };
        Kind kind = Kind::file;
        std::string id;
        std::string path;  ///< relative to `top`
    };
    Result<std::vector<Entry>> entries_of(const std::string& commit, const std::stop_token& stop) const;
    /// Returns the contents of blobs as they are stored, in the order of `ids`.
    Result<std::vector<std::string>> blobs(std::span<const std::string> ids, const std::stop_token& stop) const;

    /// These two return paths relative to `top`. Neither has the files that git ignores.
    Result<std::vector<std::string>> tracked_files(const std::stop_token& stop) const;
    Result<std::vector<std::string>> untracked_files(const std::stop_token& stop) const;

    /// Returns the path that a tracked file had in a commit, if git takes it to have been renamed since.
    Result<std::string> path_before_rename(const std::string& path, const std::string& commit,
                                           const std::stop_token& stop) const;

private:
    Result<std::string> run(std::vector<std::string> arguments, const std::stop_token& stop,
                            const fs::path& input_file = {}) const;
    Result<std::vector<std::string>> run_for_list(std::vector<std::string> arguments,
                                                  const std::stop_token& stop) const;

    fs::path program_;
    fs::path top_;
    std::vector<std::string> location_;  ///< the options that lead git to the repository
};

}  // namespace warpbench
