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

    /// By absolute path. Those in the step's own folder are left out, except for a mirror's.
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

/// The name of the folder in a step's own that stands for the whole file system, when there is a mirror.
constexpr std::string_view mirror_folder_name = "mirror";

/// Reads the log of the step that ran `program` with `folder` as its own. Returns nothing if the log is missing,
/// damaged or empty, as for a program that is linked statically.
std::optional<Lookups> read_lookups(const fs::path& program, const fs::path& folder);
/// Answers from the same log, and much sooner.
bool may_have_used_clock(const fs::path& program, const fs::path& folder);

/// Turns lookups into a footprint. The files that were read, and that `is_hashed` accepts, may later be written again
/// with the same bytes.
Footprint footprint_of(const Lookups& lookups, const std::function<bool(std::string_view)>& is_hashed = {});

}  // namespace warpbench
