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

/// All that some tools took from outside their commands: what they found on disk, what they looked for in vain, and the
/// variables that they read. While it is current, the same commands would give the same result, the clock aside. The
/// cache, the parked tools and the window all ask it.
struct Footprint {
    struct Place {
        std::string path;
        lookup_log::Stamp stamp;  ///< of a folder whose names were not listed, only the kind and the inode
        std::string hash{};       ///< if set, a file with another stamp is unchanged while it has this `contents_hash`

        bool operator==(const Place&) const = default;
    };
    /// Most lookups fail, so they are kept by folder. While a folder's stamp holds, its names need no checking.
    struct Folder {
        std::string path;
        lookup_log::Stamp stamp;
        std::string absent_names{};  ///< with slashes between them. One text is quicker to load than thousands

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

/// Returns one object for equal footprints that follow each other, as those of a history of edits do.
std::shared_ptr<const Footprint> shared_footprint(Footprint footprint);

/// Hashes a file's bytes with its real path, by which gcc may name it. Returns an empty text if it cannot be read.
std::string contents_hash(const fs::path& file);

}  // namespace warpbench
