#include "compile/parked/library_includes.hpp"

#include "compile/cache/footprint.hpp"

#include <algorithm>

namespace warpbench::parked {
namespace {

/// Returns the file outside the user's own that a build found for a name, or an empty path.
fs::path library_header(const Build& build, const HeaderOwners& owners, const std::string& name) {
    if (!build.footprint) return {};
    const std::string ending = '/' + name;
    for (const Footprint::Place& place : build.footprint->places) {
        if (place.path.ends_with(ending) && !owners.is_the_users(place.path)) return place.path;
    }
    return {};
}

/// CUB's usual header also brings its algorithms for the host, which a kernel has no use for, and which add half to the
/// time that cicc takes for each edit.
std::string without_device_algorithms(std::string_view cub_header) {
    std::string text;
    for (const std::string_view line : split_lines(cub_header)) {
        if (!contains(line, "cub/device/")) text.append(line).append("\n");
    }
    return text;
}

bool names_a_device_algorithm(const Build& build) {
    const auto names_one = [](std::string_view text) { return contains(text, "cub::Device"); };
    return names_one(build.snapshot.text) ||
           std::ranges::any_of(build.header_texts, [&](const auto& header) { return names_one(header.second->text); });
}

class IncludeWalk {
public:
    IncludeWalk(const Build& build, const HeaderOwners& owners, const std::set<fs::path>& edited)
        : build_(build), owners_(owners), edited_(edited) {}

    /// Returns the names of the libraries that a file leads to.
    std::vector<std::string> libraries_of(const fs::path& file, std::string_view text) {
        std::vector<std::string> names;
        for (const IncludeName& include : include_names(text)) {
            const fs::path header = locate_include(include, file, owners_.user_folders());
            const std::string* header_text = build_.text_of(header);
            if (header_text == nullptr) {
                // An include in a branch that was not taken may name a header that is missing.
                if (!library_header(build_, owners_, include.name).empty()) names.push_back(include.name);
            } else if (std::ranges::count(visited_, header) == 0) {
                const std::size_t first = visited_.size();
                visited_.push_back(header);
                std::vector<std::string> below = libraries_of(header, *header_text);
                const bool is_beside = header == absolute_path(file.parent_path() / include.name);
                if (!is_beside && is_library(std::span(visited_).subspan(first))) below = {include.name};
                std::ranges::move(below, std::back_inserter(names));
            }
        }
        return names;
    }

private:
    /// Whether a tree of the user's headers counts as a library. A small one does not: it is quickly read again, and
    /// may well depend on macros that come before it.
    bool is_library(std::span<const fs::path> headers) const {
        constexpr std::size_t fewest_headers = 20;
        const auto is_edited = [this](const fs::path& header) { return edited_.contains(real_path(header)); };
        return headers.size() >= fewest_headers && std::ranges::none_of(headers, is_edited);
    }

    const Build& build_;
    const HeaderOwners& owners_;
    const std::set<fs::path>& edited_;
    std::vector<fs::path> visited_;
};

}  // namespace

LibraryIncludes library_includes(const Build& build, const HeaderOwners& owners, const std::set<fs::path>& edited) {
    std::set<std::string> written;
    LibraryIncludes includes;
    IncludeWalk walk(build, owners, edited);
    for (const std::string& name : walk.libraries_of(build.snapshot.path, build.snapshot.text)) {
        if (written.insert(name).second) includes.text += fmt::format("#include <{}>\n", name);
    }
    if (const std::string cub = "cub/cub.cuh"; written.contains(cub) && !names_a_device_algorithm(build)) {
        if (const auto text = read_file(library_header(build, owners, cub)))
            includes.stand_ins[cub] = without_device_algorithms(*text);
    }
    return includes;
}

}  // namespace warpbench::parked
