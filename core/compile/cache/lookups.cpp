#include "compile/cache/lookups.hpp"

#include "compile/parked/gate.hpp"
#include "model/snapshot.hpp"

#include <cstring>

namespace warpbench {
namespace {

using lookup_log::Stamp;
using lookup_log::Use;

fs::path lookup_log_name(const fs::path& program) {
    return program.filename().concat(".lookups");
}

/// Drops each `.` and each repeated slash from a path. A `..` stays, since it may step out of a link.
std::string without_redundant_parts(std::string_view path) {
    std::string plain;
    plain.reserve(path.size());
    while (consume(path, "/")) {
        const std::string_view part = path.substr(0, path.find('/'));
        path.remove_prefix(part.size());
        if (!part.empty() && part != ".") plain.append("/").append(part);
    }
    return plain.empty() ? "/" : plain;
}

/// Groups absent paths by the deepest folder of each that exists.
class AbsenceSorter {
public:
    /// Records the name that this folder lacks. Returns false if the name is there after all, because it has appeared
    /// since the lookup or is a dangling link.
    bool add(const std::string& path) {
        std::size_t end = path.size();
        while (end > 0) {
            const std::size_t slash = path.rfind('/', end - 1);
            Searched& folder = folder_at(slash == 0 ? "/" : path.substr(0, slash));
            if (folder.stamp.kind != Stamp::Kind::absent) {
                std::string name = path.substr(slash + 1, end - slash - 1);
                if (folder.names.contains(name)) return true;
                struct stat info{};
                if (::lstat(path.substr(0, end).c_str(), &info) == 0 || errno != ENOENT) return false;
                folder.names.insert(std::move(name));
                return true;
            }
            end = slash;
        }
        return false;
    }

    std::vector<Footprint::Folder> finish() const {
        std::vector<Footprint::Folder> searched;
        for (const auto& [path, folder] : folders_) {
            const std::vector<std::string> names(folder.names.begin(), folder.names.end());
            if (!names.empty()) searched.push_back({path, folder.stamp, join(names, "/")});
        }
        return searched;
    }

private:
    struct Searched {
        Stamp stamp;
        std::set<std::string> names;
    };

    /// A folder is stamped before any name is looked for in it, so the stamp vouches for the absence.
    Searched& folder_at(const std::string& path) {
        const auto [entry, is_new] = folders_.try_emplace(path);
        if (is_new) {
            Stamp& stamp = entry->second.stamp;
            stamp = stamp_since(path, file_time_now());
            // Nothing needs the times of an unsteady folder, and they would make the footprints of two builds differ.
            if (stamp.kind == Stamp::Kind::unsteady) stamp = {Stamp::Kind::unsteady};
        }
        return entry->second;
    }

    std::map<std::string, Searched> folders_;
};

/// Calls `visit` with each entry of a step's log and its path or name. Returns false if there is no whole log.
template <class Visit>
bool visit_lookup_log(const fs::path& program, const fs::path& folder, const Visit& visit) {
    const auto log = read_file(folder / lookup_log_name(program));
    if (!log || log->empty()) return false;
    for (std::string_view rest = *log; !rest.empty();) {
        lookup_log::Entry entry;
        if (rest.size() < sizeof entry) return false;
        std::memcpy(&entry, rest.data(), sizeof entry);
        rest.remove_prefix(sizeof entry);
        if (rest.size() < entry.length) return false;
        visit(entry, rest.substr(0, entry.length));
        rest.remove_prefix(entry.length);
    }
    return true;
}

}  // namespace

Result<fs::path> find_preloaded_library() {
    fs::path library = program_folder() / parked::library_name;
    if (!is_file(library)) return fail(ErrorKind::bad_input, "{} is missing", library.string());
    return library;
}

Result<> log_lookups(Command& command, const fs::path& folder, const fs::path& known_as) {
    const fs::path log_name = lookup_log_name(command.program);
    std::error_code ignored;
    fs::remove(folder / log_name, ignored);
    WB_TRY(library, find_preloaded_library());
    // LD_PRELOAD can hold no path with a space or a colon, so it names a link.
    const fs::path link = folder / parked::library_name;
    if (contains(link.native(), ":")) return fail(ErrorKind::bad_input, "{} has a colon in its path", folder.string());
    fs::create_symlink(library, link, ignored);
    if (!is_file(link)) return fail(ErrorKind::bad_input, "cannot create a symlink in {}", folder.string());
    WB_CHECK(write_file(folder / log_name, "", Durability::disposable));

    Environment environment = command.environment.value_or(Environment{});
    environment["LD_PRELOAD"] += ":" + link.string();
    environment[lookup_log::file_variable] = (known_as / log_name).string();
    environment[lookup_log::limit_variable] = std::to_string(max_source_bytes);
    // A ccache that stands in for gcc only passes preprocessing on. But it would also read and update its statistics
    // file, which would outdate every footprint.
    environment["CCACHE_DISABLE"] = std::string("1");
    command.environment = std::move(environment);
    return {};
}

void Lookups::add(std::string_view path, const Seen& seen) {
    const auto [entry, is_new] = paths.try_emplace(without_redundant_parts(path), seen);
    if (is_new) return;
    Seen& known = entry->second;
    // A folder has its times in its stamp only where it was listed.
    const bool is_same_folder = known.stamp.kind == Stamp::Kind::folder && seen.stamp.kind == Stamp::Kind::folder &&
                                known.stamp.inode == seen.stamp.inode;
    if (is_same_folder) {
        if (known.use != Use::loaded) known = seen;
        return;
    }
    if (known.stamp != seen.stamp) known.stamp.kind = Stamp::Kind::unsteady;
    known.use = std::max(known.use, seen.use);
}

bool Lookups::has_read(const fs::path& file) const {
    const auto entry = paths.find(without_redundant_parts(file.native()));
    return entry != paths.end() && entry->second.use == Use::read;
}

Result<> Lookups::check_sizes() const {
    for (const auto& [path, seen] : paths) {
        if (seen.use != Use::refused) continue;
        return fail(ErrorKind::bad_input, "cannot read {}: it is larger than the limit of {} MiB", path,
                    max_source_bytes / mebibyte);
    }
    return {};
}

std::optional<Lookups> read_lookups(const fs::path& program, const fs::path& folder) {
    const std::string mirror = folder / mirror_folder_name;
    Lookups lookups;
    const bool is_whole = visit_lookup_log(program, folder, [&](const lookup_log::Entry& entry, std::string_view name) {
        if (entry.use == Use::variable) {
            lookups.variables.emplace(name);
        } else if (entry.use == Use::environment) {
            lookups.uses_all_variables = true;
        } else if (entry.use == Use::clock) {
            lookups.uses_clock = true;
        } else if (!name.starts_with(folder.native()) || name.starts_with(mirror)) {
            lookups.add(name, {entry.use, entry.stamp});
        }
    });
    if (!is_whole) return std::nullopt;
    return lookups;
}

bool may_have_used_clock(const fs::path& program, const fs::path& folder) {
    bool uses_clock = false;
    const bool is_whole = visit_lookup_log(program, folder, [&uses_clock](const lookup_log::Entry& entry, auto) {
        if (entry.use == Use::clock) uses_clock = true;
    });
    return uses_clock || !is_whole;
}

Footprint footprint_of(const Lookups& lookups, const std::function<bool(std::string_view)>& is_hashed) {
    // A file may be looked at under one name and read under another.
    std::set<std::uint64_t> read_inodes;
    for (const auto& [path, seen] : lookups.paths) {
        if (seen.use == Use::read) read_inodes.insert(seen.stamp.inode);
    }
    Footprint footprint;
    AbsenceSorter absences;
    for (const auto& [path, seen] : lookups.paths) {
        if (seen.stamp.kind == Stamp::Kind::absent && absences.add(path)) continue;
        Footprint::Place place{path, seen.stamp};
        const bool was_read = seen.stamp.kind == Stamp::Kind::file && read_inodes.contains(seen.stamp.inode);
        if (was_read && is_hashed && is_hashed(path)) {
            // The hash is taken first. If the stamp still holds after that, the hash is of what the tool read.
            std::string hash = contents_hash(path);
            if (current_stamp(path) == seen.stamp) place.hash = std::move(hash);
        }
        footprint.places.push_back(std::move(place));
    }
    footprint.folders = absences.finish();
    footprint.variables = lookups.variables;
    footprint.uses_all_variables = lookups.uses_all_variables;
    footprint.variables_hash = footprint.hash_variables();
    footprint.uses_clock = lookups.uses_clock;
    return footprint;
}

}  // namespace warpbench
