#include "compile/cache/footprint.hpp"

#include "compile/build_inputs.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <array>
#include <mutex>

namespace warpbench {
namespace {

using lookup_log::Stamp;

bool place_is_unchanged(const Footprint::Place& place) {
    const Stamp& then = place.stamp;
    if (then.kind == Stamp::Kind::unsteady) return false;
    const Stamp now = current_stamp(place.path);
    // A folder whose names were not listed is stamped with only its kind and its inode.
    if (then == now || then == Stamp{now.kind, now.inode}) return true;
    return !place.hash.empty() && now.size == then.size && contents_hash(place.path) == place.hash;
}

bool names_are_still_absent(const Footprint::Folder& folder) {
    if (folder.stamp.kind == Stamp::Kind::folder && current_stamp(folder.path) == folder.stamp) return true;
    // A dangling link counts as present, because its target could appear without a change to this folder.
    return std::ranges::none_of(split(folder.absent_names, '/'), [&folder](std::string_view name) {
        struct stat info{};
        return ::lstat(fmt::format("{}/{}", folder.path, name).c_str(), &info) == 0;
    });
}

/// Whether the variable differs from one shell or window to the next, and bears on no tool's result.
bool is_incidental_variable(std::string_view name) {
    static constexpr auto names =
        std::to_array<std::string_view>({"_", "COLUMNS", "MAKEFLAGS", "OLDPWD", "PWD", "SHLVL", "TERM"});
    return std::ranges::find(names, name) != names.end();
}

}  // namespace

Stamp current_stamp(const std::string& path) {
    struct stat info{};
    return ::stat(path.c_str(), &info) == 0 ? lookup_log::stamp_from(info) : Stamp{};
}

Stamp stamp_since(const std::string& path, FileTime time) {
    Stamp stamp = current_stamp(path);
    if (is_recent(stamp, time.count())) stamp.kind = Stamp::Kind::unsteady;
    return stamp;
}

std::shared_ptr<const Footprint> shared_footprint(Footprint footprint) {
    static std::mutex mutex;
    static std::weak_ptr<const Footprint> last;
    const std::scoped_lock lock(mutex);
    if (auto known = last.lock(); known && *known == footprint) return known;
    auto added = std::make_shared<const Footprint>(std::move(footprint));
    last = added;
    return added;
}

std::string contents_hash(const fs::path& file) {
    const auto bytes = read_file(file, max_source_bytes);
    return bytes ? hash_of(real_path(file).native() + '\0' + hash_of(*bytes)) : "";
}

bool Footprint::is_current() const {
    return std::ranges::all_of(places, place_is_unchanged) && std::ranges::all_of(folders, names_are_still_absent) &&
           hash_variables() == variables_hash;
}

std::string Footprint::hash_variables() const {
    KeyBuilder key;
    for (const auto& [name, value] : compiler_environment({})) {
        if ((uses_all_variables || variables.contains(name)) && !is_incidental_variable(name)) key.add(name, value);
    }
    return key.key();
}

void Footprint::add(Footprint step) {
    std::ranges::move(step.places, std::back_inserter(places));
    std::ranges::move(step.folders, std::back_inserter(folders));
    variables.merge(step.variables);
    uses_all_variables = uses_all_variables || step.uses_all_variables;
    variables_hash = hash_variables();
    uses_clock = uses_clock || step.uses_clock;
}

void Footprint::add_file_read_since(const fs::path& file, FileTime time) {
    places.push_back({file.native(), stamp_since(file.native(), time)});
}

std::vector<fs::path> Footprint::paths_to_watch(const HeaderOwners& owners) const {
    std::set<fs::path> watched;
    std::set<fs::path> walked;
    const auto watch = [&](const std::string& name) {
        if (!owners.is_the_users(name + '/')) return;
        watched.insert(name);
        // Each link on the way to the file is watched too, with its target. Changing a link, or creating the target of
        // a dangling one, happens in another folder than the file's.
        for (fs::path path = name; path.has_relative_path(); path = path.parent_path()) {
            if (!walked.insert(path).second) break;
            std::error_code error;
            const fs::path target = fs::read_symlink(path, error);
            if (!error) watched.insert({path, path.parent_path() / target});
        }
    };
    for (const Place& place : places) watch(place.path);
    for (const Folder& folder : folders) watch(folder.path);
    return {watched.begin(), watched.end()};
}

}  // namespace warpbench
