#include "project/project_folders.hpp"

#include "support/text.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace warpbench {

bool is_top_of_repository(const fs::path& folder) {
    return is_folder(folder / ".git") || is_file(folder / ".git");
}

bool holds_build_output(const fs::path& folder) {
    // A folder with a CMakeLists.txt holds sources, even if a build was run in it and left its files there.
    if (is_file(folder / "CMakeLists.txt")) return false;
    return is_file(folder / "CMakeCache.txt") || is_file(folder / "build.ninja") || is_folder(folder / "meson-info");
}

bool path_fits(std::string_view name, std::string_view pattern) {
    const bool is_anchored = consume(pattern, "./") || consume(pattern, "/");
    if (pattern.ends_with('/')) pattern.remove_suffix(1);
    const auto fits = [](std::string_view text, const std::string& form) {
        return text == form || ::fnmatch(form.c_str(), std::string(text).c_str(), FNM_LEADING_DIR) == 0;
    };
    // As in git's patterns, `**/` may also stand for no folder at all.
    if (fits(name, std::string(pattern)) || fits(name, replace_all(pattern, "**/", ""))) return true;
    if (is_anchored || contains(pattern, "/")) return false;
    return std::ranges::any_of(split(name, '/'),
                               [&](std::string_view part) { return fits(part, std::string(pattern)); });
}

}  // namespace warpbench
