#pragma once

#include "compile/cache/footprint.hpp"
#include "support/child_process.hpp"

#include <functional>
#include <map>

namespace warpbench {

/// Finds the library that logs a tool's lookups, and parks it. No build is cached without it.
Result<fs::path> find_preloaded_library();

/// Makes `command` preload Warpbench's library and log its lookups. The log starts empty in `folder`, which the tool
/// knows as `known_as`. On failure the command is unchanged, and there is no log.
Result<> log_lookups(Command& command, const fs::path& folder, const fs::path& known_as);

/// What the processes of one step logged.
struct Lookups {
    struct Seen {
        lookup_log::Use use = lookup_log::Use::looked;
        lookup_log::Stamp stamp;
    };

    /// The lookups by absolute path. Paths in the step's scratch folder are left out, except those in a mirror.
    std::map<std::string, Seen, std::less<>> paths;
    std::set<std::string> variables;
    bool uses_all_variables = false;
    bool uses_clock = false;

    /// Adds a lookup. A path that was seen in two states becomes unsteady.
    void add(std::string_view path, const Seen& seen);
    bool has_read(const fs::path& file) const;
    /// Fails if the step was denied a file for its size.
    Result<> check_sizes() const;
};

/// The name of the mirror's root, which lies in the steps' scratch folder.
constexpr std::string_view mirror_folder_name = "mirror";

/// Reads the log that `program` left in its scratch `folder`. Returns nothing if the log is missing, damaged or empty,
/// as for a program that is linked statically.
std::optional<Lookups> read_lookups(const fs::path& program, const fs::path& folder);
/// Whether that log shows a use of the clock, or cannot be read. This is much quicker than `read_lookups`.
bool may_have_used_clock(const fs::path& program, const fs::path& folder);

/// Turns lookups into a footprint. A file that was read and that `is_hashed` accepts gets a hash, so that saving it
/// again with the same bytes keeps the footprint current.
Footprint footprint_of(const Lookups& lookups, const std::function<bool(std::string_view)>& is_hashed = {});

}  // namespace warpbench
