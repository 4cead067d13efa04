#pragma once

#include "compile/cache/lookup_log.hpp"
#include "support/files.hpp"

#include <memory>
#include <set>
#include <string>
#include <vector>

namespace warpbench {

class HeaderOwners;

/// Returns the stamp of what is at a path now.
lookup_log::Stamp current_stamp(const std::string& path);

/// Returns the stamp that a path has had since before `time`, or else an unsteady one.
lookup_log::Stamp stamp_since(const std::string& path, FileTime time);

/// Everything that a build's tools depended on besides their commands: the files that they found, the paths that they
/// looked for and did not find, and the variables that they read. While the footprint is current, the same commands
/// give the same result, unless they read the clock. The cache, the parked tools and the window all rely on this.
struct Footprint {
    struct Place {
        std::string path;
        /// For a folder whose names were not listed, this has only the kind and the inode.
        lookup_log::Stamp stamp;
        /// The file's `contents_hash`, or empty. A file with a new stamp and the same hash counts as unchanged.
        std::string hash{};

        bool operator==(const Place&) const = default;
    };
    /// Most lookups fail, so they are kept by folder. While a folder's stamp holds, its names need no checking.
    struct Folder {
        std::string path;
        lookup_log::Stamp stamp;
        /// The names are joined with slashes, because one text is quicker to load than thousands.
        std::string absent_names{};

        bool operator==(const Folder&) const = default;
    };

    std::vector<Place> places;
    std::vector<Folder> folders;
    std::set<std::string> variables;
    bool uses_all_variables = false;
    std::string variables_hash;  ///< what `hash_variables` gave at the time
    bool uses_clock = false;

    bool operator==(const Footprint&) const = default;
    bool is_current() const;
    std::string hash_variables() const;
    /// Adds the footprint of a further step.
    void add(Footprint step);
    /// Adds a file that Warpbench read itself, at `time` or later.
    void add_file_read_since(const fs::path& file, FileTime time);
    /// Returns the user's files, folders and links that must change before this stops being current.
    std::vector<fs::path> paths_to_watch(const HeaderOwners& owners) const;
};

/// Returns the previous call's object if the footprint is equal to it, so that a history of edits shares one copy.
std::shared_ptr<const Footprint> shared_footprint(Footprint footprint);

/// Hashes a file's bytes with its real path, by which gcc may name it. Returns an empty text if it cannot be read.
std::string contents_hash(const fs::path& file);

}  // namespace warpbench
