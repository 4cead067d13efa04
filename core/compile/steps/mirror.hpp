#pragma once

#include "compile/build_inputs.hpp"
#include "compile/cache/lookups.hpp"

#include <set>

namespace warpbench {

/// A copy of the file system, made of symlinks, in which some files have other text or are missing. The preprocessor
/// runs in it, because no option makes a quoted include prefer another file to the one beside its includer.
class Mirror {
public:
    /// Sets up a mirror for a CUDA source. Returns nothing when the compiler can read all of the user's files on disk.
    static Result<std::optional<Mirror>> create_if_needed(const BuildInputs& inputs, const fs::path& scratch);

    /// Returns the place of an absolute path in the mirror.
    fs::path at(const fs::path& path) const { return root_ / path.relative_path(); }
    /// Returns the flags with their paths pointing into the mirror.
    std::vector<Flag> reflect(std::span<const Flag> flags) const;
    /// Puts the true paths back into the preprocessor's output or messages.
    std::string restore(std::string_view text) const { return replace_all(text, root_.string(), ""); }
    /// Returns the lookups that the preprocessor would have made outside the mirror.
    Lookups restore(Lookups lookups) const;
    bool replaces(const fs::path& file) const { return replaced_.contains(real_path(file)); }
    bool hides(const fs::path& file) const;
    /// Whether it differs from the disk in nothing but the snapshot's unsaved headers.
    bool has_only_unsaved_headers(const Snapshot& snapshot) const;

private:
    Mirror(fs::path root, FileTime start) : root_(std::move(root)), start_(start) {}

    /// Makes real folders in the mirror for `folder` and those above it, so that no path through them leads outside.
    Result<> open_up(const fs::path& folder);
    /// Replaces a folder's symlink with a real folder that holds a symlink for each entry.
    Result<> fill(const fs::path& real_folder);
    /// Removes the symlink that stands for a file or folder, to put something else there.
    Result<> vacate(const fs::path& path) const;
    /// Makes one of the user's symlinks lead to the mirror's version of its target.
    Result<> redirect(const fs::path& link);
    Result<> replace(const fs::path& file, std::string_view bytes);
    Result<> hide(const fs::path& real_file);

    fs::path root_;
    FileTime start_;  ///< a time before any of the user's files was read for the mirror
    std::set<fs::path> filled_;
    std::set<fs::path> opened_;
    std::set<fs::path> replaced_;
    std::set<fs::path> hidden_;
    std::set<fs::path> missing_folders_;  ///< These are not on disk, and hold files that only the snapshot has.
};

/// Gives a copy the time of its original, if there is one, because `__TIMESTAMP__` tells that time.
void copy_write_time(const fs::path& from, const fs::path& to);

/// The bytes that the compiler is given for a text. Latin-1 keeps its own, since string literals hold those.
std::string compiler_bytes(std::string_view text, Encoding encoding);

}  // namespace warpbench
